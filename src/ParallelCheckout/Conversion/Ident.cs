using System.Text;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Conversion;

/// <summary>Git expands keywords in two ways, which disagree on odd input such as <c>$$Id$</c>.</summary>
internal enum IdentDialect
{
    /// <summary>What git does when no other conversion needs the whole file.</summary>
    Streamed,
    WholeFile,
}

/// <summary>The <c>ident</c> attribute: <c>$Id$</c> in the repository, <c>$Id: (blob id) $</c> on disk.</summary>
internal static class Ident
{
    private static ReadOnlySpan<byte> Opening => "$Id"u8;

    public static void Expand(Blob content, in ObjectId id, IdentDialect dialect, Stream destination) =>
        Rewrite(
            content,
            Encoding.ASCII.GetBytes($"$Id: {id} $"),
            dialect == IdentDialect.Streamed ? JudgeStreamed : JudgeWholeFile,
            destination);

    public static void Collapse(Blob content, Stream destination) =>
        Rewrite(content, "$Id$"u8, JudgeExpanded, destination);

    /// <summary>
    /// Shows each '$' to the judge, who answers with the length to replace, or minus the length to pass over.
    /// </summary>
    private static void Rewrite(
        Blob content, ReadOnlySpan<byte> replacement, Func<ReadOnlySpan<byte>, int> judge, Stream destination)
    {
        using var chunks = new Chunks(content);
        while (chunks.MoveNext())
        {
            var text = chunks.Current;
            int written = 0, at = 0;
            while (at < text.Length && text[at..].IndexOf((byte)'$') is >= 0 and int gap)
            {
                at += gap;
                if (!chunks.IsLast && at > Chunks.MaxLength / 2)
                {
                    // The keyword may go on in the next piece. One that is half a megabyte long is none.
                    chunks.PutBack(text.Length - at);
                    break;
                }

                int length = judge(text[at..]);
                if (length > 0)
                {
                    destination.Write(text[written..at]);
                    destination.Write(replacement);
                    written = at + length;
                }

                at += Math.Abs(length);
            }

            destination.Write(chunks.Current[written..]);
        }
    }

    /// <summary>The length of the <c>$Id$</c> or one-line <c>$Id:...$</c> that starts the text, or 0.</summary>
    private static int Measure(ReadOnlySpan<byte> text) =>
        text.StartsWith("$Id$"u8) ? 4
        : text.StartsWith("$Id:"u8) && text[1..].IndexOfAny("$\n"u8) is >= 0 and int end && text[end + 1] == '$'
            ? end + 2
        : 0;

    private static int JudgeExpanded(ReadOnlySpan<byte> text) => Measure(text) is > 4 and int length ? length : -1;

    // In both dialects a value of several words belongs to another version control system, and stays.
    private static int JudgeWholeFile(ReadOnlySpan<byte> text)
    {
        int length = Measure(text);
        return length == 0 || (length > 7 && text[5..(length - 2)].Contains((byte)' ')) ? -1 : length;
    }

    private static int JudgeStreamed(ReadOnlySpan<byte> text)
    {
        int length = Measure(text);
        if (length == 0)
        {
            // The byte that breaks off a keyword does not start another.
            return -(text.CommonPrefixLength(Opening) + 1);
        }

        return length > 7
                && text[4] == ' '
                && text[5..(length - 2)].IndexOfAny(" \t\r\0"u8) is >= 0 and int blank
                && text[5 + blank] != 0
            ? -length
            : length;
    }
}
