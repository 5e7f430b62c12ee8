using System.Collections;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Index;

/// <summary>
/// Joins a split index: a shared file, less the entries that one bitmap deletes, with those that another replaces,
/// plus the new ones.
/// </summary>
internal static class SplitIndex
{
    public static IndexEntry[] Merge(string indexFile, IndexFile file, string gitDirectory, ObjectFormat format)
    {
        try
        {
            var link = file.Split!.Value;
            if (!link.TryId(out var sharedId))
            {
                throw new InvalidDataException("its link to the shared part is cut off");
            }

            if (sharedId == format.Zero)
            {
                return file.Entries;
            }

            string sharedFile = Path.Combine(gitDirectory, $"sharedindex.{sharedId}");
            var shared = IndexFile.Read(sharedFile, format);
            if (shared is null || shared.Checksum != sharedId)
            {
                throw new InvalidDataException($"its shared part '{sharedFile}' is missing or has changed");
            }

            var deleted = ReadBitmap(ref link, shared.Entries.Length);
            var replaced = ReadBitmap(ref link, shared.Entries.Length);
            return Merge(shared.Entries, file.Entries, deleted, replaced);
        }
        catch (InvalidDataException e)
        {
            throw IndexFile.Damaged(indexFile, e.Message);
        }
    }

    private static IndexEntry[] Merge(IndexEntry[] shared, IndexEntry[] own, BitArray deleted, BitArray replaced)
    {
        // Replacements come first, in the shared file's order and without their paths.
        int next = 0;
        for (int i = 0; i < shared.Length; i++)
        {
            if (replaced[i])
            {
                shared[i] = next < own.Length
                    ? own[next++] with { Path = shared[i].Path }
                    : throw new InvalidDataException("it replaces more entries than it holds");
            }
        }

        var merged = new List<IndexEntry>(shared.Length + own.Length - next);
        for (int i = 0; i < shared.Length; i++)
        {
            int order = 1;
            while (next < own.Length && order != 0 && (order = Compare(own[next], shared[i])) <= 0)
            {
                merged.Add(own[next++]);
            }

            if (!deleted[i] && order != 0)
            {
                merged.Add(shared[i]);
            }
        }

        return [.. merged, .. own.AsSpan(next)];
    }

    private static int Compare(in IndexEntry left, in IndexEntry right) =>
        left.Path.CompareTo(right.Path) is var order and not 0 ? order : left.Stage - right.Stage;

    private static BitArray ReadBitmap(ref ExtensionParser link, int size)
    {
        if (link.Rest.IsEmpty)
        {
            return new BitArray(size);
        }

        return Ewah.TryRead(ref link, size, out var bits)
            ? bits
            : throw new InvalidDataException(
                "its link to the shared part is cut off, or names an entry that is not there");
    }
}
