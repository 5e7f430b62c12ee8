using ParallelCheckout.Objects;
using ParallelCheckout.Patterns;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Index;

/// <summary>
/// In a sparse index a folder outside the cone is one entry, which names its tree:
/// https://git-scm.com/docs/sparse-index
/// </summary>
internal static class SparseIndex
{
    /// <summary>For git an index is never both split and sparse.</summary>
    public static bool IsWanted(GitConfig config) =>
        config.GetBool("index.sparse") == true && config.GetBool("core.splitIndex") != true;

    /// <summary>Git keeps the index whole while it has conflicts.</summary>
    public static bool CanHold(IndexEntry[] entries) =>
        entries.Length > 0 && !Array.Exists(entries, entry => entry.Stage != 0);

    public static IndexEntry[] Expand(IndexEntry[] entries, ObjectStore objects)
    {
        var whole = new List<IndexEntry>(entries.Length);
        foreach (var entry in entries)
        {
            if (entry.Mode != EntryMode.Tree || !entry.Path.Span.EndsWith(GitPath.Separator))
            {
                whole.Add(entry);
                continue;
            }

            foreach (var file in TreeDiff.List(objects, entry.Id, null))
            {
                whole.Add(Absent(entry.Path.Parent.Child(file.Path.Span), file.New.Mode, file.New.Id));
            }
        }

        return [.. whole];
    }

    /// <summary>
    /// The entries and the cache tree to store. A folder whose tree object does not exist stays whole.
    /// </summary>
    public static (IndexEntry[] Entries, CacheTree Tree) Collapse(IndexEntry[] entries, CacheTree tree, Cone cone)
    {
        List<IndexEntry> stored = [];
        var storedTree = Collapse(entries, tree, default, cone, stored);
        return ([.. stored], storedTree);
    }

    private static CacheTree Collapse(
        ReadOnlySpan<IndexEntry> entries, CacheTree tree, GitPath folder, Cone cone, List<IndexEntry> stored)
    {
        if (tree.IsValid && !cone.Reaches(folder) && AreAllAbsent(entries))
        {
            stored.Add(Absent(folder.Child([]), EntryMode.Tree, tree.Id));
            return new CacheTree(tree.Name, 1, tree.Id, []);
        }

        int first = stored.Count;
        List<CacheTree> children = [];
        while (!entries.IsEmpty)
        {
            var next = entries[0].Path.StepFrom(folder);
            bool isFile = next.Length == entries[0].Path.Length;
            int count = isFile ? 1 : GitIndex.CountInside(entries, next);
            if (!isFile && tree.Child(next.Name) is { } child)
            {
                children.Add(Collapse(entries[..count], child, next, cone, stored));
            }
            else
            {
                stored.AddRange(entries[..count]);
            }

            entries = entries[count..];
        }

        children.Sort(static (left, right) => CacheTree.CompareNames(left.Name.Span, right.Name.Span));
        return new CacheTree(tree.Name, stored.Count - first, tree.Id, [.. children]);
    }

    /// <summary>As in git, a submodule keeps its entry.</summary>
    private static bool AreAllAbsent(ReadOnlySpan<IndexEntry> entries)
    {
        foreach (ref readonly var entry in entries)
        {
            if (!entry.IsSkipped || entry.Mode == EntryMode.Submodule)
            {
                return false;
            }
        }

        return true;
    }

    private static IndexEntry Absent(GitPath path, EntryMode mode, ObjectId id) =>
        new() { Path = path, Mode = mode, Id = id, Marks = EntryMarks.SkipWorktree };
}
