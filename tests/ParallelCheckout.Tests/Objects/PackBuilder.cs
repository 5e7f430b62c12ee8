using System.Buffers.Binary;
using System.IO.Compression;
using System.Security.Cryptography;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Tests.Objects;

/// <summary>Writes packs that git would not: any chain, any offset, any lie in a header.</summary>
internal sealed class PackBuilder
{
    private readonly List<(ObjectId Id, long Offset, byte[] Bytes)> entries = [];
    private long next = 12;

    public static ObjectId IdOf(byte[] content) => ObjectFormat.Sha1.Hash(ObjectType.Blob, content);

    public static byte[] Deflate(byte[] content, ZLibCompressionOptions? options = null)
    {
        using var compressed = new MemoryStream();
        using (var zlib = new ZLibStream(compressed, options ?? new ZLibCompressionOptions()))
        {
            zlib.Write(content);
        }

        // .NET writes nothing at all for no content.
        return content.Length == 0 ? [0x78, 0x9C, 3, 0, 0, 0, 0, 1] : compressed.ToArray();
    }

    /// <summary>
    /// A delta that copies the first <paramref name="kept"/> bytes of its base and appends a short tail.
    /// </summary>
    public static byte[] DeltaOf(int baseLength, int kept, byte[] tail, long? claimedLength = null)
    {
        List<byte> delta = [.. Varint(baseLength), .. Varint(claimedLength ?? kept + tail.Length)];
        for (int at = 0, length; (length = Math.Min(kept - at, 0xFFFFFF)) > 0; at += length)
        {
            delta.AddRange([0xFF, .. BitConverter.GetBytes(at), .. BitConverter.GetBytes(length)[..3]]);
        }

        return [.. delta, (byte)tail.Length, .. tail];
    }

    public static byte[] Varint(long value) =>
        value < 0x80 ? [(byte)value] : [(byte)(value | 0x80), .. Varint(value >> 7)];

    public static byte[] Header(int kind, long length)
    {
        byte first = (byte)((kind << 4) | (int)(length & 15));
        return length < 16 ? [first] : [(byte)(first | 0x80), .. Varint(length >> 4)];
    }

    public static byte[] Distance(long distance)
    {
        List<byte> encoded = [(byte)(distance & 0x7F)];
        while ((distance >>= 7) > 0)
        {
            encoded.Insert(0, (byte)(0x80 | (--distance & 0x7F)));
        }

        return [.. encoded];
    }

    /// <summary>Leaves a hole, which costs no space on most file systems.</summary>
    public void SkipTo(long offset) => next = offset;

    public ObjectId Blob(byte[] content, long? claimedLength = null) =>
        Add(IdOf(content), 3, claimedLength ?? content.Length, [], content);

    public ObjectId IdDelta(ObjectId id, ObjectId source, byte[] delta) =>
        Add(id, 7, delta.Length, source.Bytes.ToArray(), delta);

    public ObjectId OffsetDelta(ObjectId id, ObjectId source, byte[] delta) =>
        Add(id, 6, delta.Length, Distance(next - entries.FindLast(entry => entry.Id == source).Offset), delta);

    /// <summary>
    /// Returns the pack's path. Its trailer is a name, not a real checksum: only git's verifiers look at that.
    /// </summary>
    public string Save(string objectsDirectory)
    {
        var sorted = entries.OrderBy(entry => entry.Id.ToString(), StringComparer.Ordinal).ToList();
        byte[] name = SHA1.HashData([.. sorted.SelectMany(entry => entry.Id.Bytes.ToArray())]);
        string path = Path.Join(
            Directory.CreateDirectory(Path.Join(objectsDirectory, "pack")).FullName,
            $"pack-{Convert.ToHexStringLower(name)}.pack");
        using (var pack = File.Create(path))
        {
            pack.Write([.. "PACK"u8, .. Word(2), .. Word(entries.Count)]);
            foreach (var (_, offset, bytes) in entries)
            {
                pack.Position = offset;
                pack.Write(bytes);
            }

            pack.Write(name);
        }

        var large = sorted.Select(entry => entry.Offset).Where(offset => offset > int.MaxValue).ToList();
        File.WriteAllBytes(Path.ChangeExtension(path, ".idx"), (byte[])
        [
            0xFF, .. "tOc"u8, .. Word(2),
            .. Enumerable.Range(0, 256).SelectMany(first => Word(sorted.Count(entry => entry.Id.Bytes[0] <= first))),
            .. sorted.SelectMany(entry => entry.Id.Bytes.ToArray()),
            .. new byte[4 * sorted.Count],
            .. sorted.SelectMany(
                entry => Word(entry.Offset > int.MaxValue ? 0x80000000L + large.IndexOf(entry.Offset) : entry.Offset)),
            .. large.SelectMany(offset => Word(offset >> 32).Concat(Word(offset))),
            .. name, .. new byte[20],
        ]);
        return path;
    }

    private static byte[] Word(long value) => BitConverter.GetBytes(BinaryPrimitives.ReverseEndianness((uint)value));

    private ObjectId Add(ObjectId id, int kind, long length, byte[] source, byte[] data)
    {
        entries.Add((id, next, [.. Header(kind, length), .. source, .. Deflate(data)]));
        next += entries[^1].Bytes.Length;
        return id;
    }
}
