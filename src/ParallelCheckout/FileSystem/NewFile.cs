namespace ParallelCheckout.FileSystem;

/// <summary>
/// A file being written, unbuffered. Disposing it without <see cref="Commit"/> removes it, so no cut-off file stays.
/// </summary>
internal abstract class NewFile : WriteOnlyStream
{
    /// <summary>Closes the file and returns what the index is to record.</summary>
    public abstract StatData Commit();

    /// <summary>
    /// Gives a file that was just created the very blocks of one from <see cref="IWorkTree.OpenRead"/>, where the
    /// volume can. After a failure the file is only fit to be disposed.
    /// </summary>
    public virtual bool TryClone(Stream source) => false;
}
