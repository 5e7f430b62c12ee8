using ParallelCheckout.Search.Printing;

namespace ParallelCheckout.Search;

/// <summary>Chooses the lines that are shown around a selected one: -A, -B, -p and -W. One a worker.</summary>
internal sealed class LineContext(SearchOptions options, LinePrinter printer, Func<FunctionLines> functionLines)
{
    private readonly Dictionary<FunctionLines, Predicate<ReadOnlySpan<byte>>> matchers = [];
    private long shownThrough;
    private bool inFunction;

    // The function is known to go on at least to this line, so a run of blank lines is looked past only once.
    private long functionReaches;

    public void StartFile() => (shownThrough, inFunction, functionReaches) = (0, false, 0);

    /// <summary>Whether a line may have to be shown even if it does not match.</summary>
    public bool Covers(long number) => inFunction || number <= shownThrough;

    /// <summary>Shows what comes before a selected line, and opens the context after it.</summary>
    public void Precede(ReadOnlySpan<byte> text, Line selected)
    {
        (shownThrough, inFunction) = (selected.Number + options.After, options.WholeFunction);
        long floor = printer.LastShown + 1;
        long first = Math.Max(floor, selected.Number - options.Before);
        bool startsFunction = options.WholeFunction && StartsFunction(text, selected);
        var above = options.FunctionLine || (options.WholeFunction && !startsFunction)
            ? FunctionAbove(text, selected, floor)
            : null;
        if (options.WholeFunction)
        {
            first = Math.Min(
                first, (startsFunction ? selected : above) is { } head ? CommentStart(text, head, floor) : floor);
        }

        if (above is { } distant && distant.Number < first)
        {
            printer.Line(distant.In(text), distant.Number, LineRole.Function, 0);
        }

        var line = selected;
        while (line.Number > first)
        {
            line = line.Previous(text);
        }

        for (; line.Number < selected.Number; line = line.Next(text))
        {
            printer.Line(
                line.In(text), line.Number, line.Number == above?.Number ? LineRole.Function : LineRole.Context, 0);
        }
    }

    /// <summary>Shows a line that is not selected, if the context of an earlier one takes it in.</summary>
    public void Follow(ReadOnlySpan<byte> text, Line line, int column)
    {
        if (inFunction && line.Number > functionReaches)
        {
            // Blank lines belong to a function only when more of it follows.
            var next = line;
            while (next.Start < text.Length && next.IsBlank(text))
            {
                next = next.Next(text);
            }

            (inFunction, functionReaches) = (next.Start < text.Length && !StartsFunction(text, next), next.Number);
        }

        if (Covers(line.Number))
        {
            printer.Line(line.In(text), line.Number, LineRole.Context, column);
        }
    }

    private bool StartsFunction(ReadOnlySpan<byte> text, Line line)
    {
        var rule = functionLines();
        if (!matchers.TryGetValue(rule, out var matcher))
        {
            matchers[rule] = matcher = rule.NewMatcher();
        }

        return matcher(line.In(text));
    }

    private Line? FunctionAbove(ReadOnlySpan<byte> text, Line line, long floor)
    {
        while (line.Number > floor)
        {
            line = line.Previous(text);
            if (StartsFunction(text, line))
            {
                return line;
            }
        }

        return null;
    }

    /// <summary>The lines that touch a function's first line from above count as its comment.</summary>
    private long CommentStart(ReadOnlySpan<byte> text, Line head, long floor)
    {
        while (head.Number > floor
            && head.Previous(text) is var previous
            && !previous.IsBlank(text)
            && !StartsFunction(text, previous))
        {
            head = previous;
        }

        return head.Number;
    }
}
