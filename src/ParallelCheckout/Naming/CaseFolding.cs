using System.Text;

namespace ParallelCheckout.Naming;

/// <summary>
/// Compares names as NTFS does: one UTF-16 unit at a time through the volume's upper-case table, with no normalisation.
/// This is the table of every volume formatted since Windows 7. Where another volume folds more, the create
/// that fails shows it.
/// </summary>
internal static class CaseFolding
{
    // Random, so that a tree cannot be built to make every name share a bucket.
    private static readonly ulong Multiplier = (ulong)Random.Shared.NextInt64() | 1;

    public static EqualityComparer<GitPath> Comparer { get; } =
        EqualityComparer<GitPath>.Create((left, right) => Same(left.Span, right.Span), path => Hash(path.Span));

    /// <summary>
    /// The table holds Unicode 5.1's one-to-one pairs, so "ß", "ı", "µ" and a final sigma stand alone.
    /// </summary>
    public static char Upper(char letter)
    {
        char upper = char.ToUpperInvariant(letter);
        return char.ToLowerInvariant(upper) == letter && !IsLaterPair(upper) ? upper : letter;
    }

    public static bool Same(ReadOnlySpan<byte> left, ReadOnlySpan<byte> right)
    {
        int l = 0, r = 0;
        while (l < left.Length && r < right.Length)
        {
            if (Next(left, ref l) != Next(right, ref r))
            {
                return false;
            }
        }

        return l == left.Length && r == right.Length;
    }

    public static int Hash(ReadOnlySpan<byte> name)
    {
        ulong hash = 0;
        for (int at = 0; at < name.Length;)
        {
            hash = (hash ^ (hash >> 29) ^ (uint)Next(name, ref at)) * Multiplier;
        }

        return (int)(hash >> 33);
    }

    /// <summary>
    /// Text that is equal for names that are the same. A byte that is not UTF-8 becomes a lone surrogate.
    /// </summary>
    public static string Key(ReadOnlySpan<byte> name)
    {
        var key = new StringBuilder(name.Length);
        for (int at = 0; at < name.Length;)
        {
            int letter = Next(name, ref at);
            _ = letter <= char.MaxValue ? key.Append((char)letter) : key.Append(char.ConvertFromUtf32(letter));
        }

        return key.ToString();
    }

    private static int Next(ReadOnlySpan<byte> text, ref int at)
    {
        int first = text[at];
        if (first >= 0x80)
        {
            return NextBeyondAscii(text, ref at);
        }

        at++;
        return (uint)(first - 'a') <= 'z' - 'a' ? first - ('a' - 'A') : first;
    }

    private static int NextBeyondAscii(ReadOnlySpan<byte> text, ref int at)
    {
        if (Rune.DecodeFromUtf8(text[at..], out var rune, out int used) != System.Buffers.OperationStatus.Done)
        {
            return 0xDC00 + text[at++];
        }

        at += used;
        return rune.IsBmp ? Upper((char)rune.Value) : rune.Value;
    }

    private static bool IsLaterPair(char upper) => (int)upper is 0x037F or (>= 0x0524 and <= 0x052E) or 0x10C7 or 0x10CD
        or (>= 0x13A0 and <= 0x13F5) or (>= 0x1C89 and <= 0x1CBF) or 0x2C2F or 0x2C70 or 0x2C7E or 0x2C7F
        or (>= 0x2CEB and <= 0x2CF2) or 0xA660 or 0xA698 or 0xA69A or (>= 0xA78D and <= 0xA7FF);
}
