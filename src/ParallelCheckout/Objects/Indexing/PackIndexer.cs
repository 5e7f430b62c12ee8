using System.Buffers.Binary;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Objects.Indexing;

/// <summary>
/// Does the work of <c>git index-pack --stdin</c> for a repository that has no objects yet, and lends the objects out
/// on the way. One thread receives and one scans. The pool hashes, but only within a call that asks for objects,
/// so no blob goes by while the caller is still deciding which it wants.
/// </summary>
internal sealed class PackIndexer : IArrivingObjects, IDisposable
{
    private const int ScanReadAhead = 512 * 1024;
    private const int RebuildReadAhead = 4096;
    private const int ObjectsPerBatch = 16;

    /// <summary>How many objects are taken in before a reader looks again for the one that it waits for.</summary>
    private const int ObjectsPerLook = 4096;

    private readonly ObjectFormat format;
    private readonly WorkerPool pool;
    private readonly WritePolicy policy;
    private readonly CancellationTokenSource stop;
    private readonly ReceivedPack pack;
    private readonly ObjectQueue queue = new();
    private readonly ObjectTable table;
    private readonly BaseCache cache;
    private readonly Rebuilder rebuilder;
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
        rebuilder = NewRebuilder();
        var reader = new EntryReader(pack, format.IdLength, ScanReadAhead, spillFolder);
        scanning = Task.Factory.StartNew(
            () => Scan(reader), CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default);
    }

    public int ObjectCount => table.Promised;

    public int ObjectsIndexed => queue.Taken;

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
        var blobs = new WantedBlobs(wanted);
        DeliverEarlier(blobs, newVisitor);
        TakeRest(() => new Worker(blobs, newVisitor()));
    }

    /// <summary>Takes in what is left, proves the pack, and puts it in its place. Returns its name.</summary>
    public ObjectId Finish(PackCompanions companions)
    {
        TakeRest(() => new Worker());
        var name = scanning.GetAwaiter().GetResult();
        queue.ThrowIfFailed();
        connectivity?.RequireComplete();
        cache.Dispose();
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
        cache.Dispose();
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

    private Rebuilder NewRebuilder() =>
        new(new EntryReader(pack, format.IdLength, RebuildReadAhead, spillFolder), table, cache);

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

    private ObjectId Scan(EntryReader reader)
    {
        try
        {
            using var scanner = new PackScanner(reader, format, table, cache, rebuilder, queue);
            var name = scanner.Scan();
            pack.Seal(scanner.Position);
            scanner.ResolveWaiting();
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
            while (!Has(id) && Remaining > 0)
            {
                bool hasStopped = false;
                pool.Run(Math.Min(Remaining, ObjectsPerLook), () => new Worker(), (worker, _) =>
                {
                    if (!Volatile.Read(ref hasStopped) && !TakeOne(worker, leavesBlobs: Has(id)))
                    {
                        Volatile.Write(ref hasStopped, true);
                    }
                }, ObjectsPerBatch);
            }
        }
    }

    /// <summary>
    /// Where no commit has a tag, git sends each tree just before its blobs, so many have gone by before the last tree.
    /// Making them again is worth it while the network leaves time over. After that, the finished pack is quicker.
    /// </summary>
    private void DeliverEarlier(WantedBlobs blobs, Func<IBlobVisitor> newVisitor)
    {
        int[] numbers =
        [
            .. blobs.Distinct.Select(id => table.Find(id))
                .Where(number => number != ObjectTable.None && table[number].Type == ObjectType.Blob)
                .OrderBy(number => ((long)table[number].Root << 32) + number),
        ];
        pool.Run(numbers.Length, () => new Worker(blobs, newVisitor()), (worker, i) =>
        {
            if (!pack.HasEnded)
            {
                using var content = (worker.Rebuilder ??= NewRebuilder()).Build(numbers[i]);
                blobs.Show(table[numbers[i]].Id, content, worker.Visitor!);
            }
        }, ObjectsPerBatch);
    }

    private void TakeRest(Func<Worker> newWorker)
    {
        lock (taking)
        {
            pool.Run(Remaining, newWorker, (worker, _) => TakeOne(worker, leavesBlobs: false), ObjectsPerBatch);
        }
    }

    /// <summary>A visitor's failure does the pack no harm, so the caller may go on without one.</summary>
    private bool TakeOne(Worker worker, bool leavesBlobs)
    {
        if (queue.Take(leavesBlobs, pool.NoteLackOfWork) is not { } next)
        {
            return false;
        }

        try
        {
            var id = Record(next, worker);
            if (next.Type == ObjectType.Blob)
            {
                worker.Wanted?.Show(id, next.Content, worker.Visitor!);
            }

            return true;
        }
        finally
        {
            queue.Finish(next);
        }
    }

    private ObjectId Record(in WholeObject next, Worker worker)
    {
        try
        {
            var id = next.Id.IsNone ? CheckedHash.Of(format, next.Type, next.Content) : next.Id;
            table.Name(next.Number, id);
            connectivity?.Add(id, next.Type, next.Content, worker.Links);
            return id;
        }
        catch (Exception error)
        {
            queue.Fail(error);
            throw;
        }
    }

    private sealed record Worker(WantedBlobs? Wanted = null, IBlobVisitor? Visitor = null) : IDisposable
    {
        public RecentLinks Links { get; } = new();

        public Rebuilder? Rebuilder { get; set; }

        public void Dispose()
        {
            Visitor?.Dispose();
            Rebuilder?.Dispose();
        }
    }
}
