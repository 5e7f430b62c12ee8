using System.Globalization;

namespace ParallelCheckout.Search.Syntax;

/// <summary>
/// The named classes, which git's two engines (the C library's and PCRE2) fill differently beyond ASCII.
/// </summary>
internal static class CharClasses
{
    // In the order of UnicodeCategory.
    private const string CategoryNames = "LuLlLtLmLoMnMcMeNdNlNoZsZlZpCcCfCsCoPcPdPsPePiPfPoSmScSkSoCn";

    private static readonly Lazy<List<int>> CategoryStarts = new(FindCategoryStarts);

    public static CharSet Ascii { get; } = CharSet.Range(0, 0x7F);

    public static CharSet VerticalSpace => CharSet.Of("\n\v\f\r\u0085\u2028\u2029");

    public static CharSet HorizontalSpace => Categories("Zs") | CharSet.Of("\t\u180E");

    private static CharSet Digits => CharSet.Range('0', '9');

    private static CharSet NoBreakSpaces => CharSet.Of("\u00A0\u2007\u202F");

    public static CharSet? Posix(string name) => name switch
    {
        "alnum" => Categories("L", "Nl", "Nd", "Mc"),
        "alpha" => Posix("alnum")! - Digits,
        "blank" => (Categories("Zs") | CharSet.Of('\t')) - NoBreakSpaces,
        "cntrl" => Categories("Cc", "Zl", "Zp"),
        "digit" => Digits,
        "graph" => Posix("print")! - Posix("space")!,
        "lower" => Categories("Ll"),
        "print" => ~Categories("Cc", "Zl", "Zp", "Cs", "Cn"),
        "punct" => Posix("graph")! - Posix("alnum")!,
        "space" => (Categories("Z") | CharSet.Range('\t', '\r')) - NoBreakSpaces,
        "upper" => Categories("Lu", "Lt"),
        "xdigit" => Digits | CharSet.Range('A', 'F') | CharSet.Range('a', 'f'),
        _ => null,
    };

    public static CharSet? Perl(string name) => name switch
    {
        "alnum" => Categories("L", "N"),
        "alpha" => Categories("L"),
        "ascii" => Ascii,
        "blank" => HorizontalSpace,
        "cntrl" => Categories("Cc"),
        "digit" => Categories("Nd"),
        "graph" => Categories("L", "M", "N", "P", "S", "Cf"),
        "print" => Perl("graph")! | Categories("Zs"),
        "punct" => Categories("P") | (Categories("S") & Ascii),
        "space" => HorizontalSpace | VerticalSpace,
        "upper" => Categories("Lu"),
        "word" => Categories("L", "N", "Mn", "Pc"),
        _ => Posix(name),
    };

    /// <summary>
    /// What <c>\p{name}</c> stands for, or null for scripts and other properties that .NET has no table of.
    /// </summary>
    public static CharSet? Property(string name) => name switch
    {
        "Any" => CharSet.All,
        "L&" or "Lc" => Categories("Lu", "Ll", "Lt"),
        "Xan" => Perl("alnum"),
        "Xsp" or "Xps" => Perl("space"),
        "Xwd" => Perl("word"),
        [>= 'A' and <= 'Z'] or [>= 'A' and <= 'Z', _] when CategoryNames.Contains(name, StringComparison.Ordinal) =>
            Categories(name),
        _ => null,
    };

    private static CharSet Categories(params string[] names) => CharSet.FromRuns(CategoryStarts.Value, start =>
        Array.Exists(
            names, name => CategoryNames.AsSpan(2 * (int)CharUnicodeInfo.GetUnicodeCategory(start)).StartsWith(name)));

    private static List<int> FindCategoryStarts()
    {
        List<int> starts = [0];
        var current = UnicodeCategory.Control;
        for (int codePoint = 1; codePoint <= CharSet.LastCodePoint; codePoint++)
        {
            var category = CharUnicodeInfo.GetUnicodeCategory(codePoint);
            if (category != current)
            {
                starts.Add(codePoint);
                current = category;
            }
        }

        return starts;
    }
}
