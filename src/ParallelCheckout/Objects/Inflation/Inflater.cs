using System.Buffers.Binary;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using static ParallelCheckout.Objects.Inflation.HuffmanTable;

namespace ParallelCheckout.Objects.Inflation;

/// <summary>
/// The fast path beside System.IO.Compression: inflates a zlib stream (RFC 1950, 1951) of known length from
/// one buffer into another, with no window to copy and no state to set up. It gives up on anything unusual
/// or damaged, and the caller then asks <see cref="ObjectStream"/>, whose verdict counts. One a thread.
/// </summary>
internal sealed unsafe class Inflater : IDisposable
{
    /// <summary>
    /// Room needed after the output: two literals and a whole match are stored before the bound is looked at.
    /// </summary>
    public const int Slack = 320;

    /// <summary>Input needed after the bits in use: up to two 8-byte loads follow each look at the bound.</summary>
    private const int InputSlack = 16;
    private const int LiteralWidth = 11;
    private const int DistanceWidth = 8;
    private const int LengthCodeWidth = 7;
    private const int LiteralSymbols = 288;
    private const int DistanceSymbols = 32;
    private const int DistanceTable = (1 << LiteralWidth) + ((LiteralSymbols / 2) << (LongestCode - LiteralWidth));

    private static readonly uint[] Meanings = BuildMeanings();

    private readonly uint* tables = (uint*)NativeMemory.Alloc(
        (nuint)(DistanceTable + Capacity(DistanceWidth, DistanceSymbols)), sizeof(uint));
    private readonly byte[] lengths = new byte[LiteralSymbols + DistanceSymbols + 138];
    private byte* input;
    private byte* inputLimit;
    private byte* output;
    private ulong bits;
    private uint bitCount;

    /// <summary>The length of the stream that was last inflated, while compressed.</summary>
    public int Consumed { get; private set; }

