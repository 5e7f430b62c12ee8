using ParallelCheckout.FileSystem;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Objects;

/// <summary>One worker's receiver of blobs.</summary>
internal interface IBlobVisitor : IDisposable
{
    /// <param name="items">The positions, among the ids asked for, that name this blob.</param>
    void Visit(ReadOnlySpan<int> items, Blob blob);
}

/// <summary>What one worker of a <see cref="BlobWalk"/> owns.</summary>
internal sealed record BlobWorker(BlobLoader Loader, IBlobVisitor Visitor) : IDisposable
{
    public void Dispose()
    {
        Loader.Dispose();
        Visitor.Dispose();
    }
}

/// <summary>
/// Hands many blobs to the pool's workers, in the order that is cheapest to read. Checkout and grep both stand on it.
/// </summary>
internal sealed class BlobWalk
{
    private readonly ObjectStore store;
    private readonly WorkerPool pool;
    private readonly ObjectId[] ids;
    private readonly ObjectLocation[] locations;

    /// <summary>
    /// Finds every blob, fetching in one batch those that a partial clone lacks, and fails if one is missing.
    /// </summary>
    /// <param name="describe">Names an item for that error.</param>
    public BlobWalk(ObjectStore store, WorkerPool pool, ObjectId[] ids, Func<int, string>? describe = null)
    {
        (this.store, this.pool, this.ids) = (store, pool, ids);
        locations = new ObjectLocation[ids.Length];
        pool.Run(ids.Length, () => Stream.Null, (_, item) => locations[item] = store.Locate(ids[item]), batch: 512);
        List<int> missing = [.. Enumerable.Range(0, ids.Length).Where(item => !locations[item].Exists)];
        if (missing.Count > 0)
        {
            store.Recover(missing.ConvertAll(item => ids[item]));
            foreach (int item in missing)
            {
                locations[item] = store.Locate(ids[item]) is { Exists: true } found
                    ? found
                    : throw store.Missing(ids[item], describe?.Invoke(item));
            }
        }
    }

    /// <summary>Above this, the items that name one blob are shared out over several visits.</summary>
    public int MostItemsAtOnce { get; init; } = int.MaxValue;

    public static void Run(
        ObjectStore store, WorkerPool pool, ReadOnlySpan<ObjectId> ids, Func<IBlobVisitor> newVisitor) =>
        new BlobWalk(store, pool, ids.ToArray()).Run(newVisitor);

    /// <param name="rank">
    /// Orders the work by item, lowest first, where that matters more than the order of the pack.
    /// </param>
    public void Run(Func<IBlobVisitor> newVisitor, Func<int, float>? rank = null)
    {
        using var large = new LargeBuffers();
        BlobWorker NewWorker() => new(new BlobLoader(large), newVisitor());

        foreach (var items in Enumerable.Range(0, ids.Length).GroupBy(item => locations[item].Pack))
        {
            if (items.Key is { } pack)
            {
                RunPacked(pack, [.. items], NewWorker, rank);
            }
            else
            {
                RunLoose(items, NewWorker, rank);
            }
        }
    }

    private void RunPacked(Pack pack, int[] items, Func<BlobWorker> newWorker, Func<int, float>? rank)
    {
        long[] offsets = Array.ConvertAll(items, item => locations[item].Offset);
        Array.Sort(offsets, items);
        foreach (var window in pack.Storage == StorageKind.Solid
            ? [Range.All]
            : ReadAhead.Pack(pack, offsets, wide: rank is not null))
        {
            new PackWalk(pack, offsets.AsSpan(window), items[window], ids, pool, MostItemsAtOnce)
                .Run(pool, newWorker, rank);
        }
    }

    private void RunLoose(IEnumerable<int> items, Func<BlobWorker> newWorker, Func<int, float>? rank)
    {
        List<int[]> groups =
            [.. items.GroupBy(item => locations[item].LoosePath).SelectMany(same => same.Chunk(MostItemsAtOnce))];
        if (rank is not null)
        {
            groups.Sort((a, b) => rank(a[0]).CompareTo(rank(b[0])));
        }

        string PathOf(int[] group) => locations[group[0]].LoosePath!;
        foreach (var window in store.Storage == StorageKind.Rotating
            ? ReadAhead.Files(groups.ConvertAll(PathOf))
            : [Range.All])
        {
            var (start, count) = window.GetOffsetAndLength(groups.Count);
            pool.Run(count, newWorker, (worker, i) =>
            {
                var group = groups[start + i];
                worker.Visitor.Visit(group, worker.Loader.LoadLoose(PathOf(group), ids[group[0]]));
                worker.Loader.DropAll();
            }, batch: 16, inOrder: rank is null ? 0 : count);
        }
    }
}
