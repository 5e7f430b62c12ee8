namespace ParallelCheckout.FileSystem;

/// <summary>
/// A file being written, unbuffered. Disposing it without <see cref="Commit"/> removes it, so no cut-off file stays.
/// </summary>
internal abstract class NewFile : WriteOnlyStream
{
    /// <summary>Closes the file and returns what the index is to record.</summary>
    public abstract StatData Commit();
}
