using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Conversion;

/// <summary>Whether a file's line endings are converted.</summary>
internal enum TextRule : byte
{
    Never,
    Always,

    /// <summary>If the content looks like text.</summary>
    Auto,
}

/// <summary>All that the attributes and the configuration say about converting one path.</summary>
/// <param name="Text">Whether line endings are converted.</param>
/// <param name="Crlf">Whether text has CRLF on disk.</param>
/// <param name="Ident">How <c>$Id$</c> is expanded, if at all.</param>
/// <param name="Encoding">The name of the encoding on disk, unless that is UTF-8.</param>
/// <param name="Filter">The driver that the <c>filter</c> attribute names, configured or not.</param>
internal readonly record struct ConversionPlan(
    TextRule Text, bool Crlf, IdentDialect? Ident = null, string? Encoding = null, FilterDriver? Filter = null)
{
    public bool IsLineEndingsOnly => Ident is null && Encoding is null && Filter is null;

    /// <summary>
    /// Content that was committed with CRLF stays as it is under <c>text=auto</c>, mixed endings included.
    /// </summary>
    public bool AddsCarriageReturns(Blob content) =>
        Crlf
        && (Text == TextRule.Always
            || (Text == TextRule.Auto && LineEndings.Classify(content) == TextShape.TextWithoutCrlf));
}
