using System.Text;
using static ParallelCheckout.Search.Syntax.PatternNode;

namespace ParallelCheckout.Search.Syntax;

/// <summary>
/// Finds a few texts of which every match of a pattern holds one, so that the regex engine need see no other line.
/// </summary>
internal sealed class RequiredText
{
    private const int MaxTexts = 16;
    private const int MaxRunLength = 24;
    private const int MaxSetSize = 10;

    // In passes over the file: what the engine costs when it has to read all of it.
    private const double EngineCost = 60;

    private readonly HashSet<string> strays = [];

    public RequiredText(PatternNode pattern)
    {
        var texts = Required(pattern);
        Texts = Cost(texts) < EngineCost ? [.. texts!, .. strays] : null;
    }

    /// <summary>Null when looking for them would cost more than it saves.</summary>
    public List<string>? Texts { get; }

    /// <summary>Whether ASCII letters in the texts stand for either case.</summary>
    public bool IgnoreCase { get; private set; }

    /// <summary>A rough share of source text that is this character, given the one before it.</summary>
    public static double Frequency(int character) => character switch
    {
        ' ' or '\t' => 0.3,
        'e' or 't' or 'i' or 'n' or 'r' or 's' or 'a' or '_' or '0' => 0.25,
        'o' or 'c' or 'd' or 'l' or 'u' or 'p' or 'm' or 'f' => 0.18,
        (>= 'a' and <= 'z') or '(' or ')' or ',' or ';' => 0.12,
        _ => 0.08,
    };

    private static double Cost(List<string>? texts)
    {
        const double CharactersInALine = 10;
        double cost = texts is null ? double.PositiveInfinity : 0;
        foreach (string text in texts ?? [])
        {
            double share = CharactersInALine;
            int letters = 0;
            foreach (char character in text)
            {
                // People search for words, and after a few letters the rest of a word is no surprise.
                letters = char.IsAsciiLetterLower(character) ? letters + 1 : 0;
                share *= letters > 3 ? 0.8 : Frequency(character);
            }

            cost += 1 + (EngineCost * Math.Min(1, share));
        }

        return cost;
    }

    private static List<string>? Cheaper(List<string>? left, List<string>? right) =>
        Cost(right) < Cost(left) ? right : left;

    private List<string>? Required(PatternNode node) => node switch
    {
        Sequence sequence => RequiredInSequence(sequence.Items),
        Choice choice => Union(choice.Options, Required),
        Repeat { Min: > 0 } repeat => Required(repeat.Body),
        Group { Kind: not (GroupKind.NotAhead or GroupKind.NotBehind) } group => Required(group.Body),
        OneOf => Exact(node),
        _ => null,
    };

    private List<string>? RequiredInSequence(PatternNode[] items)
    {
        var exact = Array.ConvertAll(items, Exact);
        List<string>? best = null;
        for (int first = 0; first < items.Length; first++)
        {
            best = Cheaper(best, Required(items[first]));
            List<string>? run = [""];
            for (int i = first; run is not null && i < Math.Min(items.Length, first + MaxRunLength); i++)
            {
                run = Product(run, exact[i]);
                best = Cheaper(best, run);
            }
        }

        return best;
    }

    /// <summary>Every text that the node can match, when those are few.</summary>
    private List<string>? Exact(PatternNode node) => node switch
    {
        OneOf one =>
            one.Set.Members.Take(MaxSetSize + 1).ToList() is { Count: <= MaxSetSize } few ? Spellings(few) : null,
        Sequence { Items.Length: <= 4 * MaxRunLength } sequence => sequence.Items.Aggregate(
            (List<string>?)[""], (texts, item) => texts is null ? null : Product(texts, Exact(item))),
        Choice choice => Union(choice.Options, Exact),
        Repeat { Min: 0, Max: 1 } optional => Exact(optional.Body) is { } body ? ["", .. body] : null,
        Group { Kind: GroupKind.Capture or GroupKind.Atomic } group => Exact(group.Body),
        Anchor or WordEdge or Group => [""],
        _ => null,
    };

    /// <summary>
    /// Letters such as the Kelvin sign are a third case of an ASCII letter. They would multiply the texts, and are
    /// so rare that each is looked for on its own.
    /// </summary>
    private List<string> Spellings(List<int> members)
    {
        var texts = new List<string>();
        foreach (int member in members)
        {
            if (member is 0x131 or 0x17F or 0x212A && members[0] < 0x80)
            {
                strays.Add(char.ConvertFromUtf32(member));
            }
            else if (member is >= 'A' and <= 'Z' && members.Contains(member | 0x20))
            {
                IgnoreCase = true;
            }
            else if (Rune.IsValid(member))
            {
                texts.Add(char.ConvertFromUtf32(member));
            }
        }

        return texts;
    }

    private static List<string>? Union(PatternNode[] nodes, Func<PatternNode, List<string>?> textsOf)
    {
        var all = new HashSet<string>();
        foreach (var node in nodes)
        {
            if (textsOf(node) is not { } texts)
            {
                return null;
            }

            all.UnionWith(texts);
        }

        return [.. all];
    }

    private static List<string>? Product(List<string> heads, List<string>? tails) =>
        tails is null || heads.Count * tails.Count > MaxTexts
            ? null
            : [.. heads.SelectMany(head => tails.Select(tail => head + tail))];
}
