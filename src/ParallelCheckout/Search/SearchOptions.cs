using ParallelCheckout.Search.Matching;
using ParallelCheckout.Search.Printing;
using ParallelCheckout.Search.Syntax;

namespace ParallelCheckout.Search;

internal enum BinaryFiles
{
    /// <summary>Say that one matches, and show no line of it.</summary>
    Mention,
    AsText,
    Skip,
}

/// <summary>
/// What to look for and how to show it. Filled from the settings, then from the flags, and only read after that.
/// </summary>
internal sealed class SearchOptions
{
    public List<SearchTerm> Terms { get; } = [];

    public PatternSyntax Syntax { get; set; }

    public TextUnit Unit { get; set; }

    public bool IgnoreCase { get; set; }

    public bool WholeWords { get; set; }

    public bool Invert { get; set; }

    public bool AllMatch { get; set; }

    /// <summary>A carriage return at the end of a line is hidden from the patterns.</summary>
    public bool Crlf { get; set; }

    public bool Decode { get; set; }

    public bool TextConversion { get; set; }

    public BinaryFiles Binary { get; set; }

    /// <summary>Negative for no limit.</summary>
    public int MaxCount { get; set; } = -1;

    public bool Quiet { get; set; }

    public bool ListMatching { get; set; }

    public bool ListOthers { get; set; }

    public bool Count { get; set; }

    public bool OnlyMatching { get; set; }

    public int Before { get; set; }

    public int After { get; set; }

    public bool FunctionLine { get; set; }

    public bool WholeFunction { get; set; }

    public bool FileNames { get; set; } = true;

    public bool FullNames { get; set; }

    /// <summary>Whether bytes above ASCII in a name are written as octal escapes.</summary>
    public bool QuoteNonAscii { get; set; } = true;

    public bool LineNumbers { get; set; }

    public bool Columns { get; set; }

    public bool NulSeparated { get; set; }

    public bool Heading { get; set; }

    public bool Break { get; set; }

    /// <summary>Null for no colour.</summary>
    public Palette? Palette { get; set; }

    public bool ShowsLines => !(Quiet || ListMatching || ListOthers || Count);

    /// <summary>An inverted line has no matching part, so git shows it whole.</summary>
    public bool ShowsOnlyMatches => OnlyMatching && !Invert;
}
