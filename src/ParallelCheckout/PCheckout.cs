using ParallelCheckout.Checkout;
using ParallelCheckout.Commands;
using ParallelCheckout.Commands.Switching;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout;

/// <summary>
/// The commands of pcheckout, for programs. Calls on different repositories may overlap. The Async methods work on a
/// thread of their own, and the others block until they are done.
/// </summary>
/// <remarks>
/// A refusal or a fault of the repository throws <see cref="CheckoutException"/>, and cancellation throws
/// <see cref="OperationCanceledException"/>. If files had begun to change, <see cref="Resume"/> or
/// <see cref="Abort"/> must follow.
/// </remarks>
public static partial class PCheckout
{
    /// <summary>Downloads a repository and checks out its default branch.</summary>
    /// <param name="url">A URL or a local path.</param>
    /// <param name="directory">A folder that is empty or does not exist.</param>
    /// <param name="options">Null for the defaults.</param>
    /// <param name="cancellationToken">Stops the work.</param>
    public static CheckoutReport Clone(
        string url, string directory, CheckoutOptions? options = null, CancellationToken cancellationToken = default) =>
        new LibraryCall(".", options, null, cancellationToken).Run(Cloning(url, directory, null));

    /// <summary>Switches to a branch, or detaches HEAD at any other revision, as <c>git checkout</c> does.</summary>
    /// <param name="revision">A branch, a branch of a remote, a tag or a commit.</param>
    /// <inheritdoc cref="Resume" path="/param"/>
    public static CheckoutReport Checkout(
        string repository,
        string revision,
        CheckoutOptions? options = null,
        CancellationToken cancellationToken = default) =>
        new LibraryCall(repository, options, null, cancellationToken).Run(Switching(revision, options));

    /// <summary>Writes the files of a revision to a folder, with no index. No existing file is replaced.</summary>
    /// <param name="repository">A work tree or a bare repository.</param>
    /// <param name="revision">A branch, a tag, a commit or a tree.</param>
    /// <param name="directory">Created if it does not exist.</param>
    /// <param name="options">Null for the defaults.</param>
    /// <param name="cancellationToken">Stops the work.</param>
    public static CheckoutReport Export(
        string repository,
        string revision,
        string directory,
        CheckoutOptions? options = null,
        CancellationToken cancellationToken = default) =>
        new LibraryCall(repository, options, null, cancellationToken).Run(Exporting(revision, directory));

    /// <summary>Finishes an interrupted operation.</summary>
    /// <param name="repository">The work tree, or a folder in it.</param>
    /// <param name="options">Null for the defaults.</param>
    /// <param name="cancellationToken">Stops the work.</param>
    public static CheckoutReport Resume(
        string repository, CheckoutOptions? options = null, CancellationToken cancellationToken = default) =>
        new LibraryCall(repository, options, null, cancellationToken).Run(InWorkspace(Recovery.Resume));

    /// <summary>Undoes an interrupted operation.</summary>
    /// <inheritdoc cref="Resume" path="/param"/>
    public static CheckoutReport Abort(
        string repository, CheckoutOptions? options = null, CancellationToken cancellationToken = default) =>
        new LibraryCall(repository, options, null, cancellationToken).Run(InWorkspace(Recovery.Abort));

    /// <summary>Finds the paths of a revision that would not check out on Windows, the worst first.</summary>
    /// <param name="repository">A work tree or a bare repository.</param>
    /// <param name="revision">A branch, a tag, a commit or a tree.</param>
    /// <param name="cancellationToken">Stops the work.</param>
    public static IReadOnlyList<PathFinding> Check(
        string repository, string revision = "HEAD", CancellationToken cancellationToken = default) =>
        new LibraryCall(repository, null, null, cancellationToken).Run(Checking(revision));

    private static Func<Invocation, CheckoutReport> Cloning(string url, string directory, CloneScope? scope)
    {
        var request = (scope ?? new()).ToRequest(url, directory);
        return invocation => Commands.Cloning.Clone.Run(invocation, request);
    }

    private static Func<Invocation, CheckoutReport> Switching(string revision, CheckoutOptions? options) =>
        InWorkspace(workspace =>
            Switch.Choose(workspace, new SwitchRequest { Target = revision, Force = options?.Force ?? false }).Run());

    private static Func<Invocation, CheckoutReport> Exporting(string revision, string directory)
    {
        string destination = Path.GetFullPath(directory);
        return invocation => TreeExport.Run(invocation, revision, destination, []);
    }

    private static Func<Invocation, IReadOnlyList<PathFinding>> Checking(string revision) => invocation =>
        TreeCheck.Run(invocation, revision)
            .ConvertAll(found => new PathFinding(found.Path.ToText(), found.Severity, found.Rule, found.Message));

    private static Func<Invocation, CheckoutReport> InWorkspace(
        Func<Workspace, CheckoutReport> command) => invocation =>
        {
            using var workspace = Workspace.Open(invocation);
            return command(workspace);
        };
}
