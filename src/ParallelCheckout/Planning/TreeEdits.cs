using ParallelCheckout.Index;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Planning;

/// <summary>Git's two rules for moving an index to a tree. See https://git-scm.com/docs/git-read-tree.</summary>
internal static class TreeEdits
{
    /// <summary>
    /// Carries staged changes from one tree to another. Where the trees agree the index is kept,
    /// whatever it holds, so only their differences need a look.
    /// </summary>
    public static Edits TwoWay(ReadOnlySpan<IndexEntry> index, TreeChange[] changes)
    {
        var edits = new PathEdit[changes.Length];
        List<GitPath> conflicts = [], droppedSubmodules = [];
        int count = 0, at = 0;
        foreach (ref readonly var change in changes.AsSpan())
        {
            bool tracked = Seek(index, change.Path, ref at);
            var staged = tracked ? index[at].Item() : default;
            if (tracked && index[at].Stage != 0)
            {
                conflicts.Add(change.Path);
            }
            else if (staged == change.Old || (!tracked && !change.New.Exists))
            {
                // Where both sides removed the path the edit changes nothing, but an untracked file
                // there still refuses.
                edits[count++] = new PathEdit(change.Path, change.New);
                if (!tracked && change.Old.Mode == EntryMode.Submodule)
                {
                    droppedSubmodules.Add(change.Path);
                }
            }
            else if (staged != change.New)
            {
                conflicts.Add(change.Path);
            }
        }

        Array.Resize(ref edits, count);
        return new Edits(edits, LocalChanges.Protect)
        {
            IsWholeTree = true,
            Conflicts = conflicts,
            DroppedSubmodules = droppedSubmodules
        };
    }

    /// <summary>Makes the index and every tracked file equal to the tree whose leaves are given.</summary>
    public static Edits OneWay(ReadOnlySpan<IndexEntry> index, TreeChange[] leaves)
    {
        var edits = new PathEdit[leaves.Length + index.Length];
        int count = 0;
        for (int leaf = 0, at = 0; leaf < leaves.Length || at < index.Length;)
        {
            bool inTree = at == index.Length
                || (leaf < leaves.Length && leaves[leaf].Path.CompareTo(index[at].Path) <= 0);
            edits[count] = inTree
                ? new PathEdit(leaves[leaf].Path, leaves[leaf++].New)
                : new PathEdit(index[at].Path, default);
            while (at < index.Length && index[at].Path == edits[count].Path)
            {
                at++;
            }

            count++;
        }

        Array.Resize(ref edits, count);
        return new Edits(edits, LocalChanges.Discard) { IsWholeTree = true };
    }

    public static TreeItem Item(this in IndexEntry entry) => new(entry.Mode, entry.Id);

    /// <summary>
    /// Moves <paramref name="at"/> on to the path's first entry, or to where it would be. The cost
    /// follows the distance.
    /// </summary>
    public static bool Seek(ReadOnlySpan<IndexEntry> index, GitPath path, ref int at)
    {
        int stride = 1;
        for (; at + stride <= index.Length && index[at + stride - 1].Path.CompareTo(path) < 0; stride *= 2)
        {
            at += stride;
        }

        int found = GitIndex.Find(index.Slice(at, Math.Min(stride, index.Length - at)), path);
        at += found < 0 ? ~found : found;
        return found >= 0;
    }
}
