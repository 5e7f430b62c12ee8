using System.Buffers.Binary;

namespace ParallelCheckout.Objects.Indexing;

/// <summary>
/// Writes a pack's index (version 2) and reverse index (version 1), byte for byte as git does.
/// The formats are in https://git-scm.com/docs/gitformat-pack.
/// </summary>
internal sealed class IndexFiles(ObjectTable table, ObjectFormat format, ObjectId packChecksum)
{
    private const uint LargeOffsetFlag = 0x80000000;

    private readonly int[] byId = SortById(table);

    public void WriteIndex(Stream file)
    {
        using var output = new HashedOutput(file, format);
        output.Write([0xFF, (byte)'t', (byte)'O', (byte)'c']);
        output.Write(2);
        for (int first = 0, count = 0; first <= byte.MaxValue; first++)
        {
            while (count < byId.Length && table[byId[count]].Id.Bytes[0] == first)
            {
                count++;
            }

            output.Write((uint)count);
        }

        Array.ForEach(byId, number => output.Write(table[number].Id.Bytes));
        Array.ForEach(byId, number => output.Write(table[number].Crc));
        List<long> large = [];
        foreach (int number in byId)
        {
            long offset = table[number].Offset;
            if (offset < LargeOffsetFlag)
            {
                output.Write((uint)offset);
                continue;
            }

            output.Write(LargeOffsetFlag | (uint)large.Count);
            large.Add(offset);
        }

        foreach (long offset in large)
        {
            output.Write((uint)(offset >> 32));
            output.Write((uint)offset);
        }

        output.Write(packChecksum.Bytes);
        output.End();
    }

    public void WriteReverseIndex(Stream file)
    {
        uint[] places = new uint[byId.Length];
        for (uint place = 0; place < byId.Length; place++)
        {
            places[byId[place]] = place;
        }

        using var output = new HashedOutput(file, format);
        output.Write("RIDX"u8);
        output.Write(1);
        output.Write(format == ObjectFormat.Sha1 ? 1u : 2u);
        Array.ForEach(places, output.Write);
        output.Write(packChecksum.Bytes);
        output.End();
    }

    /// <summary>Sorts plain numbers first, which leaves few ids to compare. Copies keep the pack's order.</summary>
    private static int[] SortById(ObjectTable table)
    {
        ulong[] keys = new ulong[table.Count];
        for (int number = 0; number < keys.Length; number++)
        {
            keys[number] = ((ulong)BinaryPrimitives.ReadUInt32BigEndian(table[number].Id.Bytes) << 32) | (uint)number;
        }

        Array.Sort(keys);
        int[] numbers = Array.ConvertAll(keys, key => (int)(uint)key);
        for (int start = 0, end = 0; start < keys.Length; start = end)
        {
            while (end < keys.Length && keys[end] >> 32 == keys[start] >> 32)
            {
                end++;
            }

            if (end - start > 1)
            {
                numbers.AsSpan(start..end).Sort(Compare);
            }
        }

        return numbers;

        int Compare(int x, int y) =>
            table[x].Id.Bytes.SequenceCompareTo(table[y].Id.Bytes) is not 0 and int order ? order : x - y;
    }
}
