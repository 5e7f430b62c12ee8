using System.Globalization;

namespace ParallelCheckout.Conversion;

/// <summary>
/// The code pages that iconv's names stand for. Git passes a name to iconv, and .NET knows only some of them.
/// </summary>
internal static class CodePageNames
{
    /// <summary>ISO 8859-n is this code page plus n.</summary>
    private const int Iso8859 = 28590;
    private const int Thai = 874;

    /// <summary>Upper case, without punctuation or a tail such as ":1987" or "//TRANSLIT".</summary>
    public static string Simplify(string name) =>
        string.Concat(name.Split(':', '/')[0].Where(char.IsAsciiLetterOrDigit)).ToUpperInvariant();

    /// <summary>Null for a name that says no number.</summary>
    /// <param name="name">As <see cref="Simplify"/> gives it.</param>
    public static int? Find(string name)
    {
        if (NumberAfter(name, "ISO8859", "8859") is { } part)
        {
            return part == 11 ? Thai : Iso8859 + part;
        }

        if (NumberAfter(name, "LATIN", "L", "CSISOLATIN") is { } alphabet)
        {
            return alphabet switch
            {
                <= 4 => Iso8859 + alphabet,
                5 => Iso8859 + 9,
                7 => Iso8859 + 13,
                9 => Iso8859 + 15,
                _ => null,
            };
        }

        return Named(name) ?? NumberAfter(name, "CP", "WINDOWS", "IBM", "MS", "MSCP", "");
    }

    private static int? Named(string name) => name switch
    {
        "SJIS" or "SHIFTJIS" or "SJISWIN" or "SJISOPEN" or "WINDOWS31J" => 932,
        "EUCJP" or "UJIS" => 51932,
        "ISO2022JP" => 50220,
        "EUCCN" or "GB2312" or "GBK" => 936,
        "GB18030" => 54936,
        "BIG5" or "BIGFIVE" => 950,
        "EUCKR" => 51949,
        "UHC" => 949,
        "JOHAB" => 1361,
        "TIS620" => Thai,
        "KOI8R" => 20866,
        "KOI8U" => 21866,
        "MSEE" => 1250,
        "MSCYRL" => 1251,
        "MSANSI" => 1252,
        "MAC" or "MACROMAN" or "MACINTOSH" => 10000,
        "MACCYRILLIC" => 10007,
        "MACCENTRALEUROPE" => 10029,
        "CP819" or "IBM819" => Iso8859 + 1,
        "ASCII" or "USASCII" => 20127,
        _ => null,
    };

    private static int? NumberAfter(string name, params ReadOnlySpan<string> prefixes)
    {
        foreach (string prefix in prefixes)
        {
            if (name.StartsWith(prefix, StringComparison.Ordinal)
                && ushort.TryParse(name.AsSpan(prefix.Length), NumberStyles.None, null, out ushort number)
                && number > 0)
            {
                return number;
            }
        }

        return null;
    }
}
