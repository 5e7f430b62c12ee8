using ParallelCheckout.Checkout;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands;

/// <param name="Switch">
/// What to check out. Its <see cref="SwitchRequest.Force"/> allows a branch or a folder that a work tree has claimed.
/// </param>
internal sealed record WorktreeRequest(string Path, SwitchRequest Switch)
{
    public bool ChecksOut { get; init; } = true;

    /// <summary>Null leaves the work tree unlocked.</summary>
    public string? LockReason { get; init; }

    /// <summary>Null leaves it to worktree.guessRemote.</summary>
    public bool? GuessesRemote { get; init; }

    /// <summary>Null leaves it to worktree.useRelativePaths.</summary>
    public bool? UsesRelativePaths { get; init; }
}

/// <summary><c>worktree add</c>.</summary>
internal static class WorktreeAdd
{
    public static CheckoutReport Run(Workspace workspace, WorktreeRequest request)
    {
        var (repository, invocation) = (workspace.Repository, workspace.Invocation);
        Recovery.ThrowIfUnfinished(repository);
        string path = HostPaths.Real(Path.Combine(invocation.Directory, request.Path));
        using var reader = workspace.Objects.NewReader();
        var destination = Find(repository, reader, WithDefaults(repository, request, Path.GetFileName(path)));
        var tree = reader.PeelToTree(destination.Commit);
        NewFolder.RequireFree(path);
        string? stale = StaleRecord(repository, path, request.Switch.Force);
        destination.Setup.Check(repository);
        if (invocation.DryRun)
        {
            using var scratch = NewFolder.Temporary();
            return request.ChecksOut
                ? CheckOut(invocation, Repositories.Rehearsal(repository, scratch.Path, scratch.Path), tree, [])
                : new CheckoutReport();
        }

        if (stale is not null)
        {
            NewFolder.Delete(stale);
        }

        using var folder = new NewFolder(path);
        using var record = new NewFolder(NewWorktree.FreeRecord(repository, path));
        bool isRelative = request.UsesRelativePaths ?? repository.Config.GetBool("worktree.useRelativePaths") ?? false;
        destination.Setup.TakeAllOrNone(repository);
        NewWorktree.Create(
            repository,
            path,
            record.Path,
            isRelative ? LinkStyle.Relative : LinkStyle.Absolute,
            request.LockReason ?? "initializing");

        invocation = invocation with { Directory = path };
        var added = Repositories.Reopen(path, invocation);
        var head = new Head(destination.Branch, destination.Commit);
        added.Refs.MoveHead(added.ReadHead(), head, "");

        // The links are whole, so pruning is no danger now; after a kill the lock would outlast resume and block 'git
        // worktree remove'.
        if (request.LockReason is null)
        {
            File.Delete(NewWorktree.LockFile(record.Path));
        }

        var sibling = repository.Layout.WorkTree is null ? null : workspace;
        var report = request.ChecksOut
            ? CheckOut(
                invocation, added, tree, HardReset.Steps(added, head, destination.Commit, RefNames.Head), sibling)
            : new();
        folder.Keep();
        record.Keep();
        invocation.Feedback.Note(
            $"Added '{request.Path}' {(destination.Branch is null ? "" : $"on '{destination.Name}' ")}at "
            + $"{Revisions.Describe(workspace, destination.Commit)}");
        report.HookExitCode = request.ChecksOut
            ? StepSequence.RunHooks(
                [PostCheckout.OfBranch(added, default, destination.Commit)], added, invocation.Feedback)
            : 0;
        return report;
    }

    /// <summary>With nothing named, the branch is called after the folder.</summary>
    private static SwitchRequest WithDefaults(IRepository repository, WorktreeRequest request, string folderName)
    {
        var wanted = request.Switch;
        if (wanted is not { Target: null, NewBranch: null, Detach: false })
        {
            return wanted;
        }

        bool guesses = request.GuessesRemote ?? repository.Config.GetBool("worktree.guessRemote") ?? false;
        return Revisions.BranchNamed(repository, folderName) is not null
            ? wanted with { Target = folderName }
            : wanted with
            {
                NewBranch = folderName,
                Target = guesses ? BranchSetup.Guess(repository, folderName, wanted: true) : null
            };
    }

    private static Destination Find(IRepository repository, ObjectReader reader, SwitchRequest request)
    {
        if (request.Target is { } target && request is { NewBranch: null, Detach: false }
            && Revisions.Find(repository, target).IsNone
            && BranchSetup.Guess(repository, target, wanted: true) is { } remote)
        {
            request = request with { NewBranch = target, Target = remote };
        }

        if (request.NewBranch is null && request.Tracking != TrackMode.AsConfigured)
        {
            throw CheckoutException.Fatal("--track and --no-track go only with a new branch; add -b.");
        }

        var destination = Destination.Find(
            repository, reader, repository.ReadHead(), request with { Guess = false, IgnoreOtherWorktrees = true });
        if (destination.Commit.IsNone)
        {
            throw CheckoutException.Fatal(
                "The current branch has no commit yet; name a commit, or use 'git worktree add --orphan'.");
        }

        // Not even by force is a branch moved under the work tree that has it.
        if (destination.Branch is { } branch && (!request.Force || request.NewBranch is not null)
            && LinkedWorktrees.All(repository)
                .Find(other => LinkedWorktrees.Holds(repository, other, branch)) is { } holder)
        {
            throw CheckoutException.Fatal(
                $"The worktree at '{holder.Folder}' is using '{RefNames.Short(branch)}'. "
                + "Choose another branch, or add --detach.");
        }

        return destination;
    }

    /// <summary>The record of a deleted work tree that was in the same place.</summary>
    private static string? StaleRecord(IRepository repository, string path, bool force)
    {
        string? record = LinkedWorktrees.All(repository)
            .Find(other => other.GitDirectory != repository.Layout.CommonDirectory
                && HostPaths.Same(other.Folder, path))?.GitDirectory;
        return record is null || (force && !File.Exists(NewWorktree.LockFile(record)))
            ? record
            : throw CheckoutException.Fatal($"'{path}' is missing but still known as a worktree. "
                + "Add --force, after 'git worktree unlock' if it is locked.");
    }

    private static CheckoutReport CheckOut(
        Invocation invocation, IRepository repository, ObjectId tree, Step[] steps, Workspace? sibling = null)
    {
        using var workspace = new Workspace(invocation, repository) { Sibling = sibling };
        using var operation = Operation.Begin(workspace, "worktree add");
        return operation.Run(operation.TwoWay(default, tree), steps);
    }
}
