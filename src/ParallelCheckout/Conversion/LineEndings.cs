using System.Buffers;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Conversion;

/// <summary>What content looks like to <c>text=auto</c>.</summary>
internal enum TextShape
{
    Binary,
    TextWithCrlf,
    TextWithoutCrlf,
}

/// <summary>Converts between LF and CRLF. Content of up to a megabyte goes out in one write.</summary>
internal static class LineEndings
{
    private const byte Cr = (byte)'\r';
    private const byte Lf = (byte)'\n';
    private const byte DosEndOfFile = 0x1A;
    private const int Block = 64;

    // CR and the control bytes that git does not count as printable: all but backspace, tab, LF, form feed and escape.
    private static readonly SearchValues<byte> Unusual = SearchValues.Create(
        [0, 1, 2, 3, 4, 5, 6, 7, 11, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 28, 29, 30, 31, 127]);

    /// <summary>
    /// Git's guess: a NUL, a lone CR, or more than one control byte to 128 printable ones makes content binary.
    /// </summary>
    public static TextShape Classify(Blob content)
    {
        long controls = 0, carriageReturns = 0, lineFeeds = 0, forgiven = 0;
        using var chunks = new Chunks(content);
        while (chunks.MoveNext())
        {
            var rest = chunks.Current;
            for (int at; (at = rest.IndexOfAny(Unusual)) >= 0; rest = rest[(at + 1)..])
            {
                if (rest[at] == 0 || (rest[at] == Cr && !rest[(at + 1)..].StartsWith(Lf)))
                {
                    return TextShape.Binary;
                }

                carriageReturns += rest[at] == Cr ? 1 : 0;
                controls += rest[at] == Cr ? 0 : 1;
            }

            lineFeeds += controls > 0 || !chunks.IsLast ? chunks.Current.Count(Lf) : 0;
            forgiven = chunks.Current[^1] == DosEndOfFile ? 1 : 0;
        }

        long printable = content.Length - controls - carriageReturns - lineFeeds;
        return printable / 128 < controls - forgiven ? TextShape.Binary
            : carriageReturns > 0 ? TextShape.TextWithCrlf
            : TextShape.TextWithoutCrlf;
    }

    /// <summary>Puts a CR before each LF that has none.</summary>
    public static void ToCrlf(Blob content, Stream destination) => Convert(content, destination, AddCarriageReturns);

    /// <summary>Drops each CR that stands before an LF.</summary>
    public static void ToLf(Blob content, Stream destination) => Convert(content, destination, DropCarriageReturns);

    private static void Convert(Blob content, Stream destination, Func<ReadOnlySpan<byte>, Span<byte>, int> convert)
    {
        using var chunks = new Chunks(content);
        while (chunks.MoveNext())
        {
            // Never a small buffer: one size serves nearly every file, and so stays in the processor's cache.
            byte[] output = ArrayPool<byte>.Shared.Rent(Math.Max(2 * chunks.Current.Length, 128 << 10));
            try
            {
                destination.Write(output, 0, convert(chunks.Current, output));
            }
            finally
            {
                ArrayPool<byte>.Shared.Return(output);
            }
        }
    }

    private static int DropCarriageReturns(ReadOnlySpan<byte> text, Span<byte> output)
    {
        int written = 0;
        for (int at; (at = text.IndexOf("\r\n"u8)) >= 0; text = text[(at + 1)..])
        {
            text[..at].CopyTo(output[written..]);
            written += at;
        }

        text.CopyTo(output[written..]);
        return written + text.Length;
    }

    /// <summary>The output must have room for twice the text.</summary>
    private static unsafe int AddCarriageReturns(ReadOnlySpan<byte> text, Span<byte> output)
    {
        fixed (byte* from = text, start = output)
        {
            // Lines are too short for a search and a copy each. Copy a whole block instead, and after each inserted CR
            // copy a block again, one byte further on; what that writes too much, the next copy overwrites.
            byte* to = start;
            int i = 0;
            for (; i + (2 * Block) <= text.Length; i += Block)
            {
                Unsafe.CopyBlockUnaligned(to + i, from + i, Block);
                ulong lineFeeds = Find(from + i)
                    | (Find(from + i + 16) << 16)
                    | (Find(from + i + 32) << 32)
                    | (Find(from + i + 48) << 48);
                for (; lineFeeds != 0; lineFeeds &= lineFeeds - 1)
                {
                    int at = i + BitOperations.TrailingZeroCount(lineFeeds);
                    if (at == 0 || from[at - 1] != Cr)
                    {
                        to++[at] = Cr;
                        Unsafe.CopyBlockUnaligned(to + at, from + at, Block);
                    }
                }
            }

            for (; i < text.Length; i++)
            {
                if (from[i] == Lf && (i == 0 || from[i - 1] != Cr))
                {
                    to++[i] = Cr;
                }

                to[i] = from[i];
            }

            return (int)(to - start) + text.Length;
        }

        // 128 bits is the widest vector that ahead-of-time code may assume; a wider one would send this
        // method to the JIT.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        static ulong Find(byte* at) =>
            Vector128.Equals(Vector128.Load(at), Vector128.Create(Lf)).ExtractMostSignificantBits();
    }
}
