namespace ParallelCheckout.Patterns;

/// <summary>What the last matching line of a <see cref="PatternList"/> says.</summary>
internal enum Verdict
{
    /// <summary>No line matches.</summary>
    None,
    Matched,

    /// <summary>The line starts with '!'.</summary>
    Negated,
}

/// <summary>
/// A file in the syntax of https://git-scm.com/docs/gitignore, which sparse checkouts share. Immutable.
/// </summary>
internal sealed class PatternList
{
    private readonly List<Line> lines = [];
    private readonly int baseLength;

    private PatternList(GitPath baseFolder) => baseLength = baseFolder.IsRoot ? 0 : baseFolder.Length + 1;

    public static PatternList Parse(ReadOnlySpan<byte> file, GitPath baseFolder, bool ignoreCase) =>
        Of(Patterns(file), baseFolder, ignoreCase);

    public static PatternList Of(IEnumerable<byte[]> patterns, GitPath baseFolder, bool ignoreCase)
    {
        var list = new PatternList(baseFolder);
        foreach (byte[] text in patterns.Where(pattern => pattern.Length > 0))
        {
            bool negated = text[0] == '!';
            list.lines.Add(new Line(
                new PathPattern(text.AsSpan(negated ? 1 : 0), ignoreCase),
                negated ? Verdict.Negated : Verdict.Matched));
        }

        return list;
    }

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
    public Verdict Match(GitPath path, bool isFolder)
    {
        var relative = path.Span[baseLength..];
        var name = path.Name;
        for (int i = lines.Count - 1; i >= 0; i--)
        {
            if (lines[i].Pattern.Matches(relative, name, isFolder))
            {
                return lines[i].Verdict;
            }
        }

        return Verdict.None;
    }

    private static ReadOnlySpan<byte> TrimUnescapedSpaces(ReadOnlySpan<byte> line)
    {
        var trimmed = line.TrimEnd((byte)' ');
        int backslashes = trimmed.Length - trimmed.TrimEnd((byte)'\\').Length;
        return line[..Math.Min(line.Length, trimmed.Length + (backslashes % 2))];
    }

    private sealed record Line(PathPattern Pattern, Verdict Verdict);
}
