using System.IO.Compression;

namespace ParallelCheckout.Objects;

/// <summary>
/// An object's inflated content, held to the length its header gave. <see cref="ZLibStream"/> ends
/// truncated input silently, and only checks the checksum when it is read past the last byte.
/// </summary>
/// <param name="blame">Makes the error for damage.</param>
internal sealed class ObjectStream(Stream inflated, long length, Func<Exception, Exception> blame) : ReadOnlyStream
{
    public long Remaining { get; private set; } = length;

    public static ObjectStream Inflate(Stream compressed, long length, string place) =>
        new(Unzip(compressed), length, error => Damage.In(place, error));

    public static Stream Unzip(Stream compressed) =>
        new ZLibStream(new MustNotEnd(compressed), CompressionMode.Decompress);

    /// <summary>Reads a whole object; the extra read makes an empty one prove its end too.</summary>
    public static void Fill(Stream stream, Span<byte> content)
    {
        stream.ReadExactly(content);
        _ = stream.ReadByte();
    }

    /// <summary>
    /// A stream that asks for a preset dictionary fails with an internal type, known only by its name.
    /// </summary>
    public static bool IsDamage(Exception error) =>
        error is InvalidDataException || error.GetType().Name == "ZLibException";

    public override int Read(Span<byte> buffer)
    {
        try
        {
            int wanted = (int)Math.Min(buffer.Length, Remaining);
            int count = wanted == 0 ? 0 : inflated.Read(buffer[..wanted]);
            Remaining -= count;
            if ((count == 0 && wanted > 0) || (Remaining == 0 && inflated.ReadByte() >= 0))
            {
                throw new InvalidDataException("its content is not of the size that its header gives");
            }

            return count;
        }
        catch (Exception error) when (IsDamage(error))
        {
            throw blame(error);
        }
    }

    protected override void Dispose(bool disposing)
    {
        inflated.Dispose();
        base.Dispose(disposing);
    }

    /// <summary>An inflater that asks for input past the end has met a cut-off stream.</summary>
    private sealed class MustNotEnd(Stream source) : ReadOnlyStream
    {
        public override int Read(Span<byte> buffer) =>
            source.Read(buffer) is > 0 and int count ? count : throw new InvalidDataException("it is cut off");

        protected override void Dispose(bool disposing)
        {
            source.Dispose();
            base.Dispose(disposing);
        }
    }
}
