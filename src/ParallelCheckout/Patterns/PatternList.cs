namespace ParallelCheckout.Patterns;

/// <summary>
/// A file in the syntax of https://git-scm.com/docs/gitignore, which sparse checkouts share. Immutable.
/// </summary>
internal sealed class PatternList(IEnumerable<byte[]> patterns, GitPath baseFolder, bool ignoreCase)
{
    private readonly int baseLength = baseFolder.IsRoot ? 0 : baseFolder.Length + 1;
    private readonly List<Line> lines =
    [
        .. patterns.Where(text => text.Length > 0)
            .Select(text => new Line(new PathPattern(text.AsSpan(text[0] == '!' ? 1 : 0), ignoreCase), text[0] == '!')),
    ];

    public static PatternList Parse(ReadOnlySpan<byte> file, GitPath baseFolder, bool ignoreCase) =>
        new(Patterns(file), baseFolder, ignoreCase);

    /// <summary>The lines that are neither blank nor comments.</summary>
    public static List<byte[]> Patterns(ReadOnlySpan<byte> file)
    {
        List<byte[]> patterns = [];
        for (var reader = new RuleLines(file); reader.MoveNext();)
        {
            if (TrimUnescapedSpaces(reader.Current) is [not (byte)'#', ..] text)
            {
                patterns.Add(text.ToArray());
            }
        }

        return patterns;
    }

    /// <summary>Judges this path alone, not the folders above it. It must lie inside the base folder.</summary>
    /// <returns>Null if no line matches, and false if the last that does starts with '!'.</returns>
    public bool? Match(GitPath path, bool isFolder)
    {
        var relative = path.Span[baseLength..];
        var name = path.Name;
        for (int i = lines.Count - 1; i >= 0; i--)
        {
            if (lines[i].Pattern.Matches(relative, name, isFolder))
            {
                return !lines[i].IsNegated;
            }
        }

        return null;
    }

    private static ReadOnlySpan<byte> TrimUnescapedSpaces(ReadOnlySpan<byte> line)
    {
        var trimmed = line.TrimEnd((byte)' ');
        int backslashes = trimmed.Length - trimmed.TrimEnd((byte)'\\').Length;
        return line[..Math.Min(line.Length, trimmed.Length + (backslashes % 2))];
    }

    private sealed record Line(PathPattern Pattern, bool IsNegated);
}
