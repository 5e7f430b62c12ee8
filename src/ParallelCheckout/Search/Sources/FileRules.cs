using ParallelCheckout.Conversion;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Search.Sources;

/// <summary>
/// What a path's attributes and diff driver mean for a search. Paths with equal attributes share one. Thread-safe.
/// </summary>
/// <param name="IsBinary">Null when the content decides.</param>
internal sealed record FileRules(
    bool? IsBinary, Lazy<FunctionLines> FunctionLines, TextConverter? Converter, WorkTreeEncoding? Encoding)
{
    /// <summary>The text that --textconv or --decode makes of the content; null when it is searched as it is.</summary>
    public Spool? ToText(in SearchTarget target, Blob content, SearchOptions options)
    {
        if (options.TextConversion && Converter is not null)
        {
            return Converter.Run(target, content);
        }

        // A blob is UTF-8 whatever its working-tree-encoding.
        return options.Decode ? Decode(content, target.Id.IsNone ? Encoding : null) ?? DecodeByMark(content) : null;
    }

    private static Spool? Decode(Blob content, WorkTreeEncoding? from)
    {
        var text = from is null ? null : new Spool();
        if (text is null || from!.TryDecode(content, text))
        {
            return text;
        }

        text.Dispose();
        return null;
    }

    private static Spool? DecodeByMark(Blob content)
    {
        Span<byte> start = stackalloc byte[4];
        using var stream = content.IsInMemory ? null : content.Open();
        switch (stream is null
            ? content.Span
            : start[..stream.ReadAtLeast(start, start.Length, throwOnEndOfStream: false)])
        {
            case [0xFF, 0xFE, 0, 0, ..] or [0, 0, 0xFE, 0xFF, ..]:
                return Decode(content, WorkTreeEncoding.Named("UTF-32"));
            case [0xFF, 0xFE, ..] or [0xFE, 0xFF, ..]:
                return Decode(content, WorkTreeEncoding.Named("UTF-16"));
            case [0xEF, 0xBB, 0xBF, .. var rest]:
                var text = new Spool();
                text.Write(rest);
                stream?.CopyTo(text);
                return text;
            default:
                return null;
        }
    }
}
