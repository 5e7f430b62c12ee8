using System.Text;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Conversion;

/// <summary>A value of <c>working-tree-encoding</c>. The repository's side is always UTF-8. Immutable.</summary>
/// <param name="otherOrder">For those whose content may start with a BOM.</param>
internal sealed class WorkTreeEncoding(Encoding encoding, Encoding? otherOrder = null, bool hasBom = false)
{
    private static readonly UTF8Encoding Utf8 = new(encoderShouldEmitUTF8Identifier: false, throwOnInvalidBytes: true);

    public static bool IsUtf8(string name) => Simplify(name) is "UTF8";

    /// <summary>Null when .NET knows no such encoding, which leaves it to <see cref="GitIconv"/>.</summary>
    public static WorkTreeEncoding? Named(string name) => Simplify(name) switch
    {
        // Git leaves the byte order to iconv: glibc's writes little-endian, and the one on Windows and
        // macOS big-endian.
        "UTF16" => Unicode(16, bigEndian: !OperatingSystem.IsLinux(), hasBom: true),
        "UTF32" => Unicode(32, bigEndian: !OperatingSystem.IsLinux(), hasBom: true),
        "UTF16LEBOM" => Unicode(16, bigEndian: false, hasBom: true),
        "UTF16BEBOM" => Unicode(16, bigEndian: true, hasBom: true),
        "UTF16LE" => Unicode(16, bigEndian: false, hasBom: false),
        "UTF16BE" => Unicode(16, bigEndian: true, hasBom: false),
        "UTF32LE" => Unicode(32, bigEndian: false, hasBom: false),
        "UTF32BE" => Unicode(32, bigEndian: true, hasBom: false),

        // .NET takes these for UTF-16 in its own byte order.
        ['U', 'C', 'S', ..] or ['U', 'N', 'I', ..] => null,

        // Usual spellings of iconv's that .NET lacks.
        "EUCJP" or "UJIS" => CodePage("euc-jp"),
        "EUCKR" => CodePage("euc-kr"),
        "SHIFTJIS" or "WINDOWS31J" => CodePage("932"),
        ['C', 'P', .. var number] => CodePage(number),
        ['I', 'S', 'O', '8', '8', '5', '9', .. var part] => CodePage($"iso-8859-{part}"),
        var simple => CodePage(name.Split('/')[0]) ?? CodePage(simple),
    };

    /// <summary>
    /// False when the content is not UTF-8 or has a character that this encoding lacks; the output is then useless.
    /// </summary>
    public bool TryEncode(Blob content, Stream destination)
    {
        destination.Write(hasBom ? encoding.Preamble : default);
        return TryTranscode(content, skip: 0, Utf8, encoding, destination);
    }

    /// <summary>
    /// False when the content is not in this encoding, or lacks a BOM that the name demands, or has one
    /// that it forbids.
    /// </summary>
    public bool TryDecode(Blob content, Stream destination)
    {
        if (otherOrder is null)
        {
            return TryTranscode(content, skip: 0, encoding, Utf8, destination);
        }

        using var chunks = new Chunks(content);
        chunks.MoveNext();
        var marked = chunks.Current.StartsWith(encoding.Preamble) ? encoding
            : chunks.Current.StartsWith(otherOrder.Preamble) ? otherOrder
            : null;
        return hasBom == marked is not null
            && TryTranscode(content, marked?.Preamble.Length ?? 0, marked ?? encoding, Utf8, destination);
    }

    private static WorkTreeEncoding Unicode(int bits, bool bigEndian, bool hasBom) =>
        new(Strict(bits, bigEndian), Strict(bits, !bigEndian), hasBom);

    private static Encoding Strict(int bits, bool bigEndian) => bits == 16
        ? new UnicodeEncoding(bigEndian, byteOrderMark: true, throwOnInvalidBytes: true)
        : new UTF32Encoding(bigEndian, byteOrderMark: true, throwOnInvalidCharacters: true);

    /// <summary>Upper case, without punctuation or a tail such as ":1987" or "//TRANSLIT".</summary>
    private static string Simplify(string name) =>
        string.Concat(name.Split(':', '/')[0].Where(char.IsAsciiLetterOrDigit)).ToUpperInvariant();

    /// <param name="name">One of .NET's, or a number.</param>
    private static WorkTreeEncoding? CodePage(string name)
    {
        var pages = CodePagesEncodingProvider.Instance;
        var (encoder, decoder) = (EncoderFallback.ExceptionFallback, DecoderFallback.ExceptionFallback);
        try
        {
            // The provider lacks the few that are built in.
            return new(ushort.TryParse(name, out ushort page) && page > 0
                ? pages.GetEncoding(page, encoder, decoder) ?? Encoding.GetEncoding(page, encoder, decoder)
                : pages.GetEncoding(name, encoder, decoder) ?? Encoding.GetEncoding(name, encoder, decoder));
        }
        catch (Exception error) when (error is ArgumentException or NotSupportedException)
        {
            return null;
        }
    }

    private static bool TryTranscode(Blob content, int skip, Encoding from, Encoding to, Stream destination)
    {
        try
        {
            using var transcoder = Encoding.CreateTranscodingStream(destination, to, from, leaveOpen: true);
            using var chunks = new Chunks(content);
            for (; chunks.MoveNext(); skip = 0)
            {
                transcoder.Write(chunks.Current[skip..]);
            }

            return true;
        }
        catch (ArgumentException error) when (error is EncoderFallbackException or DecoderFallbackException)
        {
            return false;
        }
    }
}
