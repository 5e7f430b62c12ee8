using ParallelCheckout.Checkout;
using ParallelCheckout.Checkout.Submodules;
using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands;

/// <summary>What a reset does with local changes.</summary>
internal enum ResetMode
{
    Hard,

    /// <summary>They all stay, unstaged.</summary>
    Keep,

    /// <summary>Only those stay that are not staged.</summary>
    Merge,
}

/// <summary>The forms of <c>reset</c> that write files.</summary>
internal static class Reset
{
    /// <summary>A null <paramref name="revision"/> is HEAD, which may then be unborn.</summary>
    public static CheckoutReport Run(Workspace workspace, string? revision, ResetMode mode)
    {
        var (repository, reader) = (workspace.Repository, workspace.Reader);
        string name = revision is null or "@" ? RefNames.Head : revision;
        var local = mode == ResetMode.Hard ? LocalChanges.Discard : LocalChanges.Protect;
        using var operation = Operation.Begin(workspace, $"reset to {name}", local);
        var head = repository.ReadHead();
        var commit = name == RefNames.Head
            ? head.Commit
            : reader.PeelToCommit(Revisions.Known(repository.ResolveCommit(name), name));
        var tree = workspace.TreeOf(commit);
        var edits = mode switch
        {
            ResetMode.Hard => operation.OneWay(tree) with { Origin = new ContentOrigin(name, commit) },
            ResetMode.Merge => ResetEdits.Merge(operation.Index.Entries, workspace.ListTree(tree)),
            _ when operation.Index.HasUnmerged || StateFiles.Exists(repository, StateFiles.MergeHead) =>
                throw CheckoutException.Fatal(
                    "Cannot do a keep reset in the middle of a merge. Finish it, or use --merge."),
            _ => ResetEdits.Keep(
                operation.Index.Entries,
                workspace.CompareTrees(reader.PeelToTree(Revisions.Known(head.Commit, RefNames.Head)), tree),
                workspace.ListTree(tree)),
        };
        var steps = Steps(repository, head, commit, name);
        var report = operation.Run(
            edits, [.. steps, .. MergeState.End(repository), .. SubmoduleUpdate.Wanted(workspace)]);
        if (mode == ResetMode.Hard && !commit.IsNone && workspace.Invocation.Feedback.ShowsNotes)
        {
            workspace.Invocation.Feedback.Print($"HEAD is now at {Revisions.Describe(workspace, commit)}");
        }

        return report;
    }

    /// <summary>Moves HEAD with its branch, unless there is no commit, and leaves the way back in ORIG_HEAD.</summary>
    /// <param name="name">What the user calls the commit.</param>
    public static Step[] Steps(IRepository repository, Head head, ObjectId to, string name = RefNames.Head)
    {
        string action = Reflog.Action ?? "reset";
        string why = Reflog.Action is null ? $"moving to {name}" : "updating HEAD";
        var move = MoveRef.OfHead(head, to, $"{action}: {why}");
        return to.IsNone ? []
            : head.Commit.IsNone ? [move]
            : [MoveRef.FromCurrent(repository, "ORIG_HEAD", head.Commit, $"{action}: updating ORIG_HEAD"), move];
    }
}
