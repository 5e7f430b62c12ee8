using ParallelCheckout.Threading;

namespace ParallelCheckout.Objects;

/// <summary>
/// Wanted blobs of one pack, cut into jobs for the pool. A job is a stretch of one delta family, depth first.
/// </summary>
internal sealed class PackWalk
{
    /// <summary>Creating a file costs about as much as producing this many bytes.</summary>
    private const int VisitWeight = 32 * 1024;
    private const int DeltaWeight = 4 * 1024;
    private const int JobWeight = 16 * VisitWeight;

    private readonly DeltaForest forest;
    private readonly int[] items;
    private readonly Visit[] visits;
    private readonly Job[] jobs;
    private int visitCount;
    private int jobCount;
    private long totalWeight;

    /// <param name="offsets">Ascending; equal where items name one blob.</param>
    /// <param name="items">The item of each offset.</param>
    public PackWalk(
        Pack pack, ReadOnlySpan<long> offsets, int[] items, ObjectId[] ids, WorkerPool pool, int mostItemsAtOnce)
    {
        this.items = items;
        long[] distinct = new long[offsets.Length];
        int[] starts = new int[offsets.Length + 1];
        int count = 0;
        for (int i = 0; i < offsets.Length; i++)
        {
            if (i == 0 || offsets[i] != offsets[i - 1])
            {
                (distinct[count], starts[count]) = (offsets[i], i);
                count++;
            }
        }

        starts[count] = offsets.Length;
        forest = new DeltaForest(pack, distinct[..count], pool);
        visits = new Visit[items.Length];
        jobs = new Job[items.Length];
        foreach (int root in forest.Roots)
        {
            int first = visitCount;
            AddFamily(root, starts.AsSpan(0, count + 1), mostItemsAtOnce);
            if (forest[root].Entry.Type is not ObjectType.Blob and var type)
            {
                throw Damage.WrongType(ids[items[visits[first].Start]], type, ObjectType.Blob);
            }
        }
    }

    /// <summary>
    /// Runs the jobs: the heaviest first so that none holds up the end, the rest by <paramref name="rank"/>
    /// or in pack order.
    /// </summary>
    public void Run(WorkerPool pool, Func<BlobWorker> newWorker, Func<int, float>? rank)
    {
        long heavy = Math.Max(totalWeight / (32L * Environment.ProcessorCount), 4 * JobWeight);
        var isHeavy = Enumerable.Range(0, jobCount).ToLookup(j => jobs[j].Weight > heavy);
        int[] order = [.. isHeavy[true], .. isHeavy[false]];
        int heavyCount = isHeavy[true].Count();
        if (rank is not null)
        {
            float[] ranks = Array.ConvertAll(order, j => rank(items[visits[jobs[j].First].Start]));
            Array.Sort(ranks, order, heavyCount, jobCount - heavyCount);
        }

        pool.Run(jobCount, newWorker, (worker, position) =>
        {
            var job = jobs[order[position]];
            foreach (var visit in visits.AsSpan(job.First, job.Count))
            {
                pool.Cancellation.ThrowIfCancellationRequested();
                worker.Visitor.Visit(items.AsSpan(visit.Start, visit.Count), worker.Loader.Load(forest, visit.Node));
            }

            worker.Loader.DropAll();
        }, batch: totalWeight > 8 * JobWeight && jobCount < 64 ? 1 : 32, inOrder: rank is null ? heavyCount : jobCount);
    }

    private void AddFamily(int root, ReadOnlySpan<int> starts, int mostItemsAtOnce)
    {
        // A delta's result is unknown until it is inflated, but is usually near the size of its root.
        long size = forest[root].Entry.Length, weight = 0;
        int first = visitCount, depth = 0;
        for (int node = root; node != DeltaForest.None; node = forest.Next(node, ref depth))
        {
            weight += size / 4;
            var (at, end) = node < starts.Length - 1 ? (starts[node], starts[node + 1]) : default;
            while (at < end)
            {
                // A job that starts inside a family builds its bases again, so cut only where that is a small share.
                if (visitCount > first && weight >= Math.Max(JobWeight, 4 * (depth + 4) * (size + DeltaWeight)))
                {
                    AddJob(first, weight);
                    (first, weight) = (visitCount, 0);
                }

                int count = Math.Min(end - at, mostItemsAtOnce);
                visits[visitCount++] = new Visit(node, at, count);
                weight += count * (size + VisitWeight);
                at += count;
            }
        }

        AddJob(first, weight);
    }

    private void AddJob(int first, long weight)
    {
        jobs[jobCount++] = new Job(first, visitCount - first, weight);
        totalWeight += weight;
    }

    private readonly record struct Visit(int Node, int Start, int Count);

    private readonly record struct Job(int First, int Count, long Weight);
}
