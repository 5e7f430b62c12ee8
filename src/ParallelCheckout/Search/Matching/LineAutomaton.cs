using System.Runtime.InteropServices;
using ParallelCheckout.Search.Syntax;

namespace ParallelCheckout.Search.Matching;

/// <summary>
/// Runs a pattern over raw bytes at one table look-up each: a deterministic automaton whose states are made as the
/// text asks for them. It knows only ASCII, and leaves other lines to the regex engine. One a worker.
/// </summary>
internal sealed class LineAutomaton : ITextFinder
{
    public const int LargestGraph = 2000;

    // A state is the offset of its row in the table. No byte leads out of the first three.
    private const int Row = 256;
    private const int NotMadeYet = 0;
    private const int Matched = Row;
    private const int Unsure = 2 * Row;
    private const int LineStart = 3 * Row;
    private const int MostStates = 2048;

    private const int Lanes = 4;
    private const int ShortestLane = 48;
    private const int LongestLane = 512;

    private readonly PatternGraph graph;
    private readonly bool isExact;
    private readonly bool seesWords;
    private readonly List<Place> places = [default, default, default, new Place("", [])];
    private readonly Dictionary<string, int> states = [];
    private readonly List<int> active = [];
    private int[] table = new int[16 * Row];

    public LineAutomaton(PatternNode pattern)
    {
        graph = new PatternGraph(pattern);
        isExact = PatternGraph.IsExactFor(pattern);
        seesWords = pattern.Has(node => node is PatternNode.WordEdge);
        table.AsSpan(Matched, Row).Fill(Matched);
        table.AsSpan(Unsure, Row).Fill(Unsure);
    }

    /// <summary>Null when only the regex engine can tell.</summary>
    public bool? IsMatch(ReadOnlySpan<byte> line)
    {
        int state = LineStart;
        Walk(line, ref state);
        return Next(state, Line.Feed) switch
        {
            LineStart => false,
            Matched when isExact => true,
            _ => null,
        };
    }

    /// <summary>The haystack must start where a line does.</summary>
    public int IndexIn(ReadOnlySpan<byte> haystack)
    {
        // Where matches are dense, lanes would only be run in vain.
        int at = 0, end = StartOfLine(haystack, 2 * ShortestLane);
        while (at < haystack.Length)
        {
            int state = LineStart;
            int found = Walk(haystack[at..end], ref state);
            if (found >= 0)
            {
                return at + found;
            }

            if (haystack[end - 1] != Line.Feed)
            {
                return Next(state, Line.Feed) == LineStart ? -1 : end - 1;
            }

            (at, end) = SkipLinesThatFail(haystack, end);
        }

        return -1;
    }

    private static int StartOfLine(ReadOnlySpan<byte> text, int from) =>
        from < text.Length && text[from..].IndexOf(Line.Feed) is >= 0 and int feed ? from + feed + 1 : text.Length;

    /// <summary>
    /// Each look-up waits for the one before it, so four stretches of text are run side by side, in the time of one.
    /// Returns the first stretch that needs a closer look.
    /// </summary>
    private unsafe (int Start, int End) SkipLinesThatFail(ReadOnlySpan<byte> text, int at)
    {
        while (Math.Min((text.Length - at) / (Lanes + 1), LongestLane) is >= ShortestLane and int least)
        {
            int second = StartOfLine(text, at + least);
            int third = StartOfLine(text, second + least);
            int fourth = StartOfLine(text, third + least);
            int end = StartOfLine(text, fourth + least);

            // A lane that is shorter than the others runs on into the next, which is as good as any text.
            int steps = Math.Max(Math.Max(second - at, third - second), Math.Max(fourth - third, end - fourth));
            if (steps >= text.Length - fourth)
            {
                return (at, end);
            }

            nint a = LineStart, b = LineStart, c = LineStart, d = LineStart;
            fixed (int* rows = table)
            fixed (byte* start = text)
            {
                nint toB = second - at, toC = third - at, toD = fourth - at;
                for (byte* next = start + at, stop = next + steps; next < stop; next++)
                {
                    a = (rows + next[0])[a];
                    b = (rows + next[toB])[b];
                    c = (rows + next[toC])[c];
                    d = (rows + next[toD])[d];
                }
            }

            if (Math.Min(Math.Min(a, b), Math.Min(c, d)) < LineStart)
            {
                ReadOnlySpan<nint> reached = [a, b, c, d];
                ReadOnlySpan<int> starts = [at, second, third, fourth, end];
                int lane = reached.IndexOfAnyInRange(NotMadeYet, Unsure);
                return (starts[lane], starts[lane + 1]);
            }

            at = end;
        }

        return (at, text.Length);
    }

    /// <summary>The position of the byte at which a match shows or may be, or -1.</summary>
    private int Walk(ReadOnlySpan<byte> text, ref int state)
    {
        int current = state;
        for (int at = 0; at < text.Length; at++)
        {
            current = Next(current, text[at]);
            if (current < LineStart)
            {
                state = current;
                return at;
            }
        }

        state = current;
        return -1;
    }

    private int Next(int state, byte input)
    {
        int known = table[state + input];
        return known != NotMadeYet ? known : Learn(state, input);
    }

    private int Learn(int state, byte input)
    {
        int next = Follow(places[state / Row], input);
        table[state + input] = next;
        return next;
    }

    private int Follow(Place place, byte input)
    {
        if (input == Line.Feed)
        {
            return Advance(place, "") ? Matched : LineStart;
        }

        // Whether a line ends before its carriage return is not for this class to know.
        if (!char.IsAscii((char)input) || (input == '\r' && Advance(place, "")))
        {
            return Unsure;
        }

        bool inWord = seesWords && (char.IsAsciiLetterOrDigit((char)input) || input == '_');
        return Advance(place, ((char)input).ToString()) ? Matched : StateOf(inWord ? "a" : " ");
    }

    /// <summary>A match may also start here.</summary>
    private bool Advance(Place place, string input)
    {
        active.Clear();
        active.AddRange(place.Nodes);
        active.Add(graph.Entry);
        return graph.Advance(active, place.Before + input, place.Before.Length);
    }

    private int StateOf(string before)
    {
        active.Sort();
        string key = before + new string(MemoryMarshal.Cast<int, char>(CollectionsMarshal.AsSpan(active)));
        if (states.TryGetValue(key, out int state))
        {
            return state;
        }

        if (places.Count == MostStates)
        {
            return Unsure;
        }

        state = states[key] = places.Count * Row;
        places.Add(new Place(before, [.. active]));
        if (state == table.Length)
        {
            Array.Resize(ref table, 2 * table.Length);
        }

        return state;
    }

    /// <summary>What a state stands for.</summary>
    /// <param name="Before">A character of the kind that came last; none at the start of a line.</param>
    /// <param name="Nodes">Where in the graph the matches that have begun stand.</param>
    private readonly record struct Place(string Before, int[] Nodes);
}
