using System.Buffers;
using System.Text;
using ParallelCheckout.Search.Syntax;
using static ParallelCheckout.Search.Syntax.PatternNode;

namespace ParallelCheckout.Search.Matching;

/// <summary>
/// POSIX takes the longest match at a position, where .NET takes the first that it finds: "a|ab" in "ab".
/// Once .NET has found the start, this finds the end, by following every way through the pattern at once. One a worker.
/// </summary>
internal sealed class LongestMatch
{
    public const int MaxStates = 200_000;

    private readonly State accept = new(null, null);
    private readonly State entry;
    private readonly Stack<State> pending = new();
    private readonly List<State> waiting = [];
    private long step;

    public LongestMatch(PatternNode pattern) => entry = Build(pattern, accept);

    /// <summary>
    /// Where only single characters repeat and nothing branches, greed alone finds the longest match.
    /// </summary>
    public static bool IsNeededFor(PatternNode pattern) =>
        pattern.Has(node => node is Choice or Repeat { Body: not OneOf });

    /// <summary>How many states the pattern takes, at most; counted repeats multiply.</summary>
    public static double StatesOf(PatternNode node) => node switch
    {
        Sequence sequence => sequence.Items.Sum(StatesOf),
        Choice choice => choice.Options.Sum(option => StatesOf(option) + 1),
        Repeat repeat => (StatesOf(repeat.Body) + 1) * (repeat.Max ?? (repeat.Min + 1)),
        Group group => StatesOf(group.Body),
        _ => 1,
    };

    public int End(ReadOnlySpan<char> subject, int start)
    {
        int longest = start;
        pending.Push(entry);
        for (int at = start, width; pending.Count > 0; at += width)
        {
            int character = Rune.DecodeFromUtf16(subject[at..], out var rune, out width) == OperationStatus.Done
                ? rune.Value
                : -1;
            Spread(subject, at, character);
            longest = accept.SeenAt == step ? at : longest;
            foreach (var state in waiting)
            {
                pending.Push(state);
            }

            waiting.Clear();
        }

        return longest;
    }

    private static State Build(PatternNode node, State next) => node switch
    {
        Sequence sequence => Enumerable.Reverse(sequence.Items).Aggregate(next, (rest, item) => Build(item, rest)),
        Choice choice => choice.Options.Select(option => Build(option, next))
            .Aggregate((left, right) => new State(null, left) { Other = right }),
        Group group => Build(group.Body, next),
        Repeat repeat => Build(repeat, next),
        _ => new State(node, next),
    };

    private static State Build(Repeat repeat, State next)
    {
        var first = next;
        if (repeat.Max is null)
        {
            first = new State(null, next);
            first.Other = Build(repeat.Body, first);
        }

        for (int copy = repeat.Max ?? repeat.Min; copy > 0; copy--)
        {
            first = copy > repeat.Min
                ? new State(null, next) { Other = Build(repeat.Body, first) }
                : Build(repeat.Body, first);
        }

        return first;
    }

    private static bool Holds(WordEdge edge, ReadOnlySpan<char> before, ReadOnlySpan<char> after)
    {
        bool wordBefore = !before.IsEmpty
            && edge.Word.Contains(Rune.DecodeLastFromUtf16(before, out var last, out _) == OperationStatus.Done
                ? last.Value
                : before[^1]);
        bool wordAfter = !after.IsEmpty
            && edge.Word.Contains(
                Rune.DecodeFromUtf16(after, out var next, out _) == OperationStatus.Done ? next.Value : after[0]);
        return edge.Kind switch
        {
            EdgeKind.Start => !wordBefore && wordAfter,
            EdgeKind.End => wordBefore && !wordAfter,
            _ => (wordBefore != wordAfter) == (edge.Kind == EdgeKind.Either),
        };
    }

    /// <summary>
    /// Visits every state that is reached without reading, and notes those that follow the character.
    /// </summary>
    private void Spread(ReadOnlySpan<char> subject, int at, int character)
    {
        step++;
        while (pending.TryPop(out var state))
        {
            bool passes = state.SeenAt != step && state.Test switch
            {
                OneOf one => one.Set.Contains(character),
                WordEdge edge => Holds(edge, subject[..at], subject[at..]),
                Anchor anchor => at == (anchor.Kind == AnchorKind.LineStart ? 0 : subject.Length),
                _ => true,
            };
            state.SeenAt = step;
            if (passes && state.Test is OneOf)
            {
                waiting.Add(state.Next!);
            }
            else if (passes && state.Next is not null)
            {
                pending.Push(state.Next);
                pending.Push(state.Other ?? state.Next);
            }
        }
    }

    private sealed class State(PatternNode? test, State? next)
    {
        public PatternNode? Test => test;

        public State? Next => next;

        public State? Other { get; set; }

        public long SeenAt { get; set; }
    }
}
