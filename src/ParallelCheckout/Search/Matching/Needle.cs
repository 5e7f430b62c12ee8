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
    /// <summary>Four vectors of the width that every processor has, and so a native build.</summary>
    private const int Block = 64;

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

    public int IndexIn(ReadOnlySpan<byte> haystack)
    {
        int starts = haystack.Length - text.Length + 1;
        if (text.Length > 0 && starts >= Block)
        {
            return options == GlobOptions.IgnoreCase
                ? IndexInBlocks(haystack, starts, folds: true)
                : IndexInBlocks(haystack, starts, folds: false);
        }

        for (int at = 0; at < starts; at++)
        {
            if (IsAt(haystack, at))
            {
                return at;
            }
        }

        return -1;
    }

    // Inlined, so that each caller gets a loop without the test for folding.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private int IndexInBlocks(ReadOnlySpan<byte> haystack, int starts, bool folds)
    {
        Probe first = new(this, haystack, rarest), second = new(this, haystack, nextRarest);

        // The last block overlaps the one before it.
        for (nuint at = 0, last = (nuint)(starts - Block); ; at = Math.Min(at + Block, last))
        {
            var a = first.Hits(at, folds) & second.Hits(at, folds);
            var b = first.Hits(at + 16, folds) & second.Hits(at + 16, folds);
            var c = first.Hits(at + 32, folds) & second.Hits(at + 32, folds);
            var d = first.Hits(at + 48, folds) & second.Hits(at + 48, folds);
            if (Bits(a | b | c | d) != 0)
            {
                ulong bits = Bits(a) | (Bits(b) << 16) | (Bits(c) << 32) | (Bits(d) << 48);
                for (; bits != 0; bits &= bits - 1)
                {
                    int start = (int)at + BitOperations.TrailingZeroCount(bits);
                    if (IsAt(haystack, start))
                    {
                        return start;
                    }
                }
            }

            if (at == last)
            {
                return -1;
            }
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ulong Bits(Vector128<byte> hits) => hits.ExtractMostSignificantBits();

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
        private readonly ref byte bytes = ref Unsafe.Add(ref MemoryMarshal.GetReference(haystack), position);
        private readonly Vector128<byte> caseBit = Vector128.Create(needle.CaseBit(position));
        private readonly Vector128<byte> wanted =
            Vector128.Create((byte)(needle.text[position] | needle.CaseBit(position)));

        /// <summary>All ones for each start, from this one on, that has the byte.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Vector128<byte> Hits(nuint start, bool folds)
        {
            var found = Vector128.LoadUnsafe(ref bytes, start);
            return Vector128.Equals(folds ? found | caseBit : found, wanted);
        }
    }
}
