using static ParallelCheckout.Search.Syntax.CharClasses;

namespace ParallelCheckout.Search.Syntax;

/// <summary>
/// The parts of Perl syntax that stand for one character: brackets, class escapes and character codes.
/// </summary>
internal abstract class PerlSetParser(byte[] pattern, PatternOptions options)
    : PatternParser(pattern, options, CaseFolding.Perl, Perl)
{
    /// <summary>Whether the cursor is between <c>\Q</c> and <c>\E</c>.</summary>
    protected bool IsQuoting { get; private set; }

    protected bool TakesQuoteMark()
    {
        bool opens = !IsQuoting && Takes(@"\Q");
        bool closes = !opens && Takes(@"\E");
        IsQuoting = opens || (IsQuoting && !closes);
        return opens || closes;
    }

    /// <summary>Reads on from the opening bracket.</summary>
    protected CharSet ParseBracket()
    {
        if (NamedClassLength() > 0)
        {
            throw Invalid("a class such as [:space:] belongs inside brackets");
        }

        bool negated = Takes("^");
        CharSet? set = null;
        while (IsQuoting || set is null || !Takes("]"))
        {
            if (!TakesQuoteMark())
            {
                set = (set ?? CharSet.Empty) | ParseBracketItem();
            }
        }

        return negated ? ~set : set;
    }

    /// <summary>Reads an escape such as <c>\d</c> or <c>\p{L}</c>, if one is next.</summary>
    protected CharSet? ParseClassEscape()
    {
        if (Rest is not ['\\', char letter, ..] || !"dDwWsShHvVpP".Contains(letter))
        {
            return null;
        }

        Take(2);
        var set = char.ToLowerInvariant(letter) switch
        {
            'd' => Class("digit"),
            'w' => Class("word"),
            's' => Class("space"),
            'h' => HorizontalSpace,
            'v' => VerticalSpace,
            _ => ParseProperty(),
        };
        return char.IsUpper(letter) ? ~set : set;
    }

    /// <summary>Reads on from a backslash that stands for one character.</summary>
    protected int ParseCharacterEscape()
    {
        if (Rest is [>= '0' and <= '7', ..])
        {
            return Code(TakeDigits("01234567", 3), 8);
        }

        return TakeCharacter("it ends in a backslash") switch
        {
            'a' => '\a',
            'b' => '\b',
            'e' => '\e',
            'f' => '\f',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'c' => char.ToUpperInvariant((char)TakeCharacter(@"\c lacks its letter")) ^ 0x40,
            'o' when Takes("{") => Code(TakeUntil("}"), 8),
            'x' => Code(Takes("{") ? TakeUntil("}") : TakeDigits("0123456789abcdefABCDEF", 2), 16),
            < 0x80 and int letter when char.IsAsciiLetter((char)letter) =>
                throw Invalid($@"\{(char)letter} is not an escape that can stand here"),
            int other => other,
        };
    }

    protected string TakeDigits(string digits, int most)
    {
        var window = Rest[..Math.Min(most, Rest.Length)];
        return Take(window.Length - window.TrimStart(digits).Length);
    }

    private int Code(string digits, int radix)
    {
        long code = 0;
        foreach (char digit in digits.ToLowerInvariant())
        {
            int value = "0123456789abcdef".IndexOf(digit, 0, radix);
            code = value < 0 ? int.MaxValue : Math.Min((code * radix) + value, int.MaxValue);
        }

        int last = Options.Unit == TextUnit.Byte ? byte.MaxValue : CharSet.LastCodePoint;
        return digits.Length > 0 && code <= last && code is < 0xD800 or > 0xDFFF
            ? (int)code
            : throw Invalid("a character code is malformed or out of range");
    }

    private CharSet ParseProperty()
    {
        string name = Takes("{") ? TakeUntil("}") : char.ConvertFromUtf32(TakeCharacter(@"\p lacks its property"));
        string positive = name.TrimStart('^');
        var set = Property(IgnoresCase && positive is "Lu" or "Ll" or "Lt" ? "L&" : positive)
            ?? throw Unsupported($"the Unicode property '{GitPath.From(positive)}'");
        return name.StartsWith('^') ? ~set : set;
    }

    private CharSet ParseBracketItem()
    {
        if (ParseBracketClass() is { } named)
        {
            return Sees("-") && !Sees("-]") ? throw Invalid("a range starts with a class") : named;
        }

        int first = ParseBracketCharacter();
        if (IsQuoting || Sees("-]") || !Takes("-"))
        {
            return Cased(CharSet.Of(first));
        }

        return ParseBracketClass() is null
            ? Cased(RangeOf(first, ParseBracketCharacter()))
            : throw Invalid("a range ends in a class");
    }

    private CharSet? ParseBracketClass()
    {
        if (IsQuoting)
        {
            return null;
        }

        if (!Sees("[") || NamedClassLength(1) is not (> 0 and int length))
        {
            return ParseClassEscape();
        }

        string name = Take(length + 1)[2..^2];
        string positive = name.TrimStart('^');
        var set = Class(
            IgnoresCase && Options.Unit == TextUnit.Byte && positive is "upper" or "lower" ? "alpha" : positive);
        return name.StartsWith('^') ? ~set : set;
    }

    private int ParseBracketCharacter() =>
        !IsQuoting && Takes(@"\") ? ParseCharacterEscape() : TakeCharacter("a '[' is not closed");

    /// <summary>The length of a <c>:name:]</c> ahead, or 0.</summary>
    private int NamedClassLength(int skip = 0)
    {
        var rest = Rest[skip..];
        int close = rest.IndexOf(']');
        return close > 1 && rest[0] == ':' && rest[close - 1] == ':' ? close + 1 : 0;
    }
}
