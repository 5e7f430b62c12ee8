using ParallelCheckout.Commands.History;
using ParallelCheckout.Commands.Stashing;
using ParallelCheckout.Repository;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout;

// The history commands. A conflict is a result, not a failure, and no editor is ever opened.
public static partial class PCheckout
{
    private static HistoryOptions Unattended => new() { Edit = false };

    /// <summary>Merges a commit into the current branch.</summary>
    /// <remarks>Settings such as <c>merge.ff</c> and <c>merge.autoStash</c> choose how.</remarks>
    /// <param name="revision">What to merge.</param>
    /// <inheritdoc cref="ResumeAsync" path="/param"/>
    public static Task<CheckoutReport> MergeAsync(
        string repository,
        string revision,
        CheckoutOptions? options = null,
        IProgress<CheckoutProgress>? progress = null,
        CancellationToken cancellationToken = default) =>
        new LibraryCall(repository, options, progress, cancellationToken)
            .RunAsync(InHistory(
                workspace => Merge.Choose(workspace, new() { Revisions = [revision], Options = Unattended })));

    /// <summary>Fetches the current branch's upstream, then merges it or rebases onto it.</summary>
    /// <remarks>Settings such as <c>pull.rebase</c> and <c>pull.ff</c> choose how.</remarks>
    /// <inheritdoc cref="ResumeAsync" path="/param"/>
    public static Task<CheckoutReport> PullAsync(
        string repository,
        CheckoutOptions? options = null,
        IProgress<CheckoutProgress>? progress = null,
        CancellationToken cancellationToken = default) =>
        new LibraryCall(repository, options, progress, cancellationToken).RunAsync(
            invocation => Pull.Choose(invocation, new PullRequest { Merge = new() { Options = Unattended } }).Run());

    /// <summary>Copies the current branch's own commits onto another, in one checkout.</summary>
    /// <param name="upstream">Where the copies go. The commits that it holds are not copied.</param>
    /// <inheritdoc cref="ResumeAsync" path="/param"/>
    public static Task<CheckoutReport> RebaseAsync(
        string repository,
        string upstream,
        CheckoutOptions? options = null,
        IProgress<CheckoutProgress>? progress = null,
        CancellationToken cancellationToken = default) =>
        new LibraryCall(repository, options, progress, cancellationToken)
            .RunAsync(InHistory(
                workspace => Rebase.Choose(workspace, new() { Upstream = upstream, Options = Unattended })));

    /// <summary>Copies commits onto the current branch.</summary>
    /// <param name="revisions">A commit, or a range such as <c>main..topic</c>.</param>
    /// <inheritdoc cref="ResumeAsync" path="/param"/>
    public static Task<CheckoutReport> CherryPickAsync(
        string repository,
        string revisions,
        CheckoutOptions? options = null,
        IProgress<CheckoutProgress>? progress = null,
        CancellationToken cancellationToken = default) =>
        new LibraryCall(repository, options, progress, cancellationToken)
            .RunAsync(InHistory(workspace => Picks.Choose(workspace, [revisions], Picking(GitInProgress.CherryPick))));

    /// <summary>Makes commits that undo earlier ones.</summary>
    /// <param name="revisions">A commit, or a range.</param>
    /// <inheritdoc cref="ResumeAsync" path="/param"/>
    public static Task<CheckoutReport> RevertAsync(
        string repository,
        string revisions,
        CheckoutOptions? options = null,
        IProgress<CheckoutProgress>? progress = null,
        CancellationToken cancellationToken = default) =>
        new LibraryCall(repository, options, progress, cancellationToken)
            .RunAsync(InHistory(workspace => Picks.Choose(workspace, [revisions], Picking(GitInProgress.Revert))));

    /// <summary>Goes on with, or gives up, the merge, rebase, cherry-pick or revert that has stopped.</summary>
    /// <param name="sequel">What to do with it.</param>
    /// <inheritdoc cref="ResumeAsync" path="/param"/>
    public static Task<CheckoutReport> EndStoppedAsync(
        string repository,
        Sequel sequel,
        CheckoutOptions? options = null,
        IProgress<CheckoutProgress>? progress = null,
        CancellationToken cancellationToken = default) =>
        new LibraryCall(repository, options, progress, cancellationToken)
            .RunAsync(InHistory(workspace => EndStopped(workspace, sequel)));

    /// <summary>Sets the local changes aside in a new stash.</summary>
    /// <param name="includeUntracked">Takes the untracked files too, but no ignored ones.</param>
    /// <inheritdoc cref="ResumeAsync" path="/param"/>
    public static Task<CheckoutReport> StashAsync(
        string repository,
        bool includeUntracked = false,
        CheckoutOptions? options = null,
        IProgress<CheckoutProgress>? progress = null,
        CancellationToken cancellationToken = default) =>
        new LibraryCall(repository, options, progress, cancellationToken).RunAsync(InWorkspace(workspace =>
            StashPush.Run(workspace, new() { Untracked = includeUntracked ? UntrackedFiles.NotIgnored : default })));

    /// <summary>Brings the latest stash back, and drops it unless there are conflicts.</summary>
    /// <inheritdoc cref="ResumeAsync" path="/param"/>
    public static Task<CheckoutReport> PopStashAsync(
        string repository,
        CheckoutOptions? options = null,
        IProgress<CheckoutProgress>? progress = null,
        CancellationToken cancellationToken = default) =>
        new LibraryCall(repository, options, progress, cancellationToken)
            .RunAsync(InHistory(workspace => StashApply.Choose(workspace, new() { Drops = true })));

    private static Func<Invocation, CheckoutReport> InHistory(Func<Workspace, Route<CheckoutReport>> command) =>
        InWorkspace(workspace => command(workspace).Run());

    private static HistoryOptions Picking(string command) => Unattended with { Command = command };

    private static Route<CheckoutReport> EndStopped(Workspace workspace, Sequel sequel) =>
        GitInProgress.Command(workspace.Repository) switch
        {
            "rebase" => StoppedRebase.Choose(workspace, sequel, Unattended),
            "merge" when sequel != Sequel.Skip => StoppedMerge.Choose(workspace, sequel, Unattended),
            ("cherry-pick" or "revert") and var command => Picks.Choose(workspace, sequel, Picking(command)),
            null => throw CheckoutException.Refused("No merge, rebase, cherry-pick or revert has stopped here."),
            var other => throw CheckoutException.Usage($"{sequel} does not go with a stopped '{other}'."),
        };
}
