using ParallelCheckout.Checkout;
using ParallelCheckout.Commands.Switching;
using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Hooks;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Worktrees;

/// <param name="Switch">
/// What to check out. Its <see cref="SwitchRequest.Force"/> allows a branch or a folder that a work tree has claimed.
/// </param>
internal sealed record WorktreeRequest(string Path, SwitchRequest Switch)
{
    public bool ChecksOut { get; init; } = true;

    /// <summary>Whether it may take the place of a deleted work tree even if that is locked.</summary>
    public bool OverridesLock { get; init; }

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
    public static Route<CheckoutReport> Choose(Workspace workspace, WorktreeRequest request)
    {
        Recovery.ThrowIfUnfinished(workspace.Repository);
        string path = HostPaths.Real(Path.Combine(workspace.Invocation.Directory, request.Path));
        var destination = WorktreeStart.Find(workspace, request, Path.GetFileName(path));
        var tree = workspace.TreeOf(destination.Commit);
        return Route.Ours(() => Run(workspace, request, path, destination, tree));
    }

    private static CheckoutReport Run(
        Workspace workspace, WorktreeRequest request, string path, Destination destination, ObjectId tree)
    {
        var (repository, invocation) = (workspace.Repository, workspace.Invocation);
        NewFolder.RequireFree(path);
        string? stale = StaleRecord(repository, path, request);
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
        using var record = NewWorktree.ClaimRecord(repository, path);
        bool isRelative = request.UsesRelativePaths ?? repository.Config.GetBool("worktree.useRelativePaths") ?? false;
        destination.Setup.TakeAllOrNone(repository);
        NewWorktree.Create(repository, path, record.Path, isRelative, request.LockReason ?? "initializing");

        invocation = invocation with { Directory = path };
        var added = Repositories.Reopen(path, invocation);
        var head = new Head(destination.Branch, destination.Commit);
        added.Refs.MoveHead(added.Refs.HeadAsItIs(), head, "");

        // The links are whole, so pruning is no danger now; after a kill the lock would outlast resume and block 'git
        // worktree remove'.
        if (request.LockReason is null)
        {
            OwnFiles.Delete(NewWorktree.LockFile(record.Path));
        }

        var steps = Reset.Steps(added, head, head.Commit);
        var report = request.ChecksOut ? CheckOut(invocation, added, tree, steps) : new();
        folder.Keep();
        record.Keep();
        invocation.Feedback.Note($"Preparing worktree ({Describe(workspace, destination)})");
        if (request.ChecksOut && !head.Commit.IsNone)
        {
            invocation.Feedback.Print($"HEAD is now at {Revisions.Describe(workspace, head.Commit)}");
            var hook = PostCheckout.OfBranch(repository, default, head.Commit);
            HookRunner.Run(repository, hook, invocation.Feedback, newWorkTree: path);
        }

        return report;
    }

    private static string Describe(Workspace workspace, Destination destination) => destination switch
    {
        { Branch: null } => $"detached HEAD {Revisions.Abbreviate(workspace, destination.Commit)}",
        { Setup: [MoveRef { From.IsNone: false }, ..] } => $"resetting branch '{destination.Name}'",
        { Setup: [], Commit.IsNone: false } => $"checking out '{destination.Name}'",
        _ => $"new branch '{destination.Name}'",
    };

    /// <summary>The record of a deleted work tree that was in the same place.</summary>
    private static string? StaleRecord(IRepository repository, string path, WorktreeRequest request)
    {
        string? record = LinkedWorktrees.All(repository)
            .Find(other => other.GitDirectory != repository.Layout.CommonDirectory
                && HostPaths.Same(other.Folder, path))?.GitDirectory;
        if (record is null || request.OverridesLock)
        {
            return record;
        }

        if (File.Exists(NewWorktree.LockFile(record)))
        {
            throw CheckoutException.Fatal(
                $"'{path}' is a missing but locked worktree. Give -f twice to take its place.");
        }

        return request.Switch.Force
            ? record
            : throw CheckoutException.Fatal(
                $"'{path}' is a missing but already registered worktree. Add -f to take its place.");
    }

    private static CheckoutReport CheckOut(Invocation invocation, IRepository repository, ObjectId tree, Step[] steps)
    {
        using var workspace = new Workspace(invocation, repository);
        using var operation = Operation.Begin(workspace, "worktree add");
        var origin = new ContentOrigin(RefNames.Head, repository.ReadHead().Commit);
        return operation.Run(operation.TwoWay(default, tree) with { Origin = origin }, steps);
    }
}
