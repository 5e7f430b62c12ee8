using System.Globalization;
using System.Text;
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
internal sealed class RegexWriter
{
    /// <summary>The group that marks where <c>\K</c> was passed.</summary>
    public const string MatchStartGroup = "start";

    private const int FirstPair = 0x10000;

    private readonly StringBuilder text = new();
    private readonly Repertoire repertoire;

    private RegexWriter(Repertoire repertoire) => this.repertoire = repertoire;

    public static string Write(PatternNode pattern, Repertoire repertoire)
    {
        var writer = new RegexWriter(repertoire);
        if (repertoire == Repertoire.Unicode
            && pattern.Has(node => node is WordEdge or Group { Kind: GroupKind.NotAhead or GroupKind.NotBehind }))
        {
            // These could hold between the halves of a surrogate pair.
            writer.text.Append(@"(?<![\uD800-\uDBFF])");
        }

        writer.Append(pattern);
        return writer.text.ToString();
    }

    private static string Escape(int unit) => string.Create(CultureInfo.InvariantCulture, $@"\u{unit:X4}");

    private static string Bracket(IEnumerable<CharRange> ranges)
    {
        var members = new StringBuilder();
        foreach (var (first, last) in ranges)
        {
            members.Append(first == last ? Escape(first) : $"{Escape(first)}-{Escape(last)}");
        }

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

    private void Append(PatternNode node)
    {
        switch (node)
        {
            case Sequence sequence:
                Array.ForEach(sequence.Items, Append);
                break;
            case Choice choice:
                for (int i = 0; i < choice.Options.Length; i++)
                {
                    text.Append(i == 0 ? "(?:" : "|");
                    Append(choice.Options[i]);
                }

                text.Append(')');
                break;
            case Repeat repeat:
                Enclose("(?:", repeat.Body);
                text.Append(
                    CultureInfo.InvariantCulture,
                    $"{{{repeat.Min},{repeat.Max}}}{(repeat.Appetite == Appetite.Lazy ? "?" : "")}");
                break;
            case Group group:
                Enclose(
                    group.Kind switch
                    {
                        GroupKind.Capture => "(",
                        GroupKind.Atomic => "(?>",
                        GroupKind.Ahead => "(?=",
                        GroupKind.NotAhead => "(?!",
                        GroupKind.Behind => "(?<=",
                        _ => "(?<!",
                    },
                    group.Body);
                break;
            default:
                text.Append(node switch
                {
                    OneOf one => OneCharacter(one.Set),
                    WordEdge edge => Edge(edge),
                    BackReference reference => $@"(?{(reference.IgnoreCase ? "i" : "")}:\k<{reference.Number}>)",
                    Anchor { Kind: AnchorKind.LineStart } => @"\A",
                    Anchor { Kind: AnchorKind.LineEnd } => @"\z",
                    _ => $"(?<{MatchStartGroup}>)",
                });
                break;
        }
    }

    private void Enclose(string opening, PatternNode body)
    {
        text.Append(opening);
        Append(body);
        text.Append(')');
    }
}
