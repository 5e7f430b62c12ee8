using ParallelCheckout.Objects;

namespace ParallelCheckout.Index;

/// <summary>
/// Reads an index in any of the forms that git leaves. It needs no config, so it can run while the repository opens.
/// </summary>
internal static class IndexReader
{
    /// <param name="indexFile">The file to read; one that does not exist is an empty index.</param>
    /// <param name="format">The repository's hash function.</param>
    /// <param name="objects">Called only for a sparse index.</param>
    /// <param name="gitDirectory">
    /// Where the shared part of a split index lies, if not beside <paramref name="indexFile"/>.
    /// </param>
    public static GitIndex Read(
        string indexFile, ObjectFormat format, Func<ObjectStore> objects, string? gitDirectory = null)
    {
        if (IndexFile.Read(indexFile, format) is not { } file)
        {
            return new GitIndex();
        }

        var entries = file.Split is null
            ? file.Entries
            : SplitIndex.Merge(indexFile, file, gitDirectory ?? Path.GetDirectoryName(indexFile)!, format);
        var whole = file.IsSparse ? SparseIndex.Expand(entries, objects()) : entries;
        var unmerged = CheckEntries(indexFile, whole);

        // The cache tree of a sparse index counts a folder as one entry.
        var tree = whole == entries && (unmerged.Length == 0 || file.Tree is { IsValid: false }) ? file.Tree : null;
        var stored = file.Tree;
        return new GitIndex
        {
            Entries = whole,
            Unmerged = unmerged,
            Version = file.Version,
            Written = file.Written,
            Checksum = file.Checksum,
            StoredTree = new(() => tree is not null && tree.CountsMatch(whole) ? tree : null),
            IsMiscounted = () => stored?.CountsMatch(entries) == false,
            Resolved = file.Resolved,
            Caches = file is { Untracked: null, Monitor: null }
                ? null
                : new StatusCaches(file.Untracked, file.Monitor, whole, entries),
        };
    }

    /// <summary>Checks what every look-up relies on, and returns the unmerged entries.</summary>
    private static IndexEntry[] CheckEntries(string indexFile, IndexEntry[] entries)
    {
        int unmergedCount = 0;
        for (int i = 0; i < entries.Length; i++)
        {
            ref readonly var entry = ref entries[i];
            if (entry.Path.IsRoot || entry.Mode == EntryMode.Tree)
            {
                throw IndexFile.Damaged(indexFile, $"the entry '{entry.Path}' is not a file");
            }

            int order = i == 0 ? -1 : entries[i - 1].Path.CompareTo(entry.Path);
            if (order > 0 || (order == 0 && (entries[i - 1].Stage == 0 || entries[i - 1].Stage >= entry.Stage)))
            {
                throw IndexFile.Damaged(indexFile, $"the entry '{entry.Path}' is repeated or out of order");
            }

            unmergedCount += entry.Stage == 0 ? 0 : 1;
        }

        return unmergedCount == 0 ? [] : Array.FindAll(entries, entry => entry.Stage != 0);
    }
}
