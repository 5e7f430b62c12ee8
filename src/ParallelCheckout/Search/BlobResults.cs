using ParallelCheckout.Objects;
using ParallelCheckout.Search.Printing;
using ParallelCheckout.Search.Sources;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Search;

/// <summary>What the search of one blob gave.</summary>
internal sealed class BlobResult
{
    public List<OutputPart>? Parts { get; set; }

    public FileRules? Rules { get; set; }

    /// <summary>The output did not fit in memory, so the blob is read again when its turn comes.</summary>
    public bool Dropped { get; set; }

    /// <summary>The same blob can be text at one path and binary at another.</summary>
    public bool HoldsFor(in SearchTarget target) => !Dropped && (Rules is null || Rules == target.Rules());
}

/// <summary>
/// Searches each blob once, however many paths and revisions hold it, and keeps the output within a budget.
/// </summary>
internal sealed class BlobResults
{
    private const long BudgetBytes = 48 << 20;

    private readonly Dictionary<ObjectId, BlobResult> known = [];
    private long keptBytes;

    /// <summary>The result for each target; null for a file of the work tree.</summary>
    public BlobResult?[] Search(List<SearchTarget> targets, Searchers searchers, WorkerPool pool, Action onFound)
    {
        MakeRoom();
        var results = new BlobResult?[targets.Count];
        List<int> unseen = [];
        for (int i = 0; i < results.Length; i++)
        {
            if (!targets[i].Id.IsNone && !known.TryGetValue(targets[i].Id, out results[i]))
            {
                known[targets[i].Id] = results[i] = new BlobResult();
                unseen.Add(i);
            }
        }

        foreach (var group in unseen.GroupBy(i => targets[i].Place.Repository))
        {
            int[] at = [.. group];
            var ids = Array.ConvertAll(at, i => targets[i].Id);
            new BlobWalk(group.Key.Workspace.Objects, pool, ids, item => $"{targets[at[item]].Path}")
                .Run(() => new Visitor(this, searchers, item => (targets[at[item]], results[at[item]]!), onFound));
        }

        return results;
    }

    private void MakeRoom()
    {
        if (keptBytes > BudgetBytes / 2)
        {
            keptBytes = 0;
            foreach (var (id, result) in known)
            {
                if (result.Parts is not null || result.Dropped)
                {
                    known.Remove(id);
                }
            }
        }
    }

    private sealed class Visitor(
        BlobResults owner,
        Searchers searchers,
        Func<int, (SearchTarget, BlobResult)> job,
        Action onFound) : IBlobVisitor, IOutputSink
    {
        private readonly FileSearcher searcher = searchers.Rent();
        private BlobResult result = null!;

        public void Visit(ReadOnlySpan<int> items, Blob blob)
        {
            foreach (int item in items)
            {
                (var target, result) = job(item);
                bool found = searcher.Search(target, blob, this);
                result.Rules = searcher.RulesUsed;
                if (found)
                {
                    onFound();
                }
            }
        }

        public bool Accept(OutputPart part)
        {
            result.Dropped = Interlocked.Add(ref owner.keptBytes, part.MemoryBytes) > BudgetBytes;
            if (!result.Dropped)
            {
                (result.Parts ??= []).Add(part);
            }

            return !result.Dropped;
        }

        public void Dispose() => searchers.Push(searcher);
    }
}
