using System.Numerics;
using ParallelCheckout.Objects.Inflation;

namespace ParallelCheckout.Objects.Indexing;

/// <summary>
/// Reads the entries of a pack that has no index yet, where only inflating an entry shows its end. It waits for
/// bytes that have not come. Throws <see cref="InvalidDataException"/>. One a thread.
/// </summary>
/// <param name="readAhead">The least that one read of the file asks for.</param>
/// <param name="spillFolder">Where blobs go that are too large for memory.</param>
internal sealed class EntryReader(ReceivedPack pack, int idLength, int readAhead, string? spillFolder) : IDisposable
{
    /// <summary>An entry that is longer than this while compressed streams.</summary>
    private const int LargestWindow = 4 << 20;

    /// <summary>A shorter one can be sound, but git could never read it.</summary>
    private const int ShortestDelta = 4;

    /// <summary>A short wait for the whole entry lets the quick inflater have it.</summary>
    private static readonly TimeSpan Patience = TimeSpan.FromMilliseconds(20);

    private readonly Inflater inflater = new();
    private byte[] window = [];
    private long windowStart;
    private int windowLength;

    /// <summary>What a delta's result will weigh. It refuses one that is past the limits.</summary>
    public static long ResultWeight(SharedContent instructions, ObjectType type)
    {
        long length = instructions.Length >= ShortestDelta
            ? Delta.ResultLengthOf(instructions.Span)
            : throw new InvalidDataException("its delta is cut off");
        CheckSize(type, length, BadPack.LargestDeltaResult);
        return SharedContent.WeightOf(length, Spills(type, length));
    }

    /// <summary>Whether the download is well ahead of the offset.</summary>
    public bool HasPlentyAfter(long offset) => pack.Length - offset > readAhead;

    /// <summary>Waits for these bytes, and may return more.</summary>
    public ReadOnlySpan<byte> Bytes(long offset, int least)
    {
        pack.Require(offset + least);
        return Arrived(offset, least);
    }

    /// <summary>Waits for no byte that a sound pack could lack, as a server may keep its end open.</summary>
    public EntryHeader HeaderAt(long offset)
    {
        var bytes = Bytes(offset, 2 * EntryHeader.LongestNumber);
        if (EntryHeader.NamesBaseById(bytes[0]))
        {
            bytes = Bytes(offset, EntryHeader.LongestNumber + idLength);
        }

        return EntryHeader.Parse(bytes, idLength);
    }

    /// <summary>Gives an entry the time to come whole.</summary>
    public void Expect(long offset, in EntryHeader header) => pack.Await(offset + LikelyMost(header), Patience);

    /// <param name="end">Where the next entry starts.</param>
    public SharedContent Inflate(long offset, in EntryHeader header, out long end)
    {
        if (Spills(header.Type, header.Length))
        {
            var input = new EntryStream(this, offset + header.Size);
            using var stream = input.Inflate(header.Length);
            var spilled = SpilledObject.Of(stream, spillFolder);
            end = input.End;
            return new SharedContent(spilled);
        }

        var content = new SharedContent((int)header.Length);
        try
        {
            var compressed = Arrived(offset, LikelyMost(header))[header.Size..];
            if (inflater.TryInflate(compressed, content.WithSlack, (int)header.Length))
            {
                end = offset + header.Size + inflater.Consumed;
                return content;
            }

            var input = new EntryStream(this, offset + header.Size);
            using var stream = input.Inflate(header.Length);
            ObjectStream.Fill(stream, content.Span);
            end = input.End;
            return content;
        }
        catch
        {
            content.Dispose();
            throw;
        }
    }

    /// <summary>The object that a delta makes of its base.</summary>
    public SharedContent Patch(SharedContent source, SharedContent instructions, ObjectType type)
    {
        ResultWeight(instructions, type);
        var delta = new Delta(instructions.Span, source.Length);
        if (source.Spilled is not null || Spills(type, delta.ResultLength))
        {
            delta.Check(instructions.Span);
            using var copy = source.Spilled is null ? SpilledObject.Of(source.Memory, spillFolder) : null;
            return new SharedContent((copy ?? source.Spilled!).Apply(instructions.Memory, spillFolder));
        }

        var result = new SharedContent((int)delta.ResultLength);
        try
        {
            delta.Apply(instructions.Span, source.Span, result.Span);
            return result;
        }
        catch
        {
            result.Dispose();
            throw;
        }
    }

    public void Dispose() => inflater.Dispose();

    private static void CheckSize(ObjectType type, long length, long largestBlob)
    {
        long limit = type == ObjectType.Blob ? largestBlob : ObjectReader.LargestObject;
        if (length > limit)
        {
            throw BadPack.PastLimit($"a {(type == default ? "delta" : type.Word())} with a size", length, limit);
        }
    }

    /// <summary>Refuses a size past the limits, before anything is spent on it.</summary>
    private static bool Spills(ObjectType type, long length)
    {
        CheckSize(type, length, BadPack.LargestBlob);
        return type == ObjectType.Blob && length > BlobLoader.LargestInMemory;
    }

    /// <summary>No usual compressor grows its input by more.</summary>
    private static int LikelyMost(in EntryHeader header) =>
        (int)Math.Min(header.Size + header.Length + (header.Length / 8) + 128, LargestWindow);

    /// <summary>The bytes from the offset on: at least as many as wanted, if those have come.</summary>
    private ReadOnlySpan<byte> Arrived(long offset, int wanted)
    {
        if (offset < windowStart || Math.Min(offset + wanted, pack.Length) > windowStart + windowLength)
        {
            int size = Math.Clamp(2 * wanted, readAhead, LargestWindow);
            if (window.Length < size)
            {
                window = GC.AllocateUninitializedArray<byte>((int)BitOperations.RoundUpToPowerOf2((uint)size));
            }

            windowStart = offset;
            windowLength = pack.Read(offset, window.AsSpan(0, size));
        }

        return window.AsSpan((int)(offset - windowStart)..windowLength);
    }
}
