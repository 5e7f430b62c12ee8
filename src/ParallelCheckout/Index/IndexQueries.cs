namespace ParallelCheckout.Index;

/// <summary>Questions about sorted entries, of an index that was read or of one that is planned.</summary>
internal static class IndexQueries
{
    /// <summary>The path's first entry; one with no mode and no marks if it has none.</summary>
    public static IndexEntry At(this IndexEntry[] entries, GitPath path) =>
        GitIndex.Find(entries, path) is >= 0 and int at ? entries[at] : default;

    public static bool IsSkipped(this IndexEntry[] entries, GitPath path) => entries.At(path).IsSkipped;

    /// <summary>Whether any entry below the folder is meant to be on disk.</summary>
    public static bool HasFilesInside(this IndexEntry[] entries, GitPath folder)
    {
        int at = ~GitIndex.Find(entries, folder.Child([]));
        for (; at < entries.Length && entries[at].Path.IsInside(folder); at++)
        {
            if (!entries[at].IsSkipped)
            {
                return true;
            }
        }

        return false;
    }

    /// <summary>The entries that share the path of the one at <paramref name="first"/>; none for -1.</summary>
    public static ReadOnlySpan<IndexEntry> StagesAt(this IndexEntry[] entries, int first)
    {
        if (first < 0)
        {
            return [];
        }

        int end = first + 1;
        while (entries[first].Stage != 0 && end < entries.Length && entries[end].Path == entries[first].Path)
        {
            end++;
        }

        return entries.AsSpan(first..end);
    }
}
