namespace ParallelCheckout.Search.Syntax;

/// <summary>A parsed pattern, with nothing left in it of the syntax that it was written in.</summary>
internal abstract record PatternNode
{
    protected virtual PatternNode[] Children => [];

    /// <summary>Whether this node or any below it passes the test.</summary>
    public bool Has(Predicate<PatternNode> test) => test(this) || Array.Exists(Children, child => child.Has(test));

    /// <summary>One character.</summary>
    public sealed record OneOf(CharSet Set) : PatternNode;

    public sealed record Sequence(PatternNode[] Items) : PatternNode
    {
        protected override PatternNode[] Children => Items;
    }

    public sealed record Choice(PatternNode[] Options) : PatternNode
    {
        protected override PatternNode[] Children => Options;
    }

    public sealed record Repeat(PatternNode Body, int Min, int? Max, Appetite Appetite = Appetite.Greedy) : PatternNode
    {
        protected override PatternNode[] Children => [Body];
    }

    public sealed record Group(PatternNode Body, GroupKind Kind) : PatternNode
    {
        protected override PatternNode[] Children => [Body];
    }

    public sealed record Anchor(AnchorKind Kind) : PatternNode;

    /// <summary>
    /// Holds where being in <paramref name="Word"/> differs, or not, for the characters on each side.
    /// </summary>
    public sealed record WordEdge(EdgeKind Kind, CharSet Word) : PatternNode;

    public sealed record BackReference(int Number, bool IgnoreCase) : PatternNode;
}

internal enum Appetite
{
    Greedy,
    Lazy,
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
