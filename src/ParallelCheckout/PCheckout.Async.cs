using ParallelCheckout.Checkout;

namespace ParallelCheckout;

// The checkouts, for a caller that must not block.
public static partial class PCheckout
{
    /// <summary>Downloads a repository and checks it out.</summary>
    /// <param name="url">A URL or a local path.</param>
    /// <param name="directory">A folder that is empty or does not exist.</param>
    /// <param name="scope">What to download and write; null for all of the default branch.</param>
    /// <param name="options">Null for the defaults.</param>
    /// <param name="progress">Told how far each long step has come.</param>
    /// <param name="cancellationToken">Stops the work.</param>
    public static Task<CheckoutReport> CloneAsync(
        string url,
        string directory,
        CloneScope? scope = null,
        CheckoutOptions? options = null,
        IProgress<CheckoutProgress>? progress = null,
        CancellationToken cancellationToken = default) =>
        new LibraryCall(".", options, progress, cancellationToken).RunAsync(Cloning(url, directory, scope));

    /// <summary>Switches to a branch, or detaches HEAD at any other revision, as <c>git checkout</c> does.</summary>
    /// <param name="revision">A branch, a branch of a remote, a tag or a commit.</param>
    /// <inheritdoc cref="ResumeAsync" path="/param"/>
    public static Task<CheckoutReport> CheckoutAsync(
        string repository,
        string revision,
        CheckoutOptions? options = null,
        IProgress<CheckoutProgress>? progress = null,
        CancellationToken cancellationToken = default) =>
        new LibraryCall(repository, options, progress, cancellationToken).RunAsync(Switching(revision, options));

    /// <summary>Writes the files of a revision to a folder, with no index. No existing file is replaced.</summary>
    /// <param name="revision">A branch, a tag, a commit or a tree.</param>
    /// <param name="directory">Created if it does not exist.</param>
    /// <inheritdoc cref="ResumeAsync" path="/param"/>
    public static Task<CheckoutReport> ExportAsync(
        string repository,
        string revision,
        string directory,
        CheckoutOptions? options = null,
        IProgress<CheckoutProgress>? progress = null,
        CancellationToken cancellationToken = default) =>
        new LibraryCall(repository, options, progress, cancellationToken).RunAsync(Exporting(revision, directory));

    /// <summary>Finishes an interrupted operation.</summary>
    /// <param name="repository">The work tree, or a folder in it.</param>
    /// <param name="options">Null for the defaults.</param>
    /// <param name="progress">Told how far each long step has come.</param>
    /// <param name="cancellationToken">Stops the work.</param>
    public static Task<CheckoutReport> ResumeAsync(
        string repository,
        CheckoutOptions? options = null,
        IProgress<CheckoutProgress>? progress = null,
        CancellationToken cancellationToken = default) =>
        new LibraryCall(repository, options, progress, cancellationToken).RunAsync(InWorkspace(Recovery.Resume));

    /// <summary>Undoes an interrupted operation.</summary>
    /// <inheritdoc cref="ResumeAsync" path="/param"/>
    public static Task<CheckoutReport> AbortAsync(
        string repository,
        CheckoutOptions? options = null,
        IProgress<CheckoutProgress>? progress = null,
        CancellationToken cancellationToken = default) =>
        new LibraryCall(repository, options, progress, cancellationToken).RunAsync(InWorkspace(Recovery.Abort));

    /// <inheritdoc cref="Check"/>
    public static Task<IReadOnlyList<PathFinding>> CheckAsync(
        string repository, string revision = "HEAD", CancellationToken cancellationToken = default) =>
        new LibraryCall(repository, null, null, cancellationToken).RunAsync(Checking(revision));
}
