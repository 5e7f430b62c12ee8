using System.Text;
using ParallelCheckout.Search.Syntax;
using static ParallelCheckout.Search.Syntax.PatternNode;

namespace ParallelCheckout.Search.Matching;

/// <summary>
/// POSIX takes the longest match at a position, where .NET takes the first that it finds: "a|ab" in "ab".
/// Once .NET has found the start, this finds the end, by following every way through the pattern at once. One a worker.
/// </summary>
internal sealed class LongestMatch(PatternNode pattern)
{
    public const int LargestGraph = 200_000;

    private readonly PatternGraph graph = new(pattern);
    private readonly List<int> active = [];

    /// <summary>
    /// Where only single characters repeat and nothing branches, greed alone finds the longest match.
    /// </summary>
    public static bool IsNeededFor(PatternNode pattern) =>
        pattern.Has(node => node is Choice or Repeat { Body: not OneOf });

    public int End(ReadOnlySpan<char> subject, int start)
    {
        int longest = start;
        active.Add(graph.Entry);
        for (int at = start, width; active.Count > 0; at += width)
        {
            Rune.DecodeFromUtf16(subject[at..], out _, out width);
            longest = graph.Advance(active, subject, at) ? at : longest;
        }

        return longest;
    }
}
