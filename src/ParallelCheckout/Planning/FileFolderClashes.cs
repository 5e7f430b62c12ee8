using ParallelCheckout.Index;

namespace ParallelCheckout.Planning;

/// <summary>
/// An index cannot hold both "a" and "a/b". This finds the staged entries that stand in the way of new ones.
/// </summary>
internal static class FileFolderClashes
{
    /// <summary>
    /// The edits with those entries removed as well, or counted as conflicts when local changes are protected.
    /// </summary>
    public static Edits Settle(IndexEntry[] index, Edits edits)
    {
        HashSet<GitPath>? clashing = null;
        GitPath cleared = default;
        int at = 0;
        foreach (ref readonly var edit in index.Length == 0 ? [] : edits.Paths.AsSpan())
        {
            if (!edit.Staged.Exists || (TreeEdits.Seek(index, edit.Path, ref at) && index[at].Stage == 0))
            {
                continue;
            }

            for (var folder = edit.Path.Parent; !folder.IsRoot && !cleared.IsInside(folder); folder = folder.Parent)
            {
                if (GitIndex.Find(index, folder) >= 0)
                {
                    Note(folder);
                }
            }

            cleared = edit.Path;
            int below = at;
            TreeEdits.Seek(index, edit.Path.Child([]), ref below);
            for (; below < index.Length && index[below].Path.IsInside(edit.Path); below++)
            {
                Note(index[below].Path);
            }
        }

        return clashing is null ? edits : Settle(edits, clashing);

        void Note(GitPath path)
        {
            // The sides of a conflict clash with nothing, as they are never committed.
            if (edits.Find(path) < 0 && index[GitIndex.Find(index, path)].Stage == 0)
            {
                (clashing ??= []).Add(path);
            }
        }
    }

    private static Edits Settle(Edits edits, HashSet<GitPath> clashing)
    {
        if (edits.Local == LocalChanges.Protect)
        {
            return edits with { Conflicts = [.. edits.Conflicts.Union(clashing).Order()] };
        }

        // Their files are not removed as such; those that are in the way on disk go for that reason.
        var removals = clashing.Select(path => new PathEdit(path, default, EditScope.IndexOnly));
        return edits with { Paths = [.. edits.Paths.Concat(removals).OrderBy(edit => edit.Path)] };
    }
}
