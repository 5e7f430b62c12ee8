using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using ParallelCheckout.Patterns;
using ParallelCheckout.Search.Syntax;

namespace ParallelCheckout.Search.Matching;

/// <summary>
/// Finds one text in bytes by testing its two rarest bytes a vector at a time. The runtime's own search
/// cannot ignore case in bytes, and tests the first and last, which in source code are often blanks. Immutable.
/// </summary>
internal sealed class Needle : ITextFinder
{
    private readonly byte[] text;
    private readonly GlobOptions options;
    private readonly int rarest;
    private readonly int nextRarest;

    public Needle(byte[] text, GlobOptions options)
    {
        (this.text, this.options) = (text, options);
        rarest = Rarest(awayFrom: -2);
        nextRarest = Rarest(awayFrom: rarest);
    }

    public int Length => text.Length;

    // Every byte of every file passes here, from the first moment: tiered compilation would come too late.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public int IndexIn(ReadOnlySpan<byte> haystack)
    {
        int starts = haystack.Length - text.Length + 1;
        int at = 0;
        if (text.Length > 0)
        {
            const int Width = 32;
            Probe first = new(this, haystack, rarest), second = new(this, haystack, nextRarest);
            for (; at <= starts - (2 * Width); at += 2 * Width)
            {
                var (low, high) = (first.Differences(at) | second.Differences(at),
                    first.Differences(at + Width) | second.Differences(at + Width));
                if (!Vector256.EqualsAny(Vector256.Min(low, high), Vector256<byte>.Zero))
                {
                    continue;
                }

                for (ulong bits = Zeros(low) | (Zeros(high) << Width); bits != 0; bits &= bits - 1)
                {
                    int start = at + BitOperations.TrailingZeroCount(bits);
                    if (IsAt(haystack, start))
                    {
                        return start;
                    }
                }
            }
        }

        for (; at < starts; at++)
        {
            if (IsAt(haystack, at))
            {
                return at;
            }
        }

        return -1;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ulong Zeros(Vector256<byte> bytes) =>
        Vector256.Equals(bytes, Vector256<byte>.Zero).ExtractMostSignificantBits();

    // Inlined and free of calls, so that the vectors around it stay in registers.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool IsAt(ReadOnlySpan<byte> haystack, int start)
    {
        int same = 0;
        while (same < text.Length && ((haystack[start + same] ^ text[same]) & ~CaseBit(same)) == 0)
        {
            same++;
        }

        return same == text.Length;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private byte CaseBit(int position) =>
        (byte)(options == GlobOptions.IgnoreCase && char.IsAsciiLetter((char)text[position]) ? 0x20 : 0);

    private int Rarest(int awayFrom)
    {
        int best = 0;
        for (int i = 1; i < text.Length; i++)
        {
            best = Weight(i) < Weight(best) ? i : best;
        }

        return best;

        // Neighbours tend to come together, and a byte that leads a UTF-8 sequence comes with a whole alphabet.
        double Weight(int i) =>
            (text[i] >= 0xC0 ? 0.5 : RequiredText.Frequency(text[i] | CaseBit(i)))
            + Math.Abs(i - awayFrom) switch { 0 => 1, 1 => 0.1, _ => 0 };
    }

    /// <summary>One byte of the text, held against every start in a haystack.</summary>
    [method: MethodImpl(MethodImplOptions.AggressiveInlining)]
    private readonly ref struct Probe(Needle needle, ReadOnlySpan<byte> haystack, int position)
    {
        private readonly ref byte bytes = ref Unsafe.Add(
            ref MemoryMarshal.GetReference(haystack), Math.Min(position, haystack.Length));
        private readonly Vector256<byte> caseBit = Vector256.Create(needle.CaseBit(position));
        private readonly Vector256<byte> wanted = Vector256.Create(
            (byte)(needle.text[position] | needle.CaseBit(position)));

        /// <summary>Zero for each start, from this one on, that has the byte.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Vector256<byte> Differences(int start) =>
            (Vector256.LoadUnsafe(ref bytes, (uint)start) | caseBit) ^ wanted;
    }
}
