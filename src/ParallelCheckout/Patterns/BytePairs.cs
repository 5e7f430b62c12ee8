namespace ParallelCheckout.Patterns;

/// <summary>
/// Which pairs of neighbouring bytes a text holds, hashed into 128 bits and without regard to case. A path that
/// lacks a pair of a pattern's plain parts cannot match it, which rules out most of many patterns at a glance.
/// </summary>
internal readonly record struct BytePairs(UInt128 Bits)
{
    // "**/" can match nothing, so a slash is not certain to be in the path either.
    private static ReadOnlySpan<byte> Uncertain => "*?\\/"u8;

    public static BytePairs In(ReadOnlySpan<byte> text)
    {
        UInt128 bits = 0;
        for (int i = 1; i < text.Length; i++)
        {
            uint pair = (uint)((Glob.Lower(text[i - 1]) << 8) | Glob.Lower(text[i]));
            bits |= UInt128.One << (int)((pair * 0x9E3779B1) >> 25);
        }

        return new BytePairs(bits);
    }

    /// <summary>
    /// Pairs that every match of the pattern has. Whatever lies between its outermost brackets is left out.
    /// </summary>
    public static BytePairs RequiredBy(ReadOnlySpan<byte> pattern)
    {
        int open = pattern.IndexOf((byte)'['), close = pattern.LastIndexOf((byte)']');
        return new BytePairs(open < 0
            ? OfPlainParts(pattern)
            : OfPlainParts(pattern[..open]) | (close > open ? OfPlainParts(pattern[(close + 1)..]) : 0));
    }

    public bool Includes(in BytePairs other) => (other.Bits & ~Bits) == 0;

    private static UInt128 OfPlainParts(ReadOnlySpan<byte> pattern)
    {
        UInt128 bits = 0;
        foreach (var part in pattern.SplitAny(Uncertain))
        {
            bits |= In(pattern[part]).Bits;
        }

        return bits;
    }
}
