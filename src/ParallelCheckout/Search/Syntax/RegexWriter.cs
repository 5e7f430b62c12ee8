using System.Globalization;
using static ParallelCheckout.Search.Syntax.PatternNode;

namespace ParallelCheckout.Search.Syntax;

/// <summary>What the lines that an expression is run on can hold.</summary>
internal enum Repertoire
{
    /// <summary>Sets stay small, and .NET's own <c>\b</c> is git's.</summary>
    Ascii,

    /// <summary>UTF-16, in which a lone low surrogate stands for a byte that is no character.</summary>
    Unicode,
}

/// <summary>
/// Writes a pattern in .NET's syntax. Sets are spelled out, so that none of .NET's own rules for
/// classes and case apply.
/// </summary>
internal sealed class RegexWriter(Repertoire repertoire)
{
    /// <summary>The group that marks where <c>\K</c> was passed.</summary>
    public const string MatchStartGroup = "start";

    private const int FirstPair = 0x10000;

    public string Write(PatternNode pattern)
    {
        // These could hold between the halves of a surrogate pair.
        bool needsGuard = repertoire == Repertoire.Unicode
            && pattern.Has(node => node is WordEdge or Group { Kind: GroupKind.NotAhead or GroupKind.NotBehind });
        return (needsGuard ? @"(?<![\uD800-\uDBFF])" : "") + Spell(pattern);
    }

    private static string Escape(int unit) => string.Create(CultureInfo.InvariantCulture, $@"\u{unit:X4}");

    private static string Bracket(IEnumerable<CharRange> ranges)
    {
        string members = string.Concat(ranges.Select(range =>
            range.First == range.Last ? Escape(range.First) : $"{Escape(range.First)}-{Escape(range.Last)}"));
        return members.Length == 0 ? @"[^\u0000-\uFFFF]" : $"[{members}]";
    }

    /// <summary>One alternative for each run of high surrogates that take the same low ones.</summary>
    private static IEnumerable<string> Pairs(CharSet set)
    {
        const int Block = 0x400;
        var lowsByHigh = new SortedDictionary<int, List<CharRange>>();
        foreach (var (first, last) in (set & CharSet.Range(FirstPair, CharSet.LastCodePoint)).Ranges)
        {
            for (int start = first; start <= last; start = (start | (Block - 1)) + 1)
            {
                int high = 0xD800 + ((start - FirstPair) / Block);
                lowsByHigh.TryAdd(high, []);
                lowsByHigh[high].Add(
                    new CharRange(0xDC00 + (start % Block), 0xDC00 + (Math.Min(last, start | (Block - 1)) % Block)));
            }
        }

        return lowsByHigh
            .GroupBy(entry => Bracket(entry.Value), entry => CharSet.Of(entry.Key))
            .Select(highs => Bracket(highs.Aggregate((all, high) => all | high).Ranges) + highs.Key);
    }

    private string OneCharacter(CharSet set)
    {
        if (repertoire == Repertoire.Ascii)
        {
            return Bracket((set & CharClasses.Ascii).Ranges);
        }

        string single = Bracket((set & (CharSet.Range(0, 0xD7FF) | CharSet.Range(0xE000, 0xFFFF))).Ranges);
        return set.Ranges.Any(range => range.Last >= FirstPair)
            ? $"(?:{single}|{string.Join('|', Pairs(set))})"
            : single;
    }

    private string Edge(WordEdge edge)
    {
        if (repertoire == Repertoire.Ascii && edge.Kind is EdgeKind.Either or EdgeKind.Neither)
        {
            return edge.Kind == EdgeKind.Either ? @"\b" : @"\B";
        }

        string word = OneCharacter(edge.Word);
        word = repertoire == Repertoire.Unicode && edge.Word.Contains(CharSet.StrayLetter)
            ? $@"(?:{word}|(?<![\uD800-\uDBFF]){Escape(CharSet.StrayLetter)})"
            : word;
        return edge.Kind switch
        {
            EdgeKind.Start => $"(?<!{word})(?={word})",
            EdgeKind.End => $"(?<={word})(?!{word})",
            EdgeKind.Either => $"(?:(?<!{word})(?={word})|(?<={word})(?!{word}))",
            _ => $"(?:(?<={word})(?={word})|(?<!{word})(?!{word}))",
        };
    }

    private string Spell(PatternNode node) => node switch
    {
        Sequence sequence => string.Concat(sequence.Items.Select(Spell)),
        Choice choice => $"(?:{string.Join('|', choice.Options.Select(Spell))})",
        Repeat repeat => $"(?:{Spell(repeat.Body)}){{{repeat.Min},{repeat.Max}}}{(repeat.IsLazy ? "?" : "")}",
        Group { Kind: GroupKind.Capture } group => $"({Spell(group.Body)})",
        Group { Kind: GroupKind.Atomic } group => $"(?>{Spell(group.Body)})",
        Group { Kind: GroupKind.Ahead } group => $"(?={Spell(group.Body)})",
        Group { Kind: GroupKind.NotAhead } group => $"(?!{Spell(group.Body)})",
        Group { Kind: GroupKind.Behind } group => $"(?<={Spell(group.Body)})",
        Group group => $"(?<!{Spell(group.Body)})",
        OneOf one => OneCharacter(one.Set),
        WordEdge edge => Edge(edge),
        BackReference reference => $@"(?{(reference.IgnoreCase ? "i" : "")}:\k<{reference.Number}>)",
        Anchor { Kind: AnchorKind.LineStart } => @"\A",
        Anchor { Kind: AnchorKind.LineEnd } => @"\z",
        _ => $"(?<{MatchStartGroup}>)",
    };
}
