using System.Buffers.Text;
using System.Text;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Repository.History;

/// <summary>
/// Answers questions of ancestry by marking what each side reaches, newest first, until the two have met. An answer is
/// null when it would take more than <paramref name="limit"/> commits. An instance serves one thread.
/// </summary>
/// <param name="shallow">The commits whose parents do not count.</param>
internal sealed class CommitWalk(ObjectReader reader, HashSet<ObjectId> shallow, int limit)
{
    /// <summary>How far the walk goes on when the dates say that it is over, since clocks can be wrong.</summary>
    private const int Slack = 5;

    private readonly Dictionary<ObjectId, Commit> commits = [];

    [Flags]
    private enum Marks
    {
        Ours = 1,
        Theirs = 2,
        Both = Ours | Theirs,

        /// <summary>An ancestor of a commit that both sides reach.</summary>
        Behind = Both | 4,
    }

    /// <summary>Newest first.</summary>
    public List<ObjectId>? MergeBases(ObjectId first, ObjectId second)
    {
        var shared = Mark(first, [second], Marks.Theirs)?.Where(pair => pair.Value == Marks.Both)
            .Select(pair => pair.Key).OrderByDescending(id => commits[id].Date).ToList();

        // Where dates are out of order, the walk may have ended before one of them was found behind another.
        foreach (var id in shared is { Count: > 1 } ? shared.ToArray() : [])
        {
            if (Mark(id, shared!.FindAll(other => other != id), Marks.Theirs) is not { } marks)
            {
                return null;
            }

            shared.RemoveAll(other => other == id && marks[id] != Marks.Ours);
        }

        return shared;
    }

    /// <summary>The commits that none of <paramref name="holders"/> reaches. These may be any objects.</summary>
    public int? CountUnheld(ObjectId commit, List<ObjectId> holders)
    {
        if (holders.Contains(commit))
        {
            return 0;
        }

        return holders.Count > limit
            ? null
            : Mark(commit, holders.FindAll(id => reader.Store.Contains(id) && IsCommit(id)), Marks.Behind)
                ?.Values.Count(marks => marks == Marks.Ours);

        bool IsCommit(ObjectId id) => reader.PeelTags(ref id) == ObjectType.Commit;
    }

    public (int Ahead, int Behind)? Divergence(ObjectId ours, ObjectId theirs) =>
        Mark(ours, [theirs], Marks.Theirs)?.Values is { } all
            ? (all.Count(marks => marks == Marks.Ours), all.Count(marks => marks == Marks.Theirs))
            : null;

    private Dictionary<ObjectId, Marks>? Mark(ObjectId ours, List<ObjectId> others, Marks ofOthers)
    {
        Dictionary<ObjectId, Marks> marked = [];
        PriorityQueue<(ObjectId Id, bool IsOpen), (long Age, int Turn)> queue = new();
        int open = 0, turn = 0;
        long oldestOpen = long.MaxValue;
        Add(reader.PeelToCommit(ours), Marks.Ours);
        others.ForEach(id => Add(reader.PeelToCommit(id), ofOthers));
        for (int slack = Slack; slack > 0 && queue.TryDequeue(out var next, out _);)
        {
            if (commits.Count > limit)
            {
                return null;
            }

            // A commit can still be reached from one that is no older.
            var (commit, marks) = (commits[next.Id], marked[next.Id]);
            oldestOpen = next.IsOpen ? Math.Min(oldestOpen, commit.Date) : oldestOpen;
            slack = open > 0 || commit.Date >= oldestOpen ? Slack : slack - 1;
            open -= next.IsOpen ? 1 : 0;
            commit.Parents.ForEach(parent => Add(parent, marks == Marks.Both ? Marks.Behind : marks));
        }

        return marked;

        void Add(ObjectId id, Marks more)
        {
            var old = marked.GetValueOrDefault(id);
            if ((old | more) is var marks && marks != old)
            {
                marked[id] = marks;
                open += marks == Marks.Behind ? 0 : 1;
                queue.Enqueue((id, marks != Marks.Behind), (-Read(id).Date, turn++));
            }
        }
    }

    private Commit Read(ObjectId id)
    {
        if (commits.TryGetValue(id, out var known))
        {
            return known;
        }

        List<ObjectId> parents = [];
        long date = 0;
        ReadOnlySpan<byte> text = reader.Read(id, ObjectType.Commit);
        foreach (var range in text.Split((byte)'\n'))
        {
            var line = text[range];
            if (line.StartsWith("parent "u8)
                && !shallow.Contains(id)
                && ObjectId.TryParse(Encoding.ASCII.GetString(line[7..]), out var parent))
            {
                parents.Add(parent);
            }
            else if (line.IsEmpty || line.StartsWith("committer "u8))
            {
                var time = line[(line.LastIndexOf((byte)'>') + 1)..].TrimStart((byte)' ');
                _ = Utf8Parser.TryParse(time, out date, out _);
                break;
            }
        }

        return commits[id] = new Commit(date, parents);
    }

    private sealed record Commit(long Date, List<ObjectId> Parents);
}
