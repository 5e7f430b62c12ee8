using System.Globalization;
using ParallelCheckout.Search.Matching;

namespace ParallelCheckout.Search.Printing;

/// <summary>The values are the signs that git puts after a line's name and number.</summary>
internal enum LineRole : byte
{
    Selected = (byte)':',
    Context = (byte)'-',
    Function = (byte)'=',
}

/// <summary>Lays out one file's results in git's format. One a worker.</summary>
internal sealed class LinePrinter(SearchOptions options, LineMatcher matcher)
{
    // A buffer that doubles past this still stays off the large object heap.
    private const int PartBytes = 30_000;

    private IOutputSink sink = null!;
    private OutputPart? part;

    /// <summary>The number of the last line that was shown of this file, or 0.</summary>
    public long LastShown { get; private set; }

    /// <summary>Whether the sink still takes this file's output.</summary>
    public bool IsWanted { get; private set; }

    private OutputPart Part => part ??= new OutputPart();

    private bool HasHunks => options.Before > 0 || options.After > 0 || options.WholeFunction;

    /// <summary>What stands between two groups of lines.</summary>
    public static byte[] HunkSeparator(SearchOptions options) =>
        options.Palette is { } palette && !palette[Ink.Separator].IsEmpty
            ? [.. palette[Ink.Separator], .. "--"u8, .. Palette.Reset, .. "\n"u8]
            : [.. "--\n"u8];

    public void StartFile(IOutputSink destination) => (sink, part, LastShown, IsWanted) = (destination, null, 0, true);

    public void Flush()
    {
        IsWanted = IsWanted && (part is null || sink.Accept(part));
        part = null;
    }

    public void Name()
    {
        WriteName();
        Write(options.NulSeparated ? "\0"u8 : "\n"u8);
    }

    public void Count(long count)
    {
        if (options.FileNames)
        {
            WriteName();
            WriteSign(LineRole.Selected);
        }

        WriteNumber(count, null);
        Write("\n"u8);
    }

    public void BinaryMatch()
    {
        Write("Binary file "u8);
        WriteName();
        Write(" matches\n"u8);
    }

    /// <summary>A column of 0 is not shown.</summary>
    public void Line(ReadOnlySpan<byte> line, long number, LineRole role, int column)
    {
        if (LastShown == 0 && (HasHunks || options.Break))
        {
            Part.FileSeparators++;
        }
        else if (HasHunks && number > LastShown + 1)
        {
            Write(HunkSeparator(options));
        }

        var matchInk = role == LineRole.Selected ? Ink.MatchSelected : Ink.MatchContext;
        if (options.ShowsOnlyMatches)
        {
            for (int at = 0; matcher.NextMatch(line, at) is var match && match.End > match.Start; at = match.End)
            {
                WritePrefix(number, role, match.Start + 1);
                Write(line[match.Start..match.End], matchInk);
                EndLine();
            }

            return;
        }

        var lineInk =
            role switch { LineRole.Selected => Ink.Selected, LineRole.Context => Ink.Context, _ => Ink.Function };
        WritePrefix(number, role, column);
        int rest = 0;
        for (;
            options.Palette is not null && matcher.NextMatch(line, rest) is var match && match.End > match.Start;
            rest = match.End)
        {
            Write(line[rest..match.Start], lineInk);
            Write(line[match.Start..match.End], matchInk);
        }

        Write(line[rest..], lineInk);
        EndLine();
    }

    private void EndLine()
    {
        Write("\n"u8);
        if (Part.Text.WrittenCount > PartBytes)
        {
            Flush();
        }
    }

    private void WritePrefix(long number, LineRole role, int column)
    {
        if (options.Heading ? LastShown == 0 : options.FileNames)
        {
            WriteName();
            WriteSign(role, options.Heading);
        }

        (LastShown, Part.ShowsLine) = (number, true);
        if (options.LineNumbers)
        {
            WriteNumber(number, Ink.LineNumber);
            WriteSign(role);
        }

        if (options.Columns && column > 0)
        {
            WriteNumber(column, Ink.Column);
            WriteSign(role);
        }
    }

    /// <summary>A heading has a line feed in place of a sign.</summary>
    private void WriteSign(LineRole role, bool isHeading = false) => Write(
        [isHeading ? (byte)'\n' : options.NulSeparated ? (byte)0 : (byte)role],
        isHeading || options.NulSeparated ? null : Ink.Separator);

    private void WriteName()
    {
        var colour = Colour(Ink.FileName);
        Write(colour);
        Part.NameAt.Add(Part.Text.WrittenCount);
        Write(colour.IsEmpty ? default : Palette.Reset);
    }

    private void WriteNumber(long number, Ink? ink)
    {
        Span<byte> digits = stackalloc byte[20];
        number.TryFormat(digits, out int length, default, CultureInfo.InvariantCulture);
        Write(digits[..length], ink);
    }

    private ReadOnlySpan<byte> Colour(Ink? ink) =>
        ink is not null && options.Palette is { } palette ? palette[ink.Value] : default;

    private void Write(ReadOnlySpan<byte> text, Ink? ink)
    {
        var colour = Colour(ink);
        Write(colour);
        Write(text);
        Write(colour.IsEmpty ? default : Palette.Reset);
    }

    private void Write(ReadOnlySpan<byte> text)
    {
        if (!text.IsEmpty)
        {
            text.CopyTo(Part.Text.GetSpan(text.Length));
            Part.Text.Advance(text.Length);
        }
    }
}
