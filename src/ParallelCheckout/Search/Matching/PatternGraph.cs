using System.Buffers;
using System.Text;
using ParallelCheckout.Search.Syntax;
using static ParallelCheckout.Search.Syntax.PatternNode;

namespace ParallelCheckout.Search.Matching;

/// <summary>
/// A pattern as a graph in which every way through is followed at once (Thompson's construction). What needs
/// backtracking is loosened, so the graph may match more than the pattern does, and never less. One a worker.
/// </summary>
internal sealed class PatternGraph
{
    private readonly List<Node> nodes = [];
    private readonly Stack<int> pending = new();
    private readonly List<int> ways = [];
    private readonly long[] seenAt;
    private readonly int accept;
    private long step;

    public PatternGraph(PatternNode pattern)
    {
        accept = Add(null, Node.Nowhere);
        Entry = Build(pattern, accept);
        seenAt = new long[nodes.Count];
    }

    public int Entry { get; }

    /// <summary>Whether the graph of this pattern matches just what the pattern does.</summary>
    public static bool IsExactFor(PatternNode pattern) =>
        !pattern.Has(node => node is BackReference or Group { Kind: not GroupKind.Capture });

    /// <summary>How many nodes the pattern takes, at most; counted repeats multiply.</summary>
    public static double SizeOf(PatternNode node) => node switch
    {
        Sequence sequence => sequence.Items.Sum(SizeOf),
        Choice choice => choice.Options.Sum(option => SizeOf(option) + 1),
        Repeat repeat => (SizeOf(repeat.Body) + 1) * (repeat.Max ?? (repeat.Min + 1)),
        Group group => SizeOf(group.Body),
        BackReference => 2,
        _ => 1,
    };

    /// <summary>
    /// Replaces the <paramref name="active"/> nodes by those that follow the character at <paramref name="at"/>.
    /// Returns whether a match ends before that character.
    /// </summary>
    public bool Advance(List<int> active, ReadOnlySpan<char> line, int at)
    {
        step++;
        active.ForEach(pending.Push);
        active.Clear();
        while (pending.TryPop(out int number))
        {
            if (number == Node.Nowhere || seenAt[number] == step)
            {
                continue;
            }

            seenAt[number] = step;
            var node = nodes[number];
            if (!Passes(node.Test, line, at))
            {
                continue;
            }

            if (node.Test is OneOf)
            {
                active.Add(node.Next);
            }
            else
            {
                pending.Push(node.Next);
                pending.Push(node.Other);
            }
        }

        return seenAt[accept] == step;
    }

    /// <summary>
    /// POSIX takes the longest match at a position, where .NET takes the first that it finds: "a|ab" in "ab".
    /// Once .NET has found the start, this finds the end.
    /// </summary>
    public int LongestEnd(ReadOnlySpan<char> subject, int start)
    {
        int longest = start;
        ways.Add(Entry);
        for (int at = start, width; ways.Count > 0; at += width)
        {
            Rune.DecodeFromUtf16(subject[at..], out _, out width);
            longest = Advance(ways, subject, at) ? at : longest;
        }

        return longest;
    }

    private static bool Passes(PatternNode? test, ReadOnlySpan<char> line, int at) => test switch
    {
        OneOf one => Rune.DecodeFromUtf16(line[at..], out var rune, out _) == OperationStatus.Done
            && one.Set.Contains(rune.Value),
        WordEdge edge => Holds(edge, line[..at], line[at..]),
        Anchor { Kind: AnchorKind.LineStart } => at == 0,
        Anchor { Kind: AnchorKind.LineEnd } => at == line.Length,
        _ => true,
    };

    private static bool Holds(WordEdge edge, ReadOnlySpan<char> before, ReadOnlySpan<char> after)
    {
        bool wordBefore = !before.IsEmpty && edge.Word.Contains(
            Rune.DecodeLastFromUtf16(before, out var last, out _) == OperationStatus.Done ? last.Value : before[^1]);
        bool wordAfter = !after.IsEmpty && edge.Word.Contains(
            Rune.DecodeFromUtf16(after, out var next, out _) == OperationStatus.Done ? next.Value : after[0]);
        return edge.Kind switch
        {
            EdgeKind.Start => !wordBefore && wordAfter,
            EdgeKind.End => wordBefore && !wordAfter,
            _ => (wordBefore != wordAfter) == (edge.Kind == EdgeKind.Either),
        };
    }

    private int Add(PatternNode? test, int next, int other = Node.Nowhere)
    {
        nodes.Add(new Node(test, next, other));
        return nodes.Count - 1;
    }

    private int Build(PatternNode node, int next) => node switch
    {
        Sequence sequence => Enumerable.Reverse(sequence.Items).Aggregate(next, (rest, item) => Build(item, rest)),
        Choice choice => choice.Options
            .Select(option => Build(option, next))
            .Aggregate((left, right) => Add(null, left, right)),
        Group { Kind: GroupKind.Capture or GroupKind.Atomic } group => Build(group.Body, next),
        Group => next,
        BackReference => Build(new Repeat(new OneOf(CharSet.All), 0, null), next),
        Repeat repeat => Build(repeat, next),
        _ => Add(node, next),
    };

    private int Build(Repeat repeat, int next)
    {
        int first = next;
        if (repeat.Max is null)
        {
            first = Add(null, next);
            int body = Build(repeat.Body, first);
            nodes[first] = new Node(null, next, body);
        }

        for (int copy = repeat.Max ?? repeat.Min; copy > 0; copy--)
        {
            int body = Build(repeat.Body, first);
            first = copy > repeat.Min ? Add(null, next, body) : body;
        }

        return first;
    }

    private readonly record struct Node(PatternNode? Test, int Next, int Other)
    {
        public const int Nowhere = -1;
    }
}
