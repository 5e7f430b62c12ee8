using System.Text;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Conversion;

/// <summary>A value of <c>working-tree-encoding</c>. The repository's side is always UTF-8. Immutable.</summary>
internal sealed class WorkTreeEncoding
{
    private static readonly UTF8Encoding Utf8 = new(encoderShouldEmitUTF8Identifier: false, throwOnInvalidBytes: true);

    private static readonly string[] Families =
        ["ARMSCII", "BIG5", "CP", "EUC", "GEORGIAN", "IBM", "ISO", "KOI", "LATIN", "MAC", "TCVN", "UTF7", "VISCII"];

    private readonly Encoding encoding;
    private readonly Encoding? otherOrder;
    private readonly bool hasBom;

    private WorkTreeEncoding(Encoding encoding, Encoding? otherOrder = null, bool hasBom = false)
    {
        this.encoding = encoding;
        this.otherOrder = otherOrder;
        this.hasBom = hasBom;
    }

    /// <summary>It has no characters past U+FFFF.</summary>
    private bool IsUcs2 { get; init; }

    public static bool IsUtf8(string name) => CodePageNames.Simplify(name) is "UTF8";

    /// <summary>
    /// One that iconv has and .NET lacks. Left in UTF-8, as with a name that nobody knows, the file would be garbled by
    /// the next <c>git add</c>.
    /// </summary>
    public static bool IsOnlyGits(string name) =>
        CodePageNames.Simplify(name) is var simple
        && Array.Exists(Families, family => simple.StartsWith(family, StringComparison.Ordinal))
        && Named(name) is null;

    /// <summary>Null when .NET knows no such encoding.</summary>
    public static WorkTreeEncoding? Named(string name) => CodePageNames.Simplify(name) switch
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
        "UCS2" => Ucs2(bigEndian: !OperatingSystem.IsLinux()),
        "UCS2LE" or "UNICODELITTLE" => Ucs2(bigEndian: false),
        "UCS2BE" or "UNICODEBIG" => Ucs2(bigEndian: true),
        "UCS4LE" => new(Strict(32, bigEndian: false)),
        "UCS4" or "UCS4BE" => new(Strict(32, bigEndian: true)),
        var simple => CodePage(CodePageNames.Find(simple), name),
    };

    /// <summary>
    /// False when the content is not UTF-8 or has a character that this encoding lacks; the output is then useless.
    /// </summary>
    public bool TryEncode(Blob content, Stream destination)
    {
        destination.Write(hasBom ? encoding.Preamble : default);
        return !(IsUcs2 && HasFourByteCharacter(content))
            && TryTranscode(content, skip: 0, Utf8, encoding, destination);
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

    private static WorkTreeEncoding Ucs2(bool bigEndian) => new(Strict(16, bigEndian)) { IsUcs2 = true };

    private static Encoding Strict(int bits, bool bigEndian) => bits == 16
        ? new UnicodeEncoding(bigEndian, byteOrderMark: true, throwOnInvalidBytes: true)
        : new UTF32Encoding(bigEndian, byteOrderMark: true, throwOnInvalidCharacters: true);

    private static WorkTreeEncoding? CodePage(int? number, string name)
    {
        var pages = CodePagesEncodingProvider.Instance;
        var (encoder, decoder) = (EncoderFallback.ExceptionFallback, DecoderFallback.ExceptionFallback);
        try
        {
            // The provider lacks the few that are built in.
            return new(number is { } page
                ? pages.GetEncoding(page, encoder, decoder) ?? Encoding.GetEncoding(page, encoder, decoder)
                : pages.GetEncoding(name, encoder, decoder) ?? Encoding.GetEncoding(name, encoder, decoder));
        }
        catch (Exception error) when (error is ArgumentException or NotSupportedException)
        {
            return null;
        }
    }

    private static bool HasFourByteCharacter(Blob content)
    {
        using var chunks = new Chunks(content);
        while (chunks.MoveNext())
        {
            if (chunks.Current.ContainsAnyInRange((byte)0xF0, byte.MaxValue))
            {
                return true;
            }
        }

        return false;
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
