using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Search.Matching;
using ParallelCheckout.Search.Printing;
using ParallelCheckout.Search.Sources;

namespace ParallelCheckout.Search;

/// <summary>
/// Goes through the lines of one file after another, and tells the printer what to show. One a worker.
/// </summary>
internal sealed class FileSearcher
{
    // How far git looks for a NUL.
    private const int BinaryProbeLength = 8000;

    private readonly SearchQuery query;
    private readonly SearchOptions options;
    private readonly LineMatcher matcher;
    private readonly LinePrinter printer;
    private readonly LineContext context;
    private readonly LineBlocks blocks = new();
    private readonly bool matchesPastEnd;

    private byte[]? whole;
    private SearchTarget target;
    private bool? looksBinary;
    private long nextNumber;
    private long selected;
    private long lastExamined;

    public FileSearcher(SearchQuery query)
    {
        this.query = query;
        options = query.Options;
        matcher = new LineMatcher(query);
        printer = new LinePrinter(options, matcher);
        context = new LineContext(options, printer, () => Rules.FunctionLines.Value);
        matchesPastEnd = query.IsPlainList && matcher.PosixMatchesEmpty();
    }

    /// <summary>
    /// The rules that the last search consulted. If none, its result holds for the same content at any path.
    /// </summary>
    public FileRules? RulesUsed { get; private set; }

    private FileRules Rules => RulesUsed ??= target.Rules();

    private bool NeedsWholeFile =>
        options.AllMatch
        || (options.ShowsLines && (options.Before > 0 || options.FunctionLine || options.WholeFunction));

    /// <summary>
    /// Hands the output to <paramref name="sink"/>, in parts, and returns whether the file counts as found.
    /// </summary>
    public bool Search(in SearchTarget file, Blob content, IOutputSink sink)
    {
        (target, RulesUsed, nextNumber, selected, lastExamined) = (file, null, 1, 0, 0);
        printer.StartFile(sink);
        context.StartFile();
        using var converted = options.Decode || options.TextConversion ? Rules.ToText(file, content, options) : null;
        bool found = Search(
            converted is null ? content : converted.Content,
            isText: converted is not null || options.Binary == BinaryFiles.AsText);
        printer.Flush();
        return found;
    }

    /// <summary>
    /// A small file that still has its staged length, which shows that it is a file and was read whole.
    /// Otherwise empty.
    /// </summary>
    public ReadOnlySpan<byte> TryReadWhole(IWorkTree files, in SearchTarget file)
    {
        if (file.StagedLength is 0 or >= LineBlocks.UsualSize)
        {
            return [];
        }

        whole ??= GC.AllocateUninitializedArray<byte>(LineBlocks.UsualSize);
        return files.TryReadStart(file.Path, whole) == file.StagedLength ? whole.AsSpan(0, (int)file.StagedLength) : [];
    }

    private bool Search(Blob content, bool isText)
    {
        using var stream = content.IsInMemory ? null : content.Open();
        var block = stream is null
            ? content.Span
            : blocks.First(stream, content.Length, NeedsWholeFile ? content.Length : BinaryProbeLength, target.Path);

        // Most files are one block with no match, and need no look for a NUL.
        looksBinary = stream is null || blocks.AtEnd ? null : HasEarlyNul(block);
        if ((options.Binary == BinaryFiles.Skip && IsBinary(block, isText)) || !HoldsEach(query.FileConditions, block))
        {
            return false;
        }

        for (bool isLast; SearchBlock(block, isLast = stream is null || blocks.AtEnd, isText) && !isLast;)
        {
            block = blocks.Next();
        }

        bool found = selected > 0 != options.ListOthers;
        if (found && !options.Quiet && (options.ListOthers || options.ListMatching))
        {
            printer.Name();
        }
        else if (found && !options.Quiet && options.Count)
        {
            printer.Count(selected);
        }

        return found;
    }

    private static bool HasEarlyNul(ReadOnlySpan<byte> first) =>
        first[..Math.Min(first.Length, BinaryProbeLength)].Contains((byte)0);

    private bool IsBinary(ReadOnlySpan<byte> block, bool isText) =>
        !isText && (Rules.IsBinary ?? looksBinary ?? HasEarlyNul(block));

    private bool HoldsEach(Condition[] conditions, ReadOnlySpan<byte> text)
    {
        foreach (var condition in conditions)
        {
            matcher.StartText();
            var line = new Line(0, -1, 0);
            do
            {
                int candidate = line.End + 1 < text.Length
                    ? matcher.NextCandidate(condition, text, line.End + 1)
                    : text.Length;
                if (candidate >= text.Length)
                {
                    return false;
                }

                line = Line.At(text, text[..candidate].LastIndexOf(Line.Feed) + 1, 0);
            }
            while (!matcher.Satisfies(condition, text, line));
        }

        return true;
    }

    /// <summary>Returns false once the rest of the file can change nothing.</summary>
    private bool SearchBlock(ReadOnlySpan<byte> text, bool isLast, bool isText)
    {
        matcher.StartText();
        for (int at = 0; at < text.Length;)
        {
            if (!context.Covers(nextNumber))
            {
                if (selected == options.MaxCount)
                {
                    return false;
                }

                int candidate = options.Invert ? at : matcher.NextCandidate(query.Condition, text, at);
                if (candidate == PatternMatcher.NoCandidate)
                {
                    nextNumber += isLast ? 0 : text[at..].Count(Line.Feed);
                    return true;
                }

                var skipped = text[at..candidate];
                nextNumber += skipped.Count(Line.Feed);
                at += skipped.LastIndexOf(Line.Feed) + 1;
            }

            var line = Line.At(text, at, nextNumber++);
            at = line.End + 1;
            if (!Examine(text, line, isText))
            {
                return false;
            }
        }

        // When git skips ahead to the next match, the C library takes the end of the file for the start of one
        // more, empty line.
        if (isLast && matchesPastEnd && text.EndsWith(Line.Feed) && lastExamined < nextNumber - 1)
        {
            Examine(text, new Line(text.Length, text.Length, nextNumber), isText);
        }

        return true;
    }

    private bool Examine(ReadOnlySpan<byte> text, Line line, bool isText)
    {
        bool isSelected = matcher.Satisfies(query.Condition, text, line) != options.Invert;
        lastExamined = isSelected || context.Covers(line.Number) ? line.Number : lastExamined;
        if (!isSelected || selected == options.MaxCount)
        {
            context.Follow(text, line, matcher.Column);
            return true;
        }

        selected++;
        if (!options.ShowsLines)
        {
            return !(options.Quiet || options.ListMatching || options.ListOthers);
        }

        if (selected == 1 && IsBinary(text, isText))
        {
            printer.BinaryMatch();
            return false;
        }

        int column = Math.Max(options.Invert ? matcher.InvertedColumn : matcher.Column, 1);
        context.Precede(text, line);
        printer.Line(line.In(text), line.Number, LineRole.Selected, column);
        return printer.IsWanted;
    }
}
