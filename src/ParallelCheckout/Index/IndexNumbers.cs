using static System.Buffers.Binary.BinaryPrimitives;

namespace ParallelCheckout.Index;

/// <summary>Writes numbers as the index stores them.</summary>
internal static class IndexNumbers
{
    private const int LongestVarint = 5;

    /// <summary>Seven bits a byte, highest first, each byte but the last less one; returns the length.</summary>
    public static int PutVarint(Span<byte> data, int number, int continuation = 0)
    {
        int at = number < 0x80 ? 0 : PutVarint(data, (number >> 7) - 1, 0x80);
        data[at] = (byte)((number & 0x7F) | continuation);
        return at + 1;
    }

    public static void WriteVarint(this Stream destination, int number)
    {
        Span<byte> data = stackalloc byte[LongestVarint];
        destination.Write(data[..PutVarint(data, number)]);
    }

    public static void WriteWord(this Stream destination, int number)
    {
        Span<byte> data = stackalloc byte[IndexLayout.Word];
        WriteInt32BigEndian(data, number);
        destination.Write(data);
    }
}
