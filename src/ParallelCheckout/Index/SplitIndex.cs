using System.Collections;
using ParallelCheckout.Objects;
using static System.Buffers.Binary.BinaryPrimitives;

namespace ParallelCheckout.Index;

/// <summary>
/// Joins a split index: a shared file, less the entries that one bitmap deletes, with those that another replaces,
/// plus the new ones.
/// </summary>
internal static class SplitIndex
{
    private const int WordBits = 64;

    public static IndexEntry[] Merge(string indexFile, IndexFile file, string gitDirectory, ObjectFormat format)
    {
        try
        {
            ReadOnlySpan<byte> link = file.Split;
            var sharedId = new ObjectId(Take(ref link, format.IdLength));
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

    /// <summary>
    /// An EWAH bitmap (https://git-scm.com/docs/bitmap-format): each marker word gives a run of equal words
    /// and the number of literal words after it.
    /// </summary>
    private static BitArray ReadBitmap(ref ReadOnlySpan<byte> data, int size)
    {
        var bits = new BitArray(size);
        if (data.IsEmpty)
        {
            return bits;
        }

        long wordCount = ReadUInt32BigEndian(Take(ref data, 2 * sizeof(uint))[sizeof(uint)..]);
        var words = Take(ref data, wordCount * sizeof(ulong));
        Take(ref data, sizeof(uint));
        for (long position = 0; !words.IsEmpty;)
        {
            ulong marker = ReadUInt64BigEndian(Take(ref words, sizeof(ulong)));
            long runEnd = Math.Min(position + ((long)(uint)(marker >> 1) * WordBits), size + 1L);
            for (; (marker & 1) != 0 && position < runEnd; position++)
            {
                Set(bits, position);
            }

            position = runEnd;
            for (ulong literals = marker >> 33; literals > 0; literals--, position += WordBits)
            {
                for (ulong word = ReadUInt64BigEndian(Take(ref words, sizeof(ulong))); word != 0; word &= word - 1)
                {
                    Set(bits, position + (long)ulong.TrailingZeroCount(word));
                }
            }
        }

        return bits;
    }

    private static void Set(BitArray bits, long position) =>
        bits[position < bits.Length
            ? (int)position
            : throw new InvalidDataException("it refers to an entry that its shared part lacks")] = true;

    private static ReadOnlySpan<byte> Take(scoped ref ReadOnlySpan<byte> data, long count)
    {
        var taken = count <= data.Length
            ? data[..(int)count]
            : throw new InvalidDataException("its link to the shared part is cut off");
        data = data[taken.Length..];
        return taken;
    }
}
