using System.Text;

namespace ParallelCheckout.Search.Syntax;

internal enum PatternSyntax
{
    Basic,
    Extended,
    Fixed,
    Perl,
}

/// <summary>What one character is. Git takes this from the locale.</summary>
internal enum TextUnit
{
    /// <summary>A UTF-8 sequence. A byte that is part of none matches no set, not even '.'.</summary>
    Utf8,
    Byte,
}

internal sealed record PatternOptions(PatternSyntax Syntax, TextUnit Unit, bool IgnoreCase = false)
{
    public Encoding Encoding => Unit == TextUnit.Utf8 ? Encoding.UTF8 : Encoding.Latin1;
}
