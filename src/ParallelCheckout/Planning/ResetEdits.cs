using ParallelCheckout.Index;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Planning;

/// <summary>The resets that keep local changes. See "Discussion" in https://git-scm.com/docs/git-reset.</summary>
internal static class ResetEdits
{
    /// <summary>
    /// <c>--merge</c>: the index becomes the tree whose leaves are given. Staged changes and conflicts are thrown
    /// away; a change that is only in a file stays, or refuses the reset.
    /// </summary>
    public static Edits Merge(ReadOnlySpan<IndexEntry> index, TreeChange[] leaves)
    {
        var edits = Differences(index, leaves).ConvertAll(change => new PathEdit(change.Path, change.New));
        return new Edits([.. edits], LocalChanges.Protect) { IsWholeTree = true };
    }

    /// <summary><c>--keep</c>: the files move as in a switch, and then whatever is still staged is unstaged.</summary>
    /// <param name="changes">From HEAD's tree to the new one.</param>
    /// <param name="leaves">Of the new tree.</param>
    public static Edits Keep(ReadOnlySpan<IndexEntry> index, TreeChange[] changes, TreeChange[] leaves)
    {
        var move = TreeEdits.TwoWay(index, changes);
        var moved = move.Paths.Select(edit => edit.Path).ToHashSet();
        var unstaged = Differences(index, leaves)
            .Where(change => !moved.Contains(change.Path))
            .Select(change => new PathEdit(change.Path, change.New, EditScope.IndexOnly));
        return move with { Paths = [.. move.Paths.Concat(unstaged).OrderBy(edit => edit.Path)] };
    }

    /// <summary>
    /// From the index to a tree's leaves. A conflict or an intent to add is no item, and always differs.
    /// </summary>
    public static List<TreeChange> Differences(ReadOnlySpan<IndexEntry> index, TreeChange[] leaves)
    {
        List<TreeChange> changes = [];
        for (int leaf = 0, at = 0; leaf < leaves.Length || at < index.Length;)
        {
            int order = at == index.Length ? -1
                : leaf == leaves.Length ? 1
                : leaves[leaf].Path.CompareTo(index[at].Path);
            var change = order <= 0 ? leaves[leaf++] : new TreeChange { Path = index[at].Path };
            bool isSettled = true;
            for (; order >= 0 && at < index.Length && index[at].Path == change.Path; at++)
            {
                isSettled = index[at].Stage == 0 && !index[at].Has(EntryMarks.IntentToAdd);
                change.Old = isSettled ? index[at].Item() : default;
            }

            if (!isSettled || change.Old != change.New)
            {
                changes.Add(change);
            }
        }

        return changes;
    }
}
