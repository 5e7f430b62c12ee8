using System.Globalization;
using System.Text;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Search.Printing;

/// <summary>The slots of <c>color.grep.*</c>.</summary>
internal enum Ink
{
    FileName,
    LineNumber,
    Column,
    Separator,
    Selected,
    Context,
    Function,
    MatchSelected,
    MatchContext,
}

/// <summary>
/// The escape sequence for each part of the output:
/// https://git-scm.com/docs/git-config#Documentation/git-config.txt-color.
/// </summary>
internal sealed class Palette
{
    private const string Section = "color.grep.";

    private static readonly string[] Hues =
        ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white", "", "default"];
    private static readonly string[] Styles = ["", "bold", "dim", "italic", "ul", "blink", "", "reverse", "", "strike"];

    private readonly byte[][] sequences = Array.ConvertAll(
        ["magenta", "green", "green", "cyan", "", "", "", "bold red", "bold red"], text => Parse(text)!);

    public Palette(GitConfig config)
    {
        foreach (var (key, value, _) in config.Entries)
        {
            if (key.StartsWith(Section, StringComparison.Ordinal))
            {
                string slot = key[Section.Length..];
                Ink[] inks = slot == "match" ? [Ink.MatchSelected, Ink.MatchContext]
                    : Enum.TryParse(slot, ignoreCase: true, out Ink named) ? [named]
                    : [];
                Array.ForEach(inks, ink => sequences[(int)ink] = Parse(value)
                    ?? throw CheckoutException.Fatal($"{key} is not a colour; write one such as 'bold red'."));
            }
        }
    }

    public static ReadOnlySpan<byte> Reset => "\e[m"u8;

    /// <summary>Empty for a part that stays plain.</summary>
    public ReadOnlySpan<byte> this[Ink ink] => sequences[(int)ink];

    private static byte[]? Parse(string text)
    {
        var styles = new SortedSet<int>();
        var colours = new List<string>();
        bool resets = false;
        foreach (string word in text.ToLowerInvariant().Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries))
        {
            if (word == "reset")
            {
                resets = true;
            }
            else if (Style(word) is > 0 and int style)
            {
                styles.Add(style);
            }
            else if (colours.Count < 2 && Colour(word, colours.Count == 0 ? 30 : 40) is { } colour)
            {
                colours.Add(colour);
            }
            else
            {
                return null;
            }
        }

        string[] codes =
        [
            .. resets ? [""] : Array.Empty<string>(),
            .. styles.Select(style => $"{style}"),
            .. colours.Where(colour => colour.Length > 0)
        ];
        return codes.Length == 0 ? [] : Encoding.ASCII.GetBytes($"\e[{string.Join(';', codes)}m");
    }

    private static int Style(string word)
    {
        bool negated = word.StartsWith("no", StringComparison.Ordinal);
        int code = Array.IndexOf(Styles, negated ? word[2..].TrimStart('-') : word);

        // One code ends both bold and dim.
        return negated && code > 0 ? 20 + Math.Max(code, 2) : code;
    }

    /// <summary>
    /// The layer is 30 for the foreground and 40 for the background. "normal" takes its place and sets nothing.
    /// </summary>
    private static string? Colour(string word, int layer)
    {
        if (word is ['#', .. { Length: 3 or 6 } digits] && digits.All(char.IsAsciiHexDigit))
        {
            string hex = digits.Length == 6 ? digits : string.Concat(digits.Select(digit => $"{digit}{digit}"));
            return $"{layer + 8};2;{string.Join(';', Convert.FromHexString(hex))}";
        }

        if (int.TryParse(word, CultureInfo.InvariantCulture, out int number))
        {
            return number switch
            {
                -1 => "",
                < 0 or > 255 => null,
                < 8 => $"{layer + number}",
                < 16 => $"{layer + 52 + number}",
                _ => $"{layer + 8};5;{number}"
            };
        }

        bool bright = word.StartsWith("bright", StringComparison.Ordinal);
        int hue = Array.IndexOf(Hues, bright ? word["bright".Length..] : word);
        return word == "normal" ? "" : hue < 0 || (bright && hue > 7) ? null : $"{layer + hue + (bright ? 60 : 0)}";
    }
}
