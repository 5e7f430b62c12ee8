namespace ParallelCheckout.Search.Syntax;

internal readonly record struct CharRange(int First, int Last);

/// <summary>An immutable set of code points.</summary>
internal sealed class CharSet
{
    public const int LastCodePoint = 0x10FFFF;

    /// <summary>Stands in a line for a byte that is no character, which nothing matches.</summary>
    public const char StrayByte = '\uDFFF';

    /// <summary>The same for one that would be a letter in Latin-1: for the C library, no word ends there.</summary>
    public const char StrayLetter = '\uDFFE';

    // Sorted positions at which membership flips, starting outside the set.
    private readonly int[] edges;

    private CharSet(int[] edges) => this.edges = edges;

    public static CharSet Empty { get; } = new([]);

    public static CharSet All { get; } = Range(0, LastCodePoint);

    public IEnumerable<CharRange> Ranges => edges.Chunk(2).Select(pair => new CharRange(pair[0], pair[1] - 1));

    public IEnumerable<int> Members => edges.Chunk(2).SelectMany(pair => Enumerable.Range(pair[0], pair[1] - pair[0]));

    public static CharSet operator |(CharSet left, CharSet right) => Combine(left, right, static (a, b) => a || b);

    public static CharSet operator &(CharSet left, CharSet right) => Combine(left, right, static (a, b) => a && b);

    public static CharSet operator -(CharSet left, CharSet right) => Combine(left, right, static (a, b) => a && !b);

    public static CharSet operator ~(CharSet set) => All - set;

    public static CharSet Range(int first, int last) => new([first, last + 1]);

    public static CharSet Of(int member) => Range(member, member);

    public static CharSet Of(string members) => members.Aggregate(Empty, (set, member) => set | Of(member));

    /// <summary>The members from a list of ascending positions, each saying what holds from there on.</summary>
    public static CharSet FromRuns(IEnumerable<int> starts, Func<int, bool> isMember)
    {
        var edges = new List<int>();
        foreach (int start in starts)
        {
            if (isMember(start) != (edges.Count % 2 == 1))
            {
                edges.Add(start);
            }
        }

        return new(edges.Count % 2 == 1 ? [.. edges, LastCodePoint + 1] : [.. edges]);
    }

    public bool Contains(int codePoint)
    {
        int found = Array.BinarySearch(edges, codePoint);
        return (found >= 0 ? found + 1 : ~found) % 2 == 1;
    }

    private static CharSet Combine(CharSet left, CharSet right, Func<bool, bool, bool> rule)
    {
        int[] starts = [.. left.edges, .. right.edges];
        Array.Sort(starts);
        return FromRuns(starts, start => rule(left.Contains(start), right.Contains(start)));
    }
}
