using System.Buffers.Binary;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Objects.Indexing;

/// <summary>
/// Does the work of <c>git index-pack --stdin</c> for a repository that has no objects yet, and lends the objects out
/// on the way. One thread receives and one inflates. The pool applies deltas and hashes, but only within a call that
/// asks for objects, so no blob goes by while the caller is still deciding which it wants.
/// </summary>
internal sealed class PackIndexer : IArrivingObjects, IDisposable
{
    private const int ScanReadAhead = 512 * 1024;
    private const int RebuildReadAhead = 4096;
    private const int ObjectsPerBatch = 16;

    /// <summary>Each worker's own cache of bases while it walks a family.</summary>
    private const int FamilyCacheBytes = 4 << 20;

    private const int MostLargeFamiliesAtOnce = 2;

    /// <summary>How many objects are taken in before a reader looks again for the one that it waits for.</summary>
    private const int ObjectsPerLook = 4096;

    private readonly ObjectFormat format;
    private readonly WorkerPool pool;
    private readonly WritePolicy policy;
    private readonly CancellationTokenSource stop;
    private readonly ReceivedPack pack;
    private readonly ObjectQueue queue;
    private readonly ObjectTable table;
    private readonly BaseCache cache;
    private readonly Rebuilder rebuilder;
    private readonly WaitingDeltas waiting;
    private readonly ObjectMaker maker;
    private readonly Connectivity? connectivity;
    private readonly Task<ObjectId> scanning;
    private readonly string? spillFolder;
    private readonly Lock taking = new();

    /// <summary>Returns when the pack's header has come.</summary>
    /// <param name="isSelfContained">The pack must hold every object that its objects name.</param>
    /// <param name="cacheBytes">Null suits the cache of delta bases to the number of objects.</param>
    public PackIndexer(
        Stream source,
        string packFolder,
        ObjectFormat format,
        WorkerPool pool,
        bool isSelfContained,
        WritePolicy policy,
        long? cacheBytes = null)
    {
        (this.format, this.pool, this.policy) = (format, pool, policy);
        queue = new ObjectQueue(pool.NoteLackOfWork);
        stop = CancellationTokenSource.CreateLinkedTokenSource(pool.Cancellation);
        pack = new ReceivedPack(source, packFolder, format, policy, stop.Token);
        try
        {
            table = new ObjectTable(ReadObjectCount());
        }
        catch
        {
            Discard();
            throw;
        }

        // A long history has many trees whose last version lies far back.
        cache = new BaseCache(cacheBytes ?? Math.Clamp(64L * table.Promised, 12 << 20, 96 << 20));
        connectivity = isSelfContained ? new Connectivity(table, format) : null;

        // A spilled blob is mapped, which on a share turns an I/O error into a crash.
        spillFolder = Storage.Probe(packFolder) == StorageKind.Remote ? null : packFolder;
        rebuilder = NewRebuilder(cache);
        waiting = new WaitingDeltas(table);
        maker = new ObjectMaker(format, table, queue, waiting, connectivity);
        scanning = Background.Run(Scan);
    }

    public int ObjectCount => table.Promised;

    public int ObjectsIndexed => table.NamedCount;

    public long BytesReceived => pack.Length;

    private int Remaining => table.Promised - queue.Taken;

    public bool Has(in ObjectId id) => table.Find(id) != ObjectTable.None;

    public ObjectType? TypeOf(in ObjectId id)
    {
        if (!Has(id))
        {
            TakeUntil(id);
        }

        return table.Find(id) is not ObjectTable.None and int number ? table[number].Type : null;
    }

    public byte[] Read(in ObjectId id)
    {
        using var content = rebuilder.Build(table.Find(id));
        if (content.Spilled is not { } spilled)
        {
            return content.Span.ToArray();
        }

        byte[] whole = spilled.Length <= ObjectReader.LargestObject
            ? new byte[spilled.Length]
            : throw BadPack.PastLimit("a file of rules with a size", spilled.Length, ObjectReader.LargestObject);
        using var stream = spilled.Open();
        stream.ReadExactly(whole);
        return whole;
    }

    public void Deliver(ObjectId[] wanted, Func<IBlobVisitor> newVisitor)
    {
        var blobs = Enumerable.Range(0, wanted.Length).ToLookup(position => wanted[position], UntrustedIds.Comparer);
        DeliverEarlier(blobs, newVisitor);
        TakeRest(bases => new Worker(NewRebuilder(bases), blobs, newVisitor()));
    }

    /// <summary>Takes in what is left, proves the pack, and puts it in its place. Returns its name.</summary>
    public ObjectId Finish(PackCompanions companions)
    {
        TakeRest(NewWorker);
        var name = scanning.GetAwaiter().GetResult();
        waiting.RequireSingleBases();
        connectivity?.RequireComplete();
        pack.Dispose();
        PackFolder.Install(pack.Path, name, new IndexFiles(table, format, name), companions, policy);
        return name;
    }

    /// <summary>Unless the pack was finished, its file is removed.</summary>
    public void Dispose()
    {
        stop.Cancel();
        queue.Fail(new OperationCanceledException());
        Task.WaitAny(scanning);
        queue.Dispose();
        cache.Clear();
        rebuilder.Dispose();
        Discard();
    }

    private void Discard()
    {
        pack.Dispose();
        stop.Dispose();

        // After Ctrl+C, git may have removed the folder.
        if (File.Exists(pack.Path))
        {
            OwnFiles.Delete(pack.Path);
        }
    }

