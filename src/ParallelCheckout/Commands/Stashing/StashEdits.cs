using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Stashing;

/// <summary>What conflict markers call the three sides when a stash comes back.</summary>
internal sealed record StashLabels(
    string Base = "Stash base", string Ours = "Updated upstream", string Theirs = "Stashed changes");

/// <summary>The edits that bring a stash's changes to tracked files back, onto the tree that the index holds.</summary>
internal sealed class StashEdits(Workspace workspace, ObjectMerge engine, StashCommit stash, ObjectId current)
{
    /// <param name="tree">The stash's files or its index.</param>
    public MergeResult Merge(ObjectId tree, StashLabels? labels = null)
    {
        var (ancestor, ours, theirs) = labels ?? new();
        return engine.Trees(new(stash.Base, ancestor), new(current, ours), new(tree, theirs));
    }

    /// <summary>The index with what was staged staged again; none if nothing was, or all of it is.</summary>
    public ObjectId MergeIndex()
    {
        if (stash.Index == stash.Base || stash.Index == current)
        {
            return default;
        }

        var merged = Merge(stash.Index);
        return merged.IsClean ? merged.Tree : throw CheckoutException.Fatal("conflicts in index. Try without --index.");
    }

    /// <param name="indexTree">
    /// What the index becomes after a clean merge. With none, only new files are staged.
    /// </param>
    public PathEdit[] For(MergeResult merged, ObjectId indexTree, GitIndex index)
    {
        var changes = workspace.CompareTrees(current, merged.Tree);
        var files = Array.ConvertAll(changes, change => new PathEdit(change.Path, change.New));
        if (!merged.IsClean)
        {
            return MergeEdits.WithConflicts(new Edits(files, LocalChanges.Protect), merged, index).Paths;
        }

        return EditSequence.Join(files, indexTree.IsNone ? Unstaging(changes) : IndexEdits(merged.Tree, indexTree));
    }

    /// <summary>What stays staged: new files, the removal of what stood in their way, and what gets no file.</summary>
    private PathEdit[] Unstaging(TreeChange[] changes)
    {
        var skipped = SkipList.Read(workspace.Repository.Layout.GitDirectory);
        HashSet<GitPath> added = [], aboveAdded = [];
        foreach (var change in changes.Where(change => !change.Old.Exists))
        {
            added.Add(change.Path);
            aboveAdded.UnionWith(change.Path.Folders());
        }

        return
        [
            .. changes
                .Where(change => change.Old.Exists && skipped.Get(change.Path) is null or { State: SkipState.Written })
                .Where(change => !aboveAdded.Contains(change.Path) && !added.Overlaps(change.Path.Folders()))
                .Select(change => new PathEdit(change.Path, change.Old, EditScope.IndexOnly)),
        ];
    }

    private PathEdit[] IndexEdits(ObjectId from, ObjectId to) => Array.ConvertAll(
        workspace.CompareTrees(from, to),
        change => new PathEdit(change.Path, change.New, EditScope.IndexOnly));
}
