namespace ParallelCheckout.Patterns;

[Flags]
internal enum GlobOptions
{
    None = 0,

    /// <summary>Wildcards stop at '/', except a <c>**</c> that is a whole component.</summary>
    PathName = 1,

    /// <summary>ASCII letters only, as in git.</summary>
    IgnoreCase = 2,
}

/// <summary>
/// Git's wildcards (https://git-scm.com/docs/gitignore#_pattern_format). A malformed pattern matches nothing.
/// Only the latest <c>*</c> and the latest <c>**</c> are ever retried, so no pattern takes exponential time.
/// </summary>
internal static class Glob
{
    private const int Mismatch = -1;

    /// <summary>The bytes that keep a pattern from being plain text.</summary>
    public static ReadOnlySpan<byte> Special => "*?[\\"u8;

    public static bool IsMatch(ReadOnlySpan<byte> pattern, ReadOnlySpan<byte> text, GlobOptions options)
    {
        bool pathName = (options & GlobOptions.PathName) != 0;
        Retry star = default, deepStar = default;
        int p = 0, t = 0;
        while (p < pattern.Length || t < text.Length)
        {
            if (p < pattern.Length && pattern[p] == '*')
            {
                int first = p;
                while (p < pattern.Length && pattern[p] == '*')
                {
                    p++;
                }

                var rest = pattern[p..];
                bool deep = !pathName || (p - first > 1 && (first == 0 || pattern[first - 1] == '/')
                    && (rest.IsEmpty || rest[0] == '/' || rest.StartsWith("\\/"u8)));
                if (rest.IsEmpty && (deep || !text[t..].Contains(GitPath.Separator)))
                {
                    return true;
                }

                if (deep)
                {
                    bool wholeFolders = pathName && rest[0] == '/';
                    p += wholeFolders ? 1 : 0;
                    deepStar = new Retry { Pattern = p, Text = t, WholeFolders = wholeFolders };
                    star = default;
                }
                else
                {
                    star = new Retry { Pattern = p, Text = t };
                }
            }
            else if (p < pattern.Length
                && t < text.Length
                && MatchByte(pattern, p, text[t], options) is not Mismatch and int next)
            {
                p = next;
                t++;
            }
            else if (star.Pattern > 0 && star.Text < text.Length && text[star.Text] != '/')
            {
                p = star.Pattern;
                t = ++star.Text;
            }
            else if (deepStar.Pattern > 0 && deepStar.TakeMore(text))
            {
                star = default;
                p = deepStar.Pattern;
                t = deepStar.Text;
            }
            else
            {
                return false;
            }
        }

        return true;
    }

    /// <summary>Whether two texts are equal byte for byte, or but for ASCII case where the options say so.</summary>
    public static bool SameText(ReadOnlySpan<byte> left, ReadOnlySpan<byte> right, GlobOptions options)
    {
        if ((options & GlobOptions.IgnoreCase) == 0 || left.Length != right.Length)
        {
            return left.SequenceEqual(right);
        }

        for (int i = 0; i < left.Length; i++)
        {
            if (Lower(left[i]) != Lower(right[i]))
            {
                return false;
            }
        }

        return true;
    }

    public static byte Lower(byte value) => char.IsAsciiLetterUpper((char)value) ? (byte)(value | 0x20) : value;

    /// <summary>Where the pattern goes on after the element at <paramref name="at"/> has matched one byte.</summary>
    private static int MatchByte(ReadOnlySpan<byte> pattern, int at, byte value, GlobOptions options)
    {
        // Git folds the text but not an escaped or bracketed letter, so "\A" and "[A]" then match nothing.
        bool fold = (options & GlobOptions.IgnoreCase) != 0;
        value = fold ? Lower(value) : value;
        return (char)pattern[at] switch
        {
            '?' or '[' when value == '/' && (options & GlobOptions.PathName) != 0 => Mismatch,
            '?' => at + 1,
            '[' => MatchSet(
                pattern, at + 1, value, fold && char.IsAsciiLetterLower((char)value) ? (byte)(value ^ 0x20) : value),
            '\\' => at + 1 < pattern.Length && pattern[at + 1] == value ? at + 2 : Mismatch,
            _ => (fold ? Lower(pattern[at]) : pattern[at]) == value ? at + 1 : Mismatch,
        };
    }

    private static int MatchSet(ReadOnlySpan<byte> pattern, int at, byte value, byte otherCase)
    {
        bool negated = at < pattern.Length && pattern[at] is (byte)'!' or (byte)'^';
        at += negated ? 1 : 0;
        bool found = false;
        for (int first = at; at < pattern.Length;)
        {
            if (pattern[at] == ']' && at > first)
            {
                return found != negated ? at + 1 : Mismatch;
            }

            var rest = pattern[at..];
            if (rest.StartsWith("[:"u8) && rest.IndexOf((byte)']') is > 2 and int close && rest[close - 1] == ':')
            {
                if (IsInClass(rest[2..(close - 1)], (char)value, (char)otherCase) is not bool inClass)
                {
                    return Mismatch;
                }

                found |= inClass;
                at += close + 1;
                continue;
            }

            byte low = TakeMember(pattern, ref at);
            found |= low == value;
            if (at + 1 < pattern.Length && pattern[at] == '-' && pattern[at + 1] != ']')
            {
                at++;
                byte high = TakeMember(pattern, ref at);
                found |= (low <= value && value <= high) || (low <= otherCase && otherCase <= high);
            }
        }

        return Mismatch;
    }

    private static byte TakeMember(ReadOnlySpan<byte> pattern, ref int at)
    {
        at += pattern[at] == '\\' && at + 1 < pattern.Length ? 2 : 1;
        return pattern[at - 1];
    }

    private static bool? IsInClass(ReadOnlySpan<byte> name, char value, char otherCase) => name switch
    {
        _ when name.SequenceEqual("alnum"u8) => char.IsAsciiLetterOrDigit(value),
        _ when name.SequenceEqual("alpha"u8) => char.IsAsciiLetter(value),
        _ when name.SequenceEqual("blank"u8) => value is ' ' or '\t',
        _ when name.SequenceEqual("cntrl"u8) => value is < ' ' or '\x7f',
        _ when name.SequenceEqual("digit"u8) => char.IsAsciiDigit(value),
        _ when name.SequenceEqual("graph"u8) => value is > ' ' and <= '~',
        _ when name.SequenceEqual("lower"u8) => char.IsAsciiLetterLower(value),
        _ when name.SequenceEqual("print"u8) => value is >= ' ' and <= '~',
        _ when name.SequenceEqual("punct"u8) => value is > ' ' and <= '~' && !char.IsAsciiLetterOrDigit(value),
        _ when name.SequenceEqual("space"u8) => value is ' ' or '\t' or '\n' or '\r',
        _ when name.SequenceEqual("upper"u8) => char.IsAsciiLetterUpper(otherCase),
        _ when name.SequenceEqual("xdigit"u8) => char.IsAsciiHexDigit(value),
        _ => null,
    };

    /// <summary>Where to go on when a star has to take more text. A pattern position of 0 means no star.</summary>
    private struct Retry
    {
        public int Pattern;
        public int Text;
        public bool WholeFolders;

        public bool TakeMore(ReadOnlySpan<byte> text)
        {
            int count = WholeFolders ? text[Text..].IndexOf(GitPath.Separator) + 1 : Math.Min(1, text.Length - Text);
            Text += count;
            return count > 0;
        }
    }
}
