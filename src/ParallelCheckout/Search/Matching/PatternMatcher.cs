using ParallelCheckout.Search.Syntax;

namespace ParallelCheckout.Search.Matching;

/// <summary>Byte offsets in a line. A negative start is no match.</summary>
internal readonly record struct LineSpan(int Start, int End)
{
    public static LineSpan None => new(-1, -1);

    public bool Exists => Start >= 0;
}

/// <summary>A quick way past the lines that cannot match.</summary>
internal interface ITextFinder
{
    /// <summary>A position in the first line that may match, or -1.</summary>
    int IndexIn(ReadOnlySpan<byte> haystack);
}

/// <summary>
/// Runs one pattern for one worker: the needles, then the automaton, and the regex engine for what is left open.
/// </summary>
internal sealed class PatternMatcher
{
    public const int NoCandidate = int.MaxValue;

    private readonly SearchPattern pattern;
    private readonly DecodedLine decoded;
    private readonly LineAutomaton? automaton;
    private readonly ITextFinder[]? finders;

    // Where each finder next stops in the current text, so that none passes over a byte twice.
    private readonly int[] foundAt;
    private readonly TieredRegex?[] regexByRepertoire = new TieredRegex?[2];
    private PatternGraph? graph;

    public PatternMatcher(SearchPattern pattern, DecodedLine decoded)
    {
        (this.pattern, this.decoded) = (pattern, decoded);
        automaton = pattern.FitsAutomaton ? new LineAutomaton(pattern.Tree!) : null;
        finders = pattern.Needles;

        // Git finds an empty line even after the last one, where no finder looks.
        if (finders is null && automaton?.IsMatch([]) == false)
        {
            finders = [automaton];
        }

        foundAt = new int[finders?.Length ?? 0];
    }

    public SearchPattern Pattern => pattern;

    private TieredRegex Regex => regexByRepertoire[(int)decoded.Repertoire] ??=
        new TieredRegex(
            new RegexWriter(decoded.Repertoire).Write(pattern.Tree!), pattern.Source, TieredRegex.DefaultPatience);

    public void StartText() => foundAt.AsSpan().Fill(-1);

    /// <summary>A position in the first line from here on that may match. Calls go forward through one text.</summary>
    public int NextCandidate(ReadOnlySpan<byte> text, int from)
    {
        int first = finders is null ? from : NoCandidate;
        for (int i = 0; i < foundAt.Length; i++)
        {
            if (foundAt[i] < from)
            {
                foundAt[i] = finders![i].IndexIn(text[from..]) is >= 0 and int found ? from + found : NoCandidate;
            }

            first = Math.Min(first, foundAt[i]);
        }

        return first;
    }

    public bool IsMatch(ReadOnlySpan<byte> line)
    {
        if (pattern.Tree is null)
        {
            return Find(line, 0).Exists;
        }

        if (automaton?.IsMatch(line) is { } certain)
        {
            return certain;
        }

        decoded.Load(line);
        return Regex.IsMatch(decoded.Chars);
    }

    /// <summary>
    /// The first match. As in git, the pattern sees nothing before <paramref name="from"/>, but knows that the line
    /// does not start there.
    /// </summary>
    public LineSpan Find(ReadOnlySpan<byte> line, int from)
    {
        if (pattern.Tree is null)
        {
            var needle = pattern.Needles![0];
            return needle.IndexIn(line[from..]) is >= 0 and int found
                ? new LineSpan(from + found, from + found + needle.Length)
                : LineSpan.None;
        }

        decoded.Load(line);
        if (from == 0)
        {
            return Find(0, 0);
        }

        int before = decoded.CharIndex(from) - 1;
        char hidden = decoded.Chars[before];
        decoded.Chars[before] = CharSet.StrayByte;
        var match = Find(before, 1);
        decoded.Chars[before] = hidden;
        return match;
    }

    /// <summary>The first match that is not empty and has no ASCII letter, digit or '_' on either side.</summary>
    public LineSpan FindWord(ReadOnlySpan<byte> line, int from)
    {
        for (LineSpan match; (match = Find(line, from)).Exists;)
        {
            if (match.End > match.Start
                && (match.Start == from || !IsWordByte(line[match.Start - 1]))
                && (match.End == line.Length || !IsWordByte(line[match.End])))
            {
                return match;
            }

            // No word starts inside the run of word bytes that this match began in.
            from = match.Start + 1;
            while (from < line.Length && IsWordByte(line[from - 1]))
            {
                from++;
            }

            if (from >= line.Length)
            {
                break;
            }
        }

        return LineSpan.None;
    }

    private static bool IsWordByte(byte value) => char.IsAsciiLetterOrDigit((char)value) || value == '_';

    private LineSpan Find(int subjectStart, int startAt)
    {
        var subject = decoded.Chars[subjectStart..];
        if (Regex.Find(subject, startAt) is not { } found)
        {
            return LineSpan.None;
        }

        int end = pattern.NeedsLongest
            ? (graph ??= new PatternGraph(pattern.Tree!)).LongestEnd(subject, found.Start.Value)
            : found.End.Value;
        return new LineSpan(
            decoded.ByteOffset(subjectStart + found.Start.Value), decoded.ByteOffset(subjectStart + end));
    }
}
