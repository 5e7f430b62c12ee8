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

    public void Replay(IOutputSink sink)
    {
        for (int i = 0; i < Parts?.Count; i++)
        {
            sink.Accept(Parts[i]);
        }
    }
}

/// <summary>
/// Searches each blob once, however many paths and revisions hold it, and keeps the output within a budget.
/// </summary>
internal sealed class BlobResults
{
    private const long BudgetBytes = 48 << 20;

    private readonly Dictionary<ObjectId, BlobResult> known = [];
    private long keptBytes;

    /// <summary>The result for each of the first targets; null for a file of the work tree.</summary>
    public BlobResult?[] Search(SearchTarget[] targets, int count, Searchers searchers, WorkerPool pool, Action onFound)
    {
        MakeRoom();
        var results = new BlobResult?[count];
        Dictionary<SearchedRepository, List<int>> unseen = [];
        for (int i = 0; i < count; i++)
        {
            if (!targets[i].Id.IsNone && !known.TryGetValue(targets[i].Id, out results[i]))
            {
                known[targets[i].Id] = results[i] = new BlobResult();
                if (!unseen.TryGetValue(targets[i].Place.Repository, out var positions))
                {
                    unseen[targets[i].Place.Repository] = positions = [];
                }

                positions.Add(i);
            }
        }

        foreach (var (repository, positions) in unseen)
        {
            var ids = new ObjectId[positions.Count];
            for (int i = 0; i < ids.Length; i++)
            {
                ids[i] = targets[positions[i]].Id;
            }

            new BlobWalk(repository.Workspace.Objects, pool, ids, item => $"{targets[positions[item]].Path}")
                .Run(() => new Visitor(
                    this, searchers, item => (targets[positions[item]], results[positions[item]]!), onFound));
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

        public void Dispose() => searchers.Return(searcher);
    }
}
