using System.Buffers.Binary;

namespace ParallelCheckout.Objects;

/// <summary>
/// Finds an object's offset in a pack. Thread-safe. Versions 1 and 2 of https://git-scm.com/docs/gitformat-pack.
/// </summary>
internal sealed class PackIndex
{
    private const int HeaderLength = 8;
    private const int FanOutLength = 256 * sizeof(uint);
    private const uint LargeOffsetFlag = 0x80000000;

    private readonly uint[] fanOut = new uint[257];
    private readonly int idLength;
    private readonly Column ids;
    private readonly Column offsets;
    private readonly Column? largeOffsets;

    public PackIndex(PackBytes file, ObjectFormat format)
    {
        File = file;
        idLength = format.IdLength;
        var head = file.Peek(0, stackalloc byte[HeaderLength + FanOutLength]);
        Require(head.Length == HeaderLength + FanOutLength, "it is cut off");
        bool hasHeader = head.StartsWith((ReadOnlySpan<byte>)[0xFF, (byte)'t', (byte)'O', (byte)'c']);
        Require(!hasHeader || BinaryPrimitives.ReadUInt32BigEndian(head[4..]) == 2, "its version is unknown");
        int start = hasHeader ? HeaderLength : 0;
        for (int i = 0; i < 256; i++)
        {
            fanOut[i + 1] = BinaryPrimitives.ReadUInt32BigEndian(head[(start + (i * sizeof(uint)))..]);
            Require(fanOut[i + 1] >= fanOut[i], "its fan-out table is out of order");
        }

        start += FanOutLength;
        if (hasHeader)
        {
            ids = new Column(start, idLength);
            offsets = new Column(ids.At(Count) + (Count * sizeof(uint)), sizeof(uint));
            largeOffsets = new Column(offsets.At(Count), sizeof(ulong));
        }
        else
        {
            offsets = new Column(start, sizeof(uint) + idLength);
            ids = offsets with { Start = start + sizeof(uint) };
        }

        Require(offsets.At(Count) + (2 * idLength) <= file.Length, "it is cut off");
    }

    public PackBytes File { get; }

    public long Count => fanOut[256];

    /// <summary>The offset of the object, or -1.</summary>
    public long Find(in ObjectId id) => Search(id) is >= 0 and var position ? OffsetAt(position) : -1;

    /// <summary>The ids just before and after this one, which need not be in the pack.</summary>
    public List<ObjectId> Neighbours(ObjectId id)
    {
        long found = Search(id);
        long[] positions = found >= 0 ? [found - 1, found + 1] : [~found - 1, ~found];
        return [.. positions.Where(position => position >= 0 && position < Count).Select(IdAt)];
    }

    private ObjectId IdAt(long position) => new(File.Peek(ids.At(position), stackalloc byte[idLength]));

    /// <summary>The position of the id, or the complement of the one that it would have.</summary>
    private long Search(in ObjectId id)
    {
        Span<byte> scratch = stackalloc byte[idLength];
        var wanted = id.Bytes;
        long low = fanOut[wanted[0]], high = fanOut[wanted[0] + 1];
        while (low < high)
        {
            long middle = (low + high) / 2;
            int order = File.Peek(ids.At(middle), scratch).SequenceCompareTo(wanted);
            if (order == 0)
            {
                return middle;
            }

            (low, high) = order < 0 ? (middle + 1, high) : (low, middle);
        }

        return ~low;
    }

    private long OffsetAt(long position)
    {
        Span<byte> scratch = stackalloc byte[sizeof(long)];
        uint small = BinaryPrimitives.ReadUInt32BigEndian(File.Peek(offsets.At(position), scratch));
        if (small < LargeOffsetFlag || largeOffsets is not { } table)
        {
            return small;
        }

        long at = table.At(small - LargeOffsetFlag);
        Require(at + sizeof(long) + (2 * idLength) <= File.Length, "a 64-bit offset is missing");
        long large = BinaryPrimitives.ReadInt64BigEndian(File.Peek(at, scratch));
        Require(large >= 0, "an offset is out of range");
        return large;
    }

    private void Require(bool condition, string fault)
    {
        if (!condition)
        {
            throw Damage.In($"'{File.Path}'", fault);
        }
    }

    private readonly record struct Column(long Start, int Stride)
    {
        public long At(long row) => Start + (row * Stride);
    }
}
