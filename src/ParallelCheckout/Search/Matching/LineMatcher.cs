namespace ParallelCheckout.Search.Matching;

/// <summary>
/// Decides which lines the patterns and their operators select, and where the matches are. One a worker.
/// </summary>
internal sealed class LineMatcher
{
    private readonly SearchQuery query;
    private readonly DecodedLine decoded;
    private readonly PatternMatcher[] matchers;

    // The first match of a pattern under an even and an odd number of "not"s.
    private int firstWanted;
    private int firstUnwanted;

    public LineMatcher(SearchQuery query)
    {
        this.query = query;
        decoded = new DecodedLine(query.Options.Unit);
        matchers = Array.ConvertAll(query.Patterns, pattern => new PatternMatcher(pattern, decoded));
    }

    /// <summary>
    /// Where the patterns first matched in the line that was tested last, from 1; 0 if nowhere or not asked for.
    /// </summary>
    public int Column => firstWanted + 1;

    /// <summary>The same for the patterns that keep a line from being selected, which is what -v reports.</summary>
    public int InvertedColumn => firstUnwanted + 1;

    /// <summary>Call before the first line of each new text.</summary>
    public void StartText()
    {
        foreach (var matcher in matchers)
        {
            matcher.StartText();
        }
    }

    /// <summary>
    /// A position before whose line none can satisfy the condition, or <see cref="PatternMatcher.NoCandidate"/>.
    /// </summary>
    public int NextCandidate(Condition condition, ReadOnlySpan<byte> text, int from)
    {
        if (condition.Kind is ConditionKind.Pattern or ConditionKind.Not)
        {
            return condition.Kind == ConditionKind.Not ? from : matchers[condition.Pattern].NextCandidate(text, from);
        }

        int position = condition.Kind == ConditionKind.All ? from : PatternMatcher.NoCandidate;
        foreach (var operand in condition.Operands)
        {
            int candidate = NextCandidate(operand, text, from);
            position = condition.Kind == ConditionKind.All
                ? Math.Max(position, candidate)
                : Math.Min(position, candidate);
        }

        return position;
    }

    public bool Satisfies(Condition condition, ReadOnlySpan<byte> text, Line line)
    {
        decoded.Forget();
        firstWanted = firstUnwanted = -1;
        return Evaluate(condition, text, line, ref firstWanted, ref firstUnwanted);
    }

    /// <summary>Whether a pattern that git gives to the C library matches an empty line.</summary>
    public bool PosixMatchesEmpty()
    {
        decoded.Forget();
        return Array.Exists(
            matchers, matcher => matcher.Pattern is { IsPosix: true, Needles: null } && matcher.IsMatch([]));
    }

    /// <summary>
    /// The earliest match of any pattern, the longest of them on a tie. Calls for a line start at 0 and go forward.
    /// </summary>
    public LineSpan NextMatch(ReadOnlySpan<byte> line, int from)
    {
        if (from == 0)
        {
            decoded.Forget();
        }

        var best = LineSpan.None;
        foreach (var matcher in from < line.Length ? matchers : [])
        {
            var match = Find(matcher, Searched(line), from);
            best =
                match.Exists
                && (!best.Exists || match.Start < best.Start || (match.Start == best.Start && match.End > best.End))
                    ? match
                    : best;
        }

        return best;
    }

    private ReadOnlySpan<byte> Searched(ReadOnlySpan<byte> line) =>
        query.Options.Crlf && line.EndsWith((byte)'\r') ? line[..^1] : line;

    private LineSpan Find(PatternMatcher matcher, ReadOnlySpan<byte> line, int from) =>
        query.Options.WholeWords ? matcher.FindWord(line, from) : matcher.Find(line, from);

    private bool Evaluate(Condition condition, ReadOnlySpan<byte> text, Line line, ref int wanted, ref int unwanted)
    {
        switch (condition.Kind)
        {
            case ConditionKind.Not:
                return !Evaluate(condition.Operands[0], text, line, ref unwanted, ref wanted);
            case ConditionKind.Pattern:
                return Test(matchers[condition.Pattern], text, line, ref wanted);
        }

        // One true operand decides "any", one false decides "all"; but the column is the least of them all.
        bool deciding = condition.Kind == ConditionKind.Any, decided = false;
        for (int i = 0; i < condition.Operands.Length && (!decided || query.Options.Columns); i++)
        {
            decided |= Evaluate(condition.Operands[i], text, line, ref wanted, ref unwanted) == deciding;
        }

        return decided == deciding;
    }

    private bool Test(PatternMatcher matcher, ReadOnlySpan<byte> text, Line line, ref int first)
    {
        if (matcher.NextCandidate(text, line.Start) > line.End)
        {
            return false;
        }

        var content = Searched(line.In(text));
        if (!query.Options.Columns && !query.Options.WholeWords)
        {
            return matcher.IsMatch(content);
        }

        var match = Find(matcher, content, 0);
        first = match.Exists && (first < 0 || match.Start < first) ? match.Start : first;
        return match.Exists;
    }
}
