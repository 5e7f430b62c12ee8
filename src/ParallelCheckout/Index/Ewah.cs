using System.Collections;
using System.Runtime.InteropServices;
using static System.Buffers.Binary.BinaryPrimitives;

namespace ParallelCheckout.Index;

/// <summary>
/// Git's compressed bitmap (https://git-scm.com/docs/bitmap-format): each marker word gives a run of equal words
/// and the number of literal words after it.
/// </summary>
internal static class Ewah
{
    private const int WordBits = 64;
    private const int LiteralCountShift = 33;

    /// <summary>False when the data is cut off, or sets a bit at or past <paramref name="size"/>.</summary>
    public static bool TryRead(ref ExtensionParser parser, int size, out BitArray bits)
    {
        bits = new BitArray(size);
        if (!parser.TryWord(out _)
            || !parser.TryWord(out uint wordCount)
            || !parser.TryBytes((long)wordCount * sizeof(ulong), out var words)
            || !parser.TryWord(out _))
        {
            return false;
        }

        for (long position = 0; !words.IsEmpty;)
        {
            ulong marker = Take(ref words);
            long runEnd = position + ((long)(uint)(marker >> 1) * WordBits);
            long literals = (long)(marker >> LiteralCountShift);
            bool isRunOfOnes = (marker & 1) != 0;
            if ((isRunOfOnes && runEnd > size) || literals > words.Length / sizeof(ulong))
            {
                return false;
            }

            for (; isRunOfOnes && position < runEnd; position++)
            {
                bits[(int)position] = true;
            }

            for (position = Math.Min(runEnd, size); literals > 0; literals--, position += WordBits)
            {
                if (!TrySet(bits, position, Take(ref words)))
                {
                    return false;
                }
            }
        }

        return true;
    }

    public static void Write(Stream destination, BitArray bits)
    {
        var (words, bitCount) = Pack(bits);
        List<ulong> stored = [];
        int lastMarker = 0;
        for (int at = 0; at < words.Length || stored.Count == 0;)
        {
            ulong fill = at < words.Length && words[at] == ulong.MaxValue ? ulong.MaxValue : 0;
            int run = CountUntil(words.AsSpan(at).IndexOfAnyExcept(fill), words.Length - at);
            at += run;
            int literals = CountUntil(words.AsSpan(at).IndexOfAny(0UL, ulong.MaxValue), words.Length - at);
            lastMarker = stored.Count;
            stored.Add((fill & 1) | ((ulong)run << 1) | ((ulong)literals << LiteralCountShift));
            stored.AddRange(words.AsSpan(at, literals));
            at += literals;
        }

        destination.WriteWord(bitCount);
        destination.WriteWord(stored.Count);
        foreach (ulong word in stored)
        {
            destination.WriteWord((int)(word >> 32));
            destination.WriteWord((int)word);
        }

        destination.WriteWord(lastMarker);
    }

    private static int CountUntil(int found, int all) => found < 0 ? all : found;

    /// <summary>As in git, a bitmap ends with its last set bit.</summary>
    private static (ulong[] Words, int BitCount) Pack(BitArray bits)
    {
        ulong[] words = new ulong[(bits.Length + WordBits - 1) / WordBits];
        CollectionsMarshal.AsBytes(bits).CopyTo(MemoryMarshal.AsBytes(words.AsSpan()));
        int count = words.AsSpan().LastIndexOfAnyExcept(0UL) + 1;
        return (words[..count], count == 0 ? 0 : (count * WordBits) - (int)ulong.LeadingZeroCount(words[count - 1]));
    }

    private static bool TrySet(BitArray bits, long first, ulong word)
    {
        for (; word != 0; word &= word - 1)
        {
            long position = first + (long)ulong.TrailingZeroCount(word);
            if (position >= bits.Length)
            {
                return false;
            }

            bits[(int)position] = true;
        }

        return true;
    }

    private static ulong Take(ref ReadOnlySpan<byte> words)
    {
        ulong word = ReadUInt64BigEndian(words);
        words = words[sizeof(ulong)..];
        return word;
    }
}
