using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Index;

/// <summary>The index as it was read: always whole, with a split index merged and sparse folders expanded.</summary>
internal sealed record GitIndex
{
    /// <summary>Sorted by path, then by stage.</summary>
    public IndexEntry[] Entries { get; init; } = [];

    /// <summary>Copies of the entries whose stage is not 0.</summary>
    public IndexEntry[] Unmerged { get; init; } = [];

    /// <summary>2 to 4, or 0 when there is no index file.</summary>
    public int Version { get; init; }

    /// <summary>The file's mtime. The stat data of an entry that is not older proves nothing.</summary>
    public Timestamp Written { get; init; }

    /// <summary>The file's last bytes: all zeros under <c>index.skipHash</c>.</summary>
    public ObjectId Checksum { get; init; }

    /// <summary>The cache tree as it was stored, with the check that it fits the entries still to be made.</summary>
    public Lazy<CacheTree?>? StoredTree { private get; init; }

    /// <summary>Whether the stored cache tree does not fit the entries, as after git has dropped one.</summary>
    public Func<bool> IsMiscounted { get; init; } = () => false;

    /// <summary>A search never asks for it, and a checkout only while its files are being written.</summary>
    public CacheTree? Tree => StoredTree?.Value;

    /// <summary>The conflicts that were resolved since the last switch or reset, sorted by path.</summary>
    public ResolvedConflict[] Resolved { get; init; } = [];

    public StatusCaches? Caches { get; init; }

    public bool Exists => Version != 0;

    public bool HasUnmerged => Unmerged.Length > 0;

    /// <summary>The position of the path's first stage, or the complement of where it would go.</summary>
    public static int Find(ReadOnlySpan<IndexEntry> entries, GitPath path)
    {
        int low = 0;
        for (int high = entries.Length; low < high;)
        {
            int middle = (low + high) >>> 1;
            if (entries[middle].Path.CompareTo(path) < 0)
            {
                low = middle + 1;
            }
            else
            {
                high = middle;
            }
        }

        return low < entries.Length && entries[low].Path == path ? low : ~low;
    }

    /// <summary>
    /// How many entries at the start of <paramref name="entries"/> lie below <paramref name="folder"/>.
    /// </summary>
    public static int CountInside(ReadOnlySpan<IndexEntry> entries, GitPath folder)
    {
        // Most folders are small, so the bound is looked for nearby first.
        int bound = 8;
        while (bound < entries.Length && entries[bound].Path.IsInside(folder))
        {
            bound *= 4;
        }

        int low = 0;
        for (int high = Math.Min(bound, entries.Length); low < high;)
        {
            int middle = (low + high) >>> 1;
            if (entries[middle].Path.IsInside(folder))
            {
                low = middle + 1;
            }
            else
            {
                high = middle;
            }
        }

        return low;
    }

    /// <inheritdoc cref="Find(ReadOnlySpan{IndexEntry}, GitPath)"/>
    public int Find(GitPath path) => Find(Entries, path);
}
