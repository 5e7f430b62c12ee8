using System.Buffers.Binary;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects.Inflation;

namespace ParallelCheckout.Objects;

/// <summary>
/// An entry's header. For a delta, <paramref name="Length"/> is that of the delta and <paramref name="Type"/> is unset.
/// </summary>
internal readonly record struct PackEntry(long Offset, long Length, long BaseOffset, byte HeaderLength, ObjectType Type)
{
    public bool IsDelta => BaseOffset != 0;

    public long DataOffset => Offset + HeaderLength;
}

/// <summary>One pack with its index. Thread-safe. The format is https://git-scm.com/docs/gitformat-pack.</summary>
internal sealed class Pack : IDisposable
{
    public const int HeaderLength = 12;

    /// <summary>No deflate stream expands by more, which exposes a false size before memory is spent on it.</summary>
    public const int BestCompression = 1032;

    private const int LargestCopy = 64 * 1024;

    private readonly int idLength;

    public Pack(string indexPath, ObjectFormat format, StorageKind storage)
    {
        (idLength, Storage) = (format.IdLength, storage);
        var indexFile = new PackBytes(indexPath, storage);
        try
        {
            Index = new PackIndex(indexFile, format);
            Data = new PackBytes(Path.ChangeExtension(indexPath, ".pack"), storage);
            CheckBelongsToIndex();
        }
        catch
        {
            indexFile.Dispose();
            Data?.Dispose();
            throw;
        }
    }

    public StorageKind Storage { get; }

    public PackIndex Index { get; }

    public PackBytes Data { get; }

    public static bool IsHeader(ReadOnlySpan<byte> bytes) =>
        bytes.StartsWith("PACK"u8) && BinaryPrimitives.ReadUInt32BigEndian(bytes[4..]) is 2 or 3;

    public string Describe(long offset) => $"the object at offset {offset} of '{Data.Path}'";

    public PackEntry EntryAt(long offset)
    {
        // The trailer guarantees that a header which starts in bounds has bytes to read.
        if (offset < HeaderLength || offset >= Data.Length - idLength)
        {
            throw Damage.In(Describe(offset), "it lies outside the pack");
        }

        try
        {
            var header = EntryHeader.Parse(Data.Peek(offset, stackalloc byte[EntryHeader.Longest]), idLength);
            if (header.Length / BestCompression > Data.Length - offset)
            {
                throw EntryHeader.FalseSize();
            }

            long baseOffset = header.IsDelta ? BaseOf(offset, header) : 0;
            return new PackEntry(offset, header.Length, baseOffset, (byte)header.Size, header.Type);
        }
        catch (InvalidDataException error)
        {
            throw Damage.In(Describe(offset), error);
        }
    }

    /// <summary>The entry at <paramref name="offset"/>, then each base in turn; the last is a whole object.</summary>
    public List<PackEntry> ChainFrom(long offset)
    {
        List<PackEntry> chain = [EntryAt(offset)];
        for (long marker = offset; chain[^1].IsDelta;)
        {
            // A marker that moves at each power of two meets any cycle, with no set to keep.
            long next = chain[^1].BaseOffset;
            if (next == marker)
            {
                throw CycleAt(offset);
            }

            marker = int.IsPow2(chain.Count) ? next : marker;
            chain.Add(EntryAt(next));
        }

        return chain;
    }

    public CheckoutException CycleAt(long offset) => Damage.In(Describe(offset), "its deltas form a cycle");

    public Stream Open(in PackEntry entry) =>
        ObjectStream.Inflate(Data.OpenAt(entry.DataOffset), entry.Length, Describe(entry.Offset));

    /// <summary>
    /// Fills the start of <paramref name="buffer"/>, which must be <see cref="Inflater.Slack"/> longer than the entry.
    /// </summary>
    public void Inflate(in PackEntry entry, Span<byte> buffer, Inflater inflater)
    {
        int length = (int)entry.Length;
        var compressed = Data.IsMapped ? Data.Mapped(entry.DataOffset)
            : length <= LargestCopy ? Data.Peek(entry.DataOffset, stackalloc byte[length + 128])
            : [];
        if (inflater.TryInflate(compressed, buffer, length))
        {
            return;
        }

        using var stream = Open(entry);
        ObjectStream.Fill(stream, buffer[..length]);
    }

    public void Dispose()
    {
        Data.Dispose();
        Index.File.Dispose();
    }

    private long BaseOf(long offset, in EntryHeader delta)
    {
        long found = delta.BaseId.IsNone ? offset - delta.BaseDistance : Index.Find(delta.BaseId);
        return found >= HeaderLength ? found : throw EntryHeader.NoBase();
    }

    private void CheckBelongsToIndex()
    {
        var header = Data.Peek(0, stackalloc byte[HeaderLength]);
        bool whole = Data.Length >= HeaderLength + idLength
            && IsHeader(header)
            && Data.Peek(Data.Length - idLength, stackalloc byte[idLength])
                .SequenceEqual(Index.File.Peek(Index.File.Length - (2 * idLength), stackalloc byte[idLength]));
        if (!whole)
        {
            throw Damage.In($"'{Data.Path}'", "it is cut off or does not match its index");
        }
    }
}
