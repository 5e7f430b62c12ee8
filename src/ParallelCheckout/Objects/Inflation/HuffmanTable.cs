using System.Runtime.CompilerServices;

namespace ParallelCheckout.Objects.Inflation;

/// <summary>
/// Builds the look-up table of a deflate code (RFC 1951, 3.2.2). An entry holds, from the lowest bit: how many
/// bits to drop in all (8), how many of those are the code and not its extra bits (4), flags (4), a value (16).
/// </summary>
internal static unsafe class HuffmanTable
{
    public const uint Literal = 1 << 12;
    public const uint EndOfBlock = 1 << 13;
    public const uint Invalid = 1 << 14;

    /// <summary>
    /// The code is longer than the table is wide: the value is where a second table starts, indexed by the
    /// rest of 15 bits.
    /// </summary>
    public const uint Continued = 1 << 15;
    public const int LongestCode = 15;

    public static uint Meaning(int value, int extraBits = 0, uint flags = 0) =>
        ((uint)value << 16) | flags | (uint)extraBits;

    /// <summary>Entries needed at worst: each pair of long codes may start a second table.</summary>
    public static int Capacity(int width, int symbols) => (1 << width) + ((symbols / 2) << (LongestCode - width));

    /// <summary>
    /// False unless the lengths make a complete code; the rare legal exceptions are left to the stream inflater.
    /// </summary>
    [SkipLocalsInit]
    public static bool Build(uint* table, int width, ReadOnlySpan<byte> lengths, ReadOnlySpan<uint> meanings)
    {
        Span<int> counts = stackalloc int[LongestCode + 1];
        Span<int> starts = stackalloc int[LongestCode + 1];
        Span<ushort> sorted = stackalloc ushort[lengths.Length];
        counts.Clear();
        foreach (byte length in lengths)
        {
            counts[length]++;
        }

        int space = 0, used = 0;
        for (int length = 1; length <= LongestCode; length++)
        {
            starts[length] = used;
            used += counts[length];
            space += counts[length] << (LongestCode - length);
        }

        if (space != 1 << LongestCode)
        {
            return false;
        }

        starts[0] = used;
        for (int symbol = 0; symbol < lengths.Length; symbol++)
        {
            sorted[starts[lengths[symbol]]++] = (ushort)symbol;
        }

        // Codes arrive lowest bit first, so a table twice as wide is the narrow one twice over.
        int code = 0, next = 0;
        for (int length = 1; length <= width; length++)
        {
            int half = 1 << (length - 1);
            new Span<uint>(table, half).CopyTo(new Span<uint>(table + half, half));
            for (int n = counts[length]; n > 0; n--, code = Successor(code, length))
            {
                table[code] = meanings[sorted[next++]] + (uint)(length * 0x101);
            }
        }

        int secondSize = 1 << (LongestCode - width), second = (1 << width) - secondSize, prefix = -1;
        for (int length = width + 1; length <= LongestCode; length++)
        {
            for (int n = counts[length]; n > 0; n--, code = Successor(code, length))
            {
                if ((code & ((1 << width) - 1)) != prefix)
                {
                    prefix = code & ((1 << width) - 1);
                    second += secondSize;
                    table[prefix] = Meaning(second, flags: Continued);
                }

                uint entry = meanings[sorted[next++]] + (uint)(length * 0x101);
                for (int slot = code >> width; slot < secondSize; slot += 1 << (length - width))
                {
                    table[second + slot] = entry;
                }
            }
        }

        return true;
    }

    /// <summary>Adds one to a code whose bits are reversed.</summary>
    private static int Successor(int code, int length)
    {
        int highestZero = 1 << int.Log2(code ^ ((1 << length) - 1));
        return (code & (highestZero - 1)) | highestZero;
    }
}