    private Worker NewWorker(BaseCache bases) => new(NewRebuilder(bases));

    private Rebuilder NewRebuilder(BaseCache bases) =>
        new(new EntryReader(pack, format.IdLength, RebuildReadAhead, spillFolder), table, bases);

    private int ReadObjectCount()
    {
        Span<byte> header = stackalloc byte[Pack.HeaderLength];
        pack.Require(header.Length);
        pack.Read(0, header);
        if (!Pack.IsHeader(header))
        {
            throw BadPack.Damaged("it is not a pack of a known version");
        }

        uint count = BinaryPrimitives.ReadUInt32BigEndian(header[^sizeof(uint)..]);
        return count <= BadPack.MostObjects
            ? (int)count
            : throw BadPack.PastLimit("an object count", count, BadPack.MostObjects);
    }

    private ObjectId Scan()
    {
        try
        {
            using var reader = new EntryReader(pack, format.IdLength, ScanReadAhead, spillFolder);
            var scanner = new PackScanner(reader, format, table, waiting, queue);
            var name = scanner.Scan();
            queue.End();
            pack.Seal(scanner.Position);
            return name;
        }
        catch (Exception error)
        {
            queue.Fail(error);
            throw;
        }
    }

    /// <summary>Goes on up to the next blob, since who reads one tree will read the others.</summary>
    private void TakeUntil(ObjectId id)
    {
        lock (taking)
        {
            maker.IsAwaited = true;
            while (!Has(id) && Remaining > 0)
            {
                bool hasStopped = false;
                pool.Run(Math.Min(Remaining, ObjectsPerLook), () => NewWorker(cache), (worker, _) =>
                {
                    if (!Volatile.Read(ref hasStopped) && !TakeOne(worker, leavesBlobs: Has(id)))
                    {
                        Volatile.Write(ref hasStopped, true);
                    }
                }, ObjectsPerBatch);
            }

            maker.IsAwaited = false;
            if (!Has(id))
            {
                TakeRest(NewWorker);
            }
        }
    }

    /// <summary>
    /// Where no commit has a tag, git sends each tree just before its blobs, so many have gone by before the last tree.
    /// Making them again is worth it while the network leaves time over. After that, the finished pack is quicker.
    /// </summary>
    private void DeliverEarlier(ILookup<ObjectId, int> blobs, Func<IBlobVisitor> newVisitor)
    {
        int[] numbers =
        [
            .. blobs.Select(positions => table.Find(positions.Key))
                .Where(number => number != ObjectTable.None && table[number].Type == ObjectType.Blob)
                .OrderBy(number => ((long)table[number].Root << 32) + number),
        ];
        pool.Run(numbers.Length, () => new Worker(NewRebuilder(cache), blobs, newVisitor()), (worker, i) =>
        {
            if (!pack.HasEnded)
            {
                using var content = worker.Rebuilder.Build(numbers[i]);
                worker.Show(table[numbers[i]], content);
            }
        }, ObjectsPerBatch);
    }

    private void TakeRest(Func<BaseCache, Worker> newWorker)
    {
        lock (taking)
        {
            pool.Run(
                Remaining, () => newWorker(cache), (worker, _) => TakeOne(worker, leavesBlobs: false), ObjectsPerBatch);
            queue.ThrowIfFailed();
            cache.Clear();
            using var large = new SemaphoreSlim(MostLargeFamiliesAtOnce);
            var families = Array.FindAll(waiting.Families, family => family.Ready.Count > 0);
            pool.Run(
                families.Length,
                () => newWorker(new BaseCache(FamilyCacheBytes)),
                (worker, i) => TakeFamily(worker, families[i], families[i].IsLarge ? large : null));
        }
    }

    /// <summary>A visitor's failure does the pack no harm, so the caller may go on without one.</summary>
    private bool TakeOne(Worker worker, bool leavesBlobs)
    {
        if (queue.Take(leavesBlobs) is not { } next)
        {
            return false;
        }

        try
        {
            using var content = maker.Make(next, worker.Rebuilder);
            worker.Show(table[next.Number], content);
            return true;
        }
        finally
        {
            queue.Finish(next);
        }
    }

    /// <inheritdoc cref="TakeOne"/>
    private void TakeFamily(Worker worker, Family family, SemaphoreSlim? turn)
    {
        if (turn?.Wait(0) == false)
        {
            turn.Wait(stop.Token);
            pool.NoteLackOfWork();
        }

        try
        {
            while (family.Ready.TryPop(out int number))
            {
                using var content = maker.Make(number, family, worker.Rebuilder);
                worker.Show(table[number], content);
                stop.Token.ThrowIfCancellationRequested();
            }
        }
        finally
        {
            worker.Rebuilder.Cache.Clear();
            turn?.Release();
        }
    }

    /// <param name="Wanted">The positions at which each blob was asked for.</param>
    private sealed record Worker(
        Rebuilder Rebuilder, ILookup<ObjectId, int>? Wanted = null, IBlobVisitor? Visitor = null) : IDisposable
    {
        public void Show(in TableRow row, SharedContent? content)
        {
            foreach (int position in row.Type == ObjectType.Blob && content is not null ? Wanted?[row.Id] ?? [] : [])
            {
                Visitor!.Visit([position], content!.AsBlob());
            }
        }

        public void Dispose()
        {
            Visitor?.Dispose();
            Rebuilder.Dispose();
        }
    }
}
