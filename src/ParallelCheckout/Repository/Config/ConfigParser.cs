using System.Text;

namespace ParallelCheckout.Repository.Config;

/// <summary>
/// Reads the syntax of one configuration file (git-config(1), "Syntax"). It is not left to libgit2, which takes
/// 50 ms to start from .NET and knows neither all of git's scopes nor all of its conditional includes.
/// </summary>
internal sealed class ConfigParser
{
    private readonly string text;
    private readonly string file;
    private readonly StringBuilder buffer = new();
    private int position;

    private ConfigParser(string text, string file)
    {
        this.text = text.Replace("\r\n", "\n", StringComparison.Ordinal);
        this.file = file;
    }

    /// <summary>The end of the text reads as the end of a line.</summary>
    private char Current => position < text.Length ? text[position] : '\n';

    public static List<ConfigEntry> Parse(string text, string file, ConfigScope scope) =>
        new ConfigParser(text, file).Entries(scope);

    /// <summary>A file that does not exist has no settings.</summary>
    public static List<ConfigEntry> Read(string file, ConfigScope scope) =>
        Parse(TextFiles.Read(file) ?? "", file, scope);

    private static bool IsBlank(char c) => c is ' ' or '\t' or '\r';

    private List<ConfigEntry> Entries(ConfigScope scope)
    {
        List<ConfigEntry> entries = [];
        string section = "";
        while (position < text.Length)
        {
            if (Current is '#' or ';')
            {
                SkipComment();
            }
            else if (Take('['))
            {
                section = Section() + ".";
            }
            else if (char.IsAsciiLetter(Current))
            {
                string key = section + Name('-');
                SkipBlanks();
                entries.Add(
                    new ConfigEntry(key, Take('=') ? Value() : Current == '\n' ? "true" : throw Fault(), scope));
            }
            else
            {
                position += Current == '\n' || IsBlank(Current) ? 1 : throw Fault();
            }
        }

        return entries;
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
