using System.Text;
using ParallelCheckout.Patterns;

namespace ParallelCheckout.Conversion;

/// <summary>
/// One parsed file of https://git-scm.com/docs/gitattributes. A line that git drops is dropped whole.
/// </summary>
internal sealed class AttributeFile
{
    private const int LineLimit = 2048;

    public AttributeFile(ReadOnlySpan<byte> content, GitPath folder, bool ignoreCase)
    {
        Folder = folder;
        var lines = new RuleLines(content);
        while (lines.MoveNext())
        {
            var line = lines.Current.TrimStart(Blanks);
            if (!line.IsEmpty && line[0] != '#' && lines.Current.Length < LineLimit)
            {
                AddLine(line, ignoreCase);
            }
        }
    }

    public GitPath Folder { get; }

    public List<Rule> Rules { get; } = [];

    public List<Macro> Macros { get; } = [];

    private static ReadOnlySpan<byte> Blanks => " \t\r"u8;

    /// <summary>
    /// What counts of a copy in a tree or the index. Git skips no BOM there, so a first line that has one
    /// matches nothing.
    /// </summary>
    public static byte[] FromBlob(byte[] content) =>
        !content.StartsWith(RuleLines.Bom) ? content
        : content.IndexOf((byte)'\n') is >= 0 and int end ? content[end..]
        : [];

    private static ReadOnlySpan<byte> TakeWord(scoped ref ReadOnlySpan<byte> line)
    {
        line = line.TrimStart(Blanks);
        var word = line.IndexOfAny(Blanks) is >= 0 and int end ? line[..end] : line;
        line = line[word.Length..];
        return word;
    }

    private static string? ValidName(ReadOnlySpan<byte> bytes) =>
        Encoding.UTF8.GetString(bytes) is [not '-', ..] name
        && !bytes.StartsWith("builtin_"u8)
        && name.All(c => char.IsAsciiLetterOrDigit(c) || c is '-' or '.' or '_')
            ? name
            : null;

    private static List<Setting>? ParseSettings(ReadOnlySpan<byte> line)
    {
        var settings = new List<Setting>();
        while (TakeWord(ref line) is { IsEmpty: false } word)
        {
            int equals = word.IndexOf((byte)'=');
            var name = equals < 0 ? word : word[..equals];
            AttributeValue value = (char)word[0] switch
            {
                '-' => new(AttributeState.Unset),
                '!' => default,
                _ => equals < 0
                    ? new(AttributeState.Set)
                    : new(AttributeState.Text, Encoding.UTF8.GetString(word[(equals + 1)..])),
            };
            if (ValidName((char)word[0] is '-' or '!' ? name[1..] : name) is not { } valid)
            {
                return null;
            }

            settings.Add(new Setting(valid, value));
        }

        return settings;
    }

    private void AddLine(ReadOnlySpan<byte> line, bool ignoreCase)
    {
        ReadOnlySpan<byte> pattern = CQuoting.Unquote(line, out int used);
        line = line[used..];
        pattern = used > 0 ? pattern : TakeWord(ref line);
        if (pattern.StartsWith((byte)'!') || ParseSettings(line) is not { } settings)
        {
            return;
        }

        var marker = "[attr]"u8;
        if (pattern.Length <= marker.Length || !pattern.StartsWith(marker))
        {
            Rules.Add(new Rule(new PathPattern(pattern, ignoreCase), settings));
        }
        else if (Folder.IsRoot && ValidName(pattern[marker.Length..]) is { } name)
        {
            Macros.Add(new Macro(name, settings));
        }
    }

    internal sealed record Setting(string Name, AttributeValue Value);

    internal sealed record Rule(PathPattern Pattern, List<Setting> Settings);

    internal sealed record Macro(string Name, List<Setting> Settings);
}
