using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Conversion;

/// <summary>A walk over blobs for work that keeps no state of its own in a worker.</summary>
internal sealed class BlobVisitor(Action<int, Blob> visit) : IBlobVisitor
{
    public static void InParallel(ObjectStore objects, WorkerPool pool, ObjectId[] ids, Action<int, Blob> visit) =>
        new BlobWalk(objects, pool, ids).Run(() => new BlobVisitor(visit));

    /// <summary>Unlike <see cref="ObjectReader.Read"/>, this takes a blob of any size.</summary>
    public static void One(ObjectStore objects, ObjectId id, Action<Blob> visit, CancellationToken cancellation) =>
        InParallel(
            objects, new WorkerPool(fixedWorkers: 1, StorageKind.Solid, cancellation), [id], (_, blob) => visit(blob));

    public void Visit(ReadOnlySpan<int> items, Blob blob)
    {
        foreach (int item in items)
        {
            visit(item, blob);
        }
    }

    public void Dispose()
    {
    }
}