    private static ReadOnlySpan<byte> LengthCodeOrder =>
        [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

    /// <summary>
    /// True when <paramref name="source"/> starts with a sound stream of exactly <paramref name="length"/> bytes.
    /// </summary>
    public bool TryInflate(ReadOnlySpan<byte> source, Span<byte> destination, int length)
    {
        ArgumentOutOfRangeException.ThrowIfLessThan(destination.Length - Slack, length);
        const int deflateWithFullWindow = 0x78, presetDictionary = 0x20;
        if (!BitConverter.IsLittleEndian || source.Length < 2 + InputSlack || source[0] != deflateWithFullWindow
            || (source[1] & presetDictionary) != 0 || BinaryPrimitives.ReadUInt16BigEndian(source) % 31 != 0)
        {
            return false;
        }

        fixed (byte* from = source, start = destination)
        {
            input = from + 2;
            inputLimit = from + source.Length - InputSlack;
            output = start;
            (bits, bitCount) = (0, 0);
            for (bool last = false; !last;)
            {
                if (!Refill())
                {
                    return false;
                }

                last = Take(1) == 1;
                bool sound = Take(2) switch
                {
                    0 => CopyStored(start + length),
                    1 => UseFixedCodes() && Decode(start, start + length),
                    2 => ReadCodes() && Decode(start, start + length),
                    _ => false,
                };
                if (!sound)
                {
                    return false;
                }
            }

            AlignToByte();
            Consumed = (int)(input - from) + sizeof(uint);
            return output == start + length && input <= inputLimit
                && BinaryPrimitives.ReadUInt32BigEndian(
                    new ReadOnlySpan<byte>(input, 4)) == Adler32.Of(destination[..length]);
        }
    }

    public void Dispose() => NativeMemory.Free(tables);

    /// <summary>What each symbol stands for: literals and lengths, then distances.</summary>
    private static uint[] BuildMeanings()
    {
        uint[] meanings = new uint[LiteralSymbols + DistanceSymbols];
        meanings.AsSpan().Fill(Invalid);
        for (int literal = 0; literal < 256; literal++)
        {
            meanings[literal] = Meaning(literal, flags: Literal);
        }

        meanings[256] = EndOfBlock;
        for (int n = 0, length = 3; n < 28; length += 1 << Math.Max((n / 4) - 1, 0), n++)
        {
            meanings[257 + n] = Meaning(length, Math.Max((n / 4) - 1, 0));
        }

        meanings[285] = Meaning(258);
        for (int n = 0, distance = 1; n < 30; distance += 1 << Math.Max((n / 2) - 1, 0), n++)
        {
            meanings[LiteralSymbols + n] = Meaning(distance, Math.Max((n / 2) - 1, 0));
        }

        return meanings;
    }

    /// <summary>The entry's value plus the extra bits that follow its code.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static nuint ValueOf(uint entry, ulong bits) =>
        (entry >> 16) + (nuint)((bits & ~(ulong.MaxValue << (int)entry)) >> (int)(entry >> 8 & 15));

    private bool Refill()
    {
        if (input > inputLimit)
        {
            return false;
        }

        bits |= Unsafe.ReadUnaligned<ulong>(input) << (int)bitCount;
        input += (63 - bitCount) >> 3;
        bitCount |= 56;
        return true;
    }

    private int Take(int count)
    {
        int value = (int)bits & ((1 << count) - 1);
        bits >>= count;
        bitCount -= (uint)count;
        return value;
    }

    private void AlignToByte()
    {
        input -= bitCount >> 3;
        (bits, bitCount) = (0, 0);
    }

    private bool CopyStored(byte* end)
    {
        AlignToByte();
        if (input > inputLimit)
        {
            return false;
        }

        uint header = Unsafe.ReadUnaligned<uint>(input);
        int length = (ushort)header;
        input += sizeof(uint);
        if (length != (ushort)~(header >> 16) || length > end - output || length > inputLimit - input)
        {
            return false;
        }

        Buffer.MemoryCopy(input, output, length, length);
        input += length;
        output += length;
        return true;
    }

    private bool UseFixedCodes()
    {
        lengths.AsSpan(0, LiteralSymbols).Fill(8);
        lengths.AsSpan(144..256).Fill(9);
        lengths.AsSpan(256..280).Fill(7);
        lengths.AsSpan(LiteralSymbols, DistanceSymbols).Fill(5);
        return BuildTables(LiteralSymbols, DistanceSymbols);
    }

    private bool ReadCodes()
    {
        int literals = Take(5) + 257, distances = Take(5) + 1, given = Take(4) + 4;
        lengths.AsSpan(0, LengthCodeOrder.Length).Clear();
        for (int i = 0; i < given; i++)
        {
            if (bitCount < 3 && !Refill())
            {
                return false;
            }

            lengths[LengthCodeOrder[i]] = (byte)Take(3);
        }

        // The first literals double as the plain symbols 0 to 18 of this code.
        if (literals > 286
            || distances > 30
            || !Build(tables, LengthCodeWidth, lengths.AsSpan(0, LengthCodeOrder.Length), Meanings))
        {
            return false;
        }

        int count = 0;
        while (count < literals + distances)
        {
            if (bitCount < 2 * LengthCodeWidth && !Refill())
            {
                return false;
            }

            uint entry = tables[bits & ((1 << LengthCodeWidth) - 1)];
            Take((byte)entry);
            byte symbol = (byte)(entry >> 16);
            if (symbol < 16)
            {
                lengths[count++] = symbol;
                continue;
            }

            if (symbol == 16 && count == 0)
            {
                return false;
            }

            int repeat = symbol == 16 ? 3 + Take(2) : symbol == 17 ? 3 + Take(3) : 11 + Take(7);
            lengths.AsSpan(count, repeat).Fill(symbol == 16 ? lengths[count - 1] : (byte)0);
            count += repeat;
        }

        return count == literals + distances && BuildTables(literals, distances);
    }

    private bool BuildTables(int literals, int distances) =>
        Build(tables, LiteralWidth, lengths.AsSpan(0, literals), Meanings)
        && Build(
            tables + DistanceTable,
            DistanceWidth,
            lengths.AsSpan(literals, distances),
            Meanings.AsSpan(LiteralSymbols));

    /// <summary>
    /// One block. The state is copied to locals to stay in registers. Whole entries are subtracted from the bit
    /// count and used as shift counts, since only their low six bits matter to either.
    /// </summary>
    private bool Decode(byte* start, byte* end)
    {
        const ulong literalMask = (1 << LiteralWidth) - 1;
        if (!Refill())
        {
            return false;
        }

        uint* table = tables;
        byte* from = input, to = output;
        ulong window = bits;
        uint count = bitCount, entry = table[window & literalMask];
        while (from <= inputLimit && to <= end)
        {
            // At least 56 bits are in hand here, and a length with its distance takes at most 48.
            if ((entry & (Literal | Continued | EndOfBlock | Invalid)) != 0)
            {
                if ((entry & Continued) != 0)
                {
                    entry =
                        table[(entry >> 16) + ((window >> LiteralWidth) & ((1 << (LongestCode - LiteralWidth)) - 1))];
                    continue;
                }

                window >>= (int)entry;
                count -= entry;
                if ((entry & Literal) == 0)
                {
                    input = from;
                    output = to;
                    (bits, bitCount) = (window, count & 63);
                    return (entry & EndOfBlock) != 0;
                }

                *to++ = (byte)(entry >> 16);
                entry = table[window & literalMask];
                if ((entry & Literal) != 0)
                {
                    window >>= (int)entry;
                    count -= entry;
                    *to++ = (byte)(entry >> 16);
                    entry = table[window & literalMask];
                }

                window |= Unsafe.ReadUnaligned<ulong>(from) << (int)count;
                from += (~count >> 3) & 7;
                count |= 56;
                continue;
            }

            nuint length = ValueOf(entry, window);
            window >>= (int)entry;
            count -= entry;
            entry = table[DistanceTable + (window & ((1 << DistanceWidth) - 1))];
            if ((entry & (Continued | Invalid)) != 0)
            {
                entry = (entry & Continued) == 0
                    ? entry
                    : table[DistanceTable
                        + (entry >> 16)
                        + ((window >> DistanceWidth) & ((1 << (LongestCode - DistanceWidth)) - 1))];
                if ((entry & Invalid) != 0)
                {
                    return false;
                }
            }

            nuint distance = ValueOf(entry, window);
            window >>= (int)entry;
            count -= entry;

            // A refill loads all 64 bits, so 16 are left: the next look-up need not wait for this refill or the copy.
            entry = table[window & literalMask];
            window |= Unsafe.ReadUnaligned<ulong>(from) << (int)count;
            from += (~count >> 3) & 7;
            count |= 56;
            if (distance > (nuint)(to - start))
            {
                return false;
            }

            CopyMatch(to, distance, to + length);
            to += length;
        }

        return false;
    }

    /// <summary>
    /// Copies in wide steps that may run past <paramref name="end"/>; later output overwrites the excess.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void CopyMatch(byte* to, nuint distance, byte* end)
    {
        byte* from = to - distance;
        if (distance >= 16)
        {
            do
            {
                Vector128.Load(from).Store(to);
                Vector128.Load(from + 16).Store(to + 16);
                from += 32;
                to += 32;
            }
            while (to < end);
        }
        else if (distance == 1)
        {
            var run = Vector128.Create(*from);
            do
            {
                run.Store(to);
                run.Store(to + 16);
                to += 32;
            }
            while (to < end);
        }
        else
        {
            // The pattern is stored once a period; each store repairs the tail of the one before.
            var pattern = Vector128.Load(from);
            do
            {
                pattern.Store(to);
                to += distance;
            }
            while (to < end);
        }
    }
}
