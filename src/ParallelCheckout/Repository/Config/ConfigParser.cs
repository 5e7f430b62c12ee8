using System.Text;

namespace ParallelCheckout.Repository.Config;

/// <summary>A setting, or with no key a section's header, and its place with any line break after it.</summary>
internal sealed record ConfigPart(string Section, string? Key, string Value, int Start, int End);

/// <summary>
/// Reads the syntax of one configuration file (git-config(1), "Syntax"). It is not left to libgit2, which takes
/// 50 ms to start from .NET and knows neither all of git's scopes nor all of its conditional includes.
/// </summary>
internal sealed class ConfigParser(string text, string file)
{
    private readonly StringBuilder buffer = new();
    private int position;

    /// <summary>The end of the text reads as the end of a line.</summary>
    private char Current => position < text.Length ? text[position] : '\n';

    public static List<ConfigEntry> Parse(string text, string file, ConfigScope scope) => Parts(text, file)
        .FindAll(part => part.Key is not null)
        .ConvertAll(part => new ConfigEntry(part.Key!, part.Value, scope));

    public static List<ConfigPart> Parts(string text, string file) => new ConfigParser(text, file).ReadParts();

    /// <summary>A file that does not exist has no settings.</summary>
    public static List<ConfigEntry> Read(string file, ConfigScope scope) =>
        Parse(TextFiles.Read(file) ?? "", file, scope);

    private static bool IsBlank(char c) => c is ' ' or '\t' or '\r';

    private List<ConfigPart> ReadParts()
    {
        List<ConfigPart> parts = [];
        string section = "";

        // A byte order mark, as text or as the bytes that an edit works on.
        position = text switch { ['\uFEFF', ..] => 1, ['\u00EF', '\u00BB', '\u00BF', ..] => 3, _ => 0 };
        while (position < text.Length)
        {
            int start = position;
            if (Current is '#' or ';')
            {
                SkipComment();
            }
            else if (Take('['))
            {
                section = Section();
                Take('\r');
                Take('\n');
                parts.Add(new ConfigPart(section, null, "", start, position));
            }
            else if (char.IsAsciiLetter(Current))
            {
                string key = section + (section.Length > 0 ? "." : "") + Name('-');
                SkipBlanks();
                string value = Take('=') ? Value() : Current == '\n' ? "true" : throw Fault();
                parts.Add(new ConfigPart(section, key, value, start, ++position));
            }
            else
            {
                position += Current == '\n' || IsBlank(Current) ? 1 : throw Fault();
            }
        }

        return parts;
    }

    private string Section()
    {
        string name = Name('.');
        if (name.Length > 0 && Take(']'))
        {
            return name;
        }

        if (!SkipBlanks() || !Take('"'))
        {
            throw Fault();
        }

        buffer.Clear();
        while (!Take('"'))
        {
            Take('\\');
            buffer.Append(Current == '\n' ? throw Fault() : text[position++]);
        }

        return Take(']') ? name + "." + buffer : throw Fault();
    }

    private string Name(char alsoAllowed)
    {
        int start = position;
        while (char.IsAsciiLetterOrDigit(Current) || Current == '-' || Current == alsoAllowed)
        {
            position++;
        }

        return text[start..position].ToLowerInvariant();
    }

    private string Value()
    {
        buffer.Clear();
        bool quoted = false;
        int kept = 0;
        while (Current != '\n' && (quoted || Current is not ('#' or ';')))
        {
            char c = text[position++];
            if (IsBlank(c) && !quoted)
            {
                buffer.Append(c, buffer.Length == 0 ? 0 : 1);
                continue;
            }

            if (c == '"')
            {
                quoted = !quoted;
            }
            else
            {
                buffer.Append(c == '\\' ? Escape() : c.ToString());
            }

            kept = buffer.Length;
        }

        SkipComment();
        return quoted ? throw Fault() : buffer.ToString(0, kept);
    }

    private string Escape()
    {
        position += text.AsSpan(position).StartsWith("\r\n") ? 1 : 0;
        string meaning = Current switch
        {
            '\n' => "",
            'n' => "\n",
            't' => "\t",
            'b' => "\b",
            '"' => "\"",
            '\\' => "\\",
            _ => throw Fault(),
        };
        position++;
        return meaning;
    }

    private bool Take(char expected)
    {
        bool found = Current == expected;
        position += found ? 1 : 0;
        return found;
    }

    private bool SkipBlanks()
    {
        int start = position;
        while (IsBlank(Current))
        {
            position++;
        }

        return position > start;
    }

    private void SkipComment()
    {
        while (Current != '\n')
        {
            position++;
        }
    }

    private CheckoutException Fault() => CheckoutException.Fatal(
        $"line {text.AsSpan(0, Math.Min(position, text.Length)).Count('\n') + 1} of '{file}' is not valid git "
        + "configuration; correct or remove it.");
}
