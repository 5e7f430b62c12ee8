using ParallelCheckout.Index;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Planning;

/// <summary>Joins edits that git would make one after the other, so that each file is written once at most.</summary>
internal static class EditSequence
{
    /// <summary>Both are sorted, and so is the result.</summary>
    public static PathEdit[] Join(PathEdit[] first, PathEdit[] second)
    {
        var joined = new List<PathEdit>(first.Length + second.Length);
        int next = 0;
        foreach (ref readonly var edit in first.AsSpan())
        {
            for (; next < second.Length && second[next].Path.CompareTo(edit.Path) < 0; next++)
            {
                joined.Add(second[next]);
            }

            joined.Add(next < second.Length && second[next].Path == edit.Path ? Join(edit, second[next++]) : edit);
        }

        joined.AddRange(second.AsSpan(next));
        return [.. joined];
    }

    /// <summary>Leaves alone each file that ends as it began, so that no build takes it for changed.</summary>
    /// <param name="inspected">The paths whose file is known to be as saved, or else as the index says.</param>
    public static PathEdit[] SpareUnchanged(PathEdit[] edits, GitIndex index, HashSet<GitPath> inspected) =>
        Array.ConvertAll(edits, edit =>
        {
            if (edit.Scope != EditScope.Both || !inspected.Contains(edit.Path))
            {
                return edit;
            }

            var entry = index.Entries.At(edit.Path);

            // A saved file that stores as its entry differs from it in form, which no stash brings back.
            bool endsAsItBegan = !entry.IsSkipped
                && edit.Item == (edit.Saved?.Item ?? entry.Item())
                && (edit.Saved?.Item != entry.Item() || !edit.Item.Exists);
            return endsAsItBegan ? edit with { Scope = EditScope.IndexOnly, Saved = null } : edit;
        });

    /// <summary>The entries that put an item in the index: one, or none.</summary>
    public static IndexEntry[] Staging(GitPath path, TreeItem item) =>
        item.Exists ? [new IndexEntry { Path = path, Mode = item.Mode, Id = item.Id }] : [];

    private static PathEdit Join(in PathEdit first, in PathEdit second)
    {
        var saved = first.Saved ?? second.Saved;
        if (second.Scope == EditScope.Both || second.Scope == first.Scope)
        {
            return second with { Saved = saved };
        }

        var (file, entry) = second.Scope == EditScope.WorkTreeOnly ? (second, first) : (first, second);
        return new PathEdit(file.Path, file.Item)
        {
            Entries = entry.Entries ?? Staging(entry.Path, entry.Item),
            Saved = saved
        };
    }
}
