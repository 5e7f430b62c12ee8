using System.Buffers.Text;

namespace ParallelCheckout.Objects;

/// <summary>An object in a file of its own: zlib around "type length", a NUL and the content.</summary>
internal readonly record struct LooseObject(ObjectType Type, long Length, Stream Content) : IDisposable
{
    private const int LongestHeader = 32;

    public static string PathOf(string objectsDirectory, in ObjectId id) =>
        Path.Join(objectsDirectory, id.ToString().Insert(2, Path.DirectorySeparatorChar.ToString()));

    public static LooseObject Open(string path)
    {
        var inflated = ObjectStream.Unzip(new FileStream(
            path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete, bufferSize: 0));
        try
        {
            var (type, length) = ReadHeader(inflated);
            return new(type, length, new ObjectStream(inflated, length, error => Damage.In($"'{path}'", error)));
        }
        catch (Exception error) when (ObjectStream.IsDamage(error))
        {
            inflated.Dispose();
            throw Damage.In($"'{path}'", error);
        }
    }

    public void Dispose() => Content.Dispose();

    private static (ObjectType Type, long Length) ReadHeader(Stream inflated)
    {
        Span<byte> header = stackalloc byte[LongestHeader];
        int used = 0;
        while (used < LongestHeader && inflated.Read(header.Slice(used, 1)) == 1 && header[used] != 0)
        {
            used++;
        }

        header = header[..used];
        int space = header.IndexOf((byte)' ');
        var digits = header[(space + 1)..];
        return ObjectTypes.Named(header[..Math.Max(space, 0)]) is { } type
            && Utf8Parser.TryParse(digits, out long length, out int parsed)
            && parsed == digits.Length
            && length >= 0
            ? (type, length)
            : throw new InvalidDataException("its header is not a type and a size");
    }
}
