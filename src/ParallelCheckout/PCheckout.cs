using ParallelCheckout.Checkout;
using ParallelCheckout.Commands;
using ParallelCheckout.Repository.Transport;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout;

/// <summary>
/// The main commands of pcheckout, for programs. Each call blocks until it is done; calls on different
/// repositories may overlap.
/// </summary>
/// <remarks>
/// A refusal or a fault of the repository throws <see cref="CheckoutException"/>, and cancellation throws
/// <see cref="OperationCanceledException"/>. If files had begun to change, <see cref="Resume"/> or
/// <see cref="Abort"/> must follow.
/// </remarks>
public static class PCheckout
{
    /// <summary>Downloads a repository and checks out its default branch.</summary>
    /// <param name="url">A URL or a local path.</param>
    /// <param name="directory">A folder that is empty or does not exist.</param>
    /// <param name="options">Null for the defaults.</param>
    /// <param name="cancellationToken">Stops the work.</param>
    public static CheckoutReport Clone(
        string url, string directory, CheckoutOptions? options = null, CancellationToken cancellationToken = default) =>
        Commands.Clone.Run(In(".", options, cancellationToken), new CloneRequest(new CloneSource(url, []), directory));

    /// <summary>Switches to a branch, or detaches HEAD at any other revision, as <c>git checkout</c> does.</summary>
    /// <param name="repository">The work tree, or a folder in it.</param>
    /// <param name="revision">A branch, a branch of a remote, a tag or a commit.</param>
    /// <param name="options">Null for the defaults.</param>
    /// <param name="cancellationToken">Stops the work.</param>
    public static CheckoutReport Checkout(
        string repository,
        string revision,
        CheckoutOptions? options = null,
        CancellationToken cancellationToken = default) =>
        With(
            In(repository, options, cancellationToken),
            workspace =>
                Switch.Run(workspace, new SwitchRequest { Target = revision, Force = options?.Force ?? false }));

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
        TreeExport.Run(In(repository, options, cancellationToken), revision, Path.GetFullPath(directory), []);

    /// <summary>Finishes an interrupted operation.</summary>
    /// <param name="repository">The work tree, or a folder in it.</param>
    /// <param name="options">Null for the defaults.</param>
    /// <param name="cancellationToken">Stops the work.</param>
    public static CheckoutReport Resume(
        string repository, CheckoutOptions? options = null, CancellationToken cancellationToken = default) =>
        With(In(repository, options, cancellationToken), Recovery.Resume);

    /// <summary>Undoes an interrupted operation.</summary>
    /// <inheritdoc cref="Resume" path="/param"/>
    public static CheckoutReport Abort(
        string repository, CheckoutOptions? options = null, CancellationToken cancellationToken = default) =>
        With(In(repository, options, cancellationToken), Recovery.Abort);

    private static Invocation In(string directory, CheckoutOptions? options, CancellationToken cancellation)
    {
        options ??= new();
        ArgumentOutOfRangeException.ThrowIfLessThan(options.Workers ?? 1, 1, nameof(options.Workers));

        // The search for a repository goes upward, so a mistyped path could find another one.
        return Directory.Exists(directory)
            ? new()
            {
                Directory = Path.GetFullPath(directory),
                Workers = options.Workers,
                DryRun = options.DryRun,
                Settings = options.Settings,
                Cancellation = cancellation
            }
            : throw CheckoutException.Fatal($"There is no folder '{directory}'.");
    }

    private static CheckoutReport With(Invocation invocation, Func<Workspace, CheckoutReport> operation)
    {
        using var workspace = Workspace.Open(invocation);
        return operation(workspace);
    }
}
