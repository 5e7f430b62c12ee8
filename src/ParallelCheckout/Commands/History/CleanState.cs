using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary>What the history commands demand of the index and the files before they begin.</summary>
internal static class CleanState
{
    public static void RefuseConflicts(this PendingCheckout pending) => Refuse(
        FailureKind.Fatal,
        "these files have unresolved conflicts",
        [.. pending.Index.Unmerged.Select(entry => entry.Path)],
        "Resolve them and 'git add' them first.",
        RefusalKind.UnresolvedConflicts);

    /// <summary>They would become part of the new commit.</summary>
    public static void RefuseStagedChanges(this PendingCheckout pending, FailureKind kind) => Refuse(
        kind,
        "your local changes to these files are staged",
        [.. pending.StagedChanges().Select(change => change.Path), .. IntendedFiles(pending.Index)],
        "Commit them, or stash them.");

    /// <summary>As in git, submodules do not count.</summary>
    public static void RefuseLocalChanges(this PendingCheckout pending, string command, FailureKind kind)
    {
        const string Cure = "Commit or stash them, or use --autostash.";
        Refuse(kind, $"cannot {command}: You have unstaged changes", pending.UnstagedChanges(), Cure);
        var staged = pending.StagedChanges()
            .Where(change => change.Old.Mode != EntryMode.Submodule || change.New.Mode != EntryMode.Submodule);
        Refuse(
            kind,
            $"cannot {command}: Your index contains uncommitted changes",
            [.. staged.Select(change => change.Path)],
            Cure);
    }

    public static TreeChange[] StagedChanges(this PendingCheckout pending) =>
        TrackedChanges.Staged(pending.Workspace, pending.Index, pending.TreeOf(pending.Head.Commit));

    /// <summary>With the paths that have conflicts, and without submodules.</summary>
    public static GitPath[] UnstagedChanges(this PendingCheckout pending)
    {
        var index = pending.Index;
        var changed = TrackedChanges.Find(pending.Workspace, index).Select(file => file.Path)
            .Where(path => index.Entries[index.Find(path)].Mode != EntryMode.Submodule);
        return [.. changed.Union(index.Unmerged.Select(entry => entry.Path))];
    }

    private static IEnumerable<GitPath> IntendedFiles(GitIndex index) =>
        index.Entries.Where(entry => entry.Has(EntryMarks.IntentToAdd)).Select(entry => entry.Path);

    private static void Refuse(
        FailureKind kind, string problem, GitPath[] paths, string cure, RefusalKind reason = RefusalKind.LocalChanges)
    {
        var refusal = new Refusal();
        refusal.Add(reason, problem, paths, cure);
        refusal.ThrowIfAny(kind);
    }
}
