namespace ParallelCheckout.Search.Syntax;

/// <summary>A parsed pattern, with nothing left in it of the syntax that it was written in.</summary>
internal abstract record PatternNode
{
    /// <summary>Whether this node or any below it passes the test.</summary>
    public bool Has(Predicate<PatternNode> test) => test(this) || this switch
    {
        Sequence sequence => Array.Exists(sequence.Items, item => item.Has(test)),
        Choice choice => Array.Exists(choice.Options, option => option.Has(test)),
        Repeat repeat => repeat.Body.Has(test),
        Group group => group.Body.Has(test),
        _ => false,
    };

    /// <summary>One character.</summary>
    public sealed record OneOf(CharSet Set) : PatternNode;

    public sealed record Sequence(PatternNode[] Items) : PatternNode;

    public sealed record Choice(PatternNode[] Options) : PatternNode;

    public sealed record Repeat(PatternNode Body, int Min, int? Max, bool IsLazy = false) : PatternNode;

    public sealed record Group(PatternNode Body, GroupKind Kind) : PatternNode;

    public sealed record Anchor(AnchorKind Kind) : PatternNode;

    /// <summary>
    /// Holds where being in <paramref name="Word"/> differs, or not, for the characters on each side.
    /// </summary>
    public sealed record WordEdge(EdgeKind Kind, CharSet Word) : PatternNode;

    public sealed record BackReference(int Number, bool IgnoreCase) : PatternNode;
}

internal enum GroupKind
{
    Capture,
    Atomic,
    Ahead,
    NotAhead,
    Behind,
    NotBehind,
}

internal enum AnchorKind
{
    LineStart,
    LineEnd,

    /// <summary>Perl's <c>\K</c>: the reported match starts here.</summary>
    MatchStart,
}

internal enum EdgeKind
{
    Either,
    Neither,
    Start,
    End,
}
