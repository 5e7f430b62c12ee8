using System.Buffers.Binary;
using System.IO.Compression;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Tests.Objects.Indexing;

/// <summary>A pack as a server sends it, with a true checksum over whatever its entries say.</summary>
internal sealed class SentPack(ObjectFormat format)
{
    public const int OffsetDelta = 6;
    public const int IdDelta = 7;

    public ObjectFormat Format => format;

    public List<Entry> Entries { get; } = [];

    public long? ClaimedCount { get; set; }

    public ObjectId Add(ObjectType type, byte[] content)
    {
        Entries.Add(new Entry((int)type, content));
        return format.Hash(type, content);
    }

    /// <summary>A delta on the last entry.</summary>
    public void AddDelta(byte[] delta) => Entries.Add(new Entry(OffsetDelta, delta) { Base = Entries.Count - 1 });

    public byte[] ToBytes()
    {
        using var pack = new MemoryStream();
        byte[] header = [.. "PACK"u8, 0, 0, 0, 2, 0, 0, 0, 0];
        BinaryPrimitives.WriteUInt32BigEndian(header.AsSpan(8), (uint)(ClaimedCount ?? Entries.Count));
        pack.Write(header);
        List<long> offsets = [];
        foreach (var entry in Entries)
        {
            offsets.Add(pack.Position);
            pack.Write(PackBuilder.Header(entry.Kind, entry.ClaimedLength ?? entry.Data.Length));
            pack.Write(entry.Kind == OffsetDelta ? PackBuilder.Distance(offsets[^1] - offsets[entry.Base]) : []);
            pack.Write(entry.BaseId.Bytes.ToArray());
            pack.Write(PackBuilder.Deflate(entry.Data, entry.Compression));
        }

        return Sealed(pack.ToArray());
    }

    public byte[] Sealed(byte[] body)
    {
        using var hash = format.NewHash();
        hash.AppendData(body);
        return [.. body, .. hash.GetHashAndReset()];
    }

    internal sealed record Entry(int Kind, byte[] Data)
    {
        public int Base { get; init; }

        public ObjectId BaseId { get; init; }

        public long? ClaimedLength { get; init; }

        public ZLibCompressionOptions? Compression { get; init; }
    }
}
