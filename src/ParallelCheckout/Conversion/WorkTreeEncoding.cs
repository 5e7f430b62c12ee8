using System.Globalization;
using System.Text;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Conversion;

/// <summary>A value of <c>working-tree-encoding</c>. The repository's side is always UTF-8. Immutable.</summary>
internal sealed class WorkTreeEncoding
{
    private static readonly UTF8Encoding Utf8 = new(encoderShouldEmitUTF8Identifier: false, throwOnInvalidBytes: true);

    private readonly Encoding encoding;
    private readonly Encoding? otherOrder;
    private readonly bool hasBom;

    private WorkTreeEncoding(Encoding encoding, Encoding? otherOrder = null, bool hasBom = false)
    {
        this.encoding = encoding;
        this.otherOrder = otherOrder;
        this.hasBom = hasBom;
    }

    public static bool IsUtf8(string name) => Simplify(name) is "UTF8";

    /// <summary>Null when .NET knows no such encoding.</summary>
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
        "LATIN1" => CodePage("latin1"),
        _ => CodePage(name),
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

    private static string Simplify(string name) => name.Replace("-", "", StringComparison.Ordinal).ToUpperInvariant();

    private static WorkTreeEncoding Unicode(int bits, bool bigEndian, bool hasBom)
    {
        return new(Strict(bigEndian), Strict(!bigEndian), hasBom);

        Encoding Strict(bool order) => bits == 16
            ? new UnicodeEncoding(order, byteOrderMark: true, throwOnInvalidBytes: true)
            : new UTF32Encoding(order, byteOrderMark: true, throwOnInvalidCharacters: true);
    }

    private static WorkTreeEncoding? CodePage(string name)
    {
        var pages = CodePagesEncodingProvider.Instance;
        var (encoder, decoder) = (EncoderFallback.ExceptionFallback, DecoderFallback.ExceptionFallback);
        try
        {
            var found = name.StartsWith("cp", StringComparison.OrdinalIgnoreCase)
                && ushort.TryParse(name.AsSpan(2), NumberStyles.None, null, out ushort number)
                && number > 0
                ? pages.GetEncoding(number, encoder, decoder)
                : pages.GetEncoding(name, encoder, decoder);
            return new(found ?? Encoding.GetEncoding(name, encoder, decoder));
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
