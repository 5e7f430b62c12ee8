namespace ParallelCheckout.Objects.Indexing;

/// <summary>
/// The workers' part of indexing: makes an object, names it and follows its links. What it returns is a share for the
/// caller to dispose, and a failure is the whole pack's. Thread-safe.
/// </summary>
internal sealed class ObjectMaker(
    ObjectFormat format, ObjectTable table, ObjectQueue queue, WaitingDeltas waiting, Connectivity? connectivity)
{
    /// <summary>The work done for objects as they came. Rebuilding bases may cost as much again, and no more.</summary>
    private long credit;
    private bool hasMadeBlob;

    /// <summary>Set while a reader waits for an object.</summary>
    public bool IsAwaited { get; set; }

    /// <summary>For an entry as it comes. Null if it is a delta that has to wait for its family's turn.</summary>
    public SharedContent? Make(QueuedEntry entry, Rebuilder rebuilder) => Record(entry.Number, rebuilder, () =>
    {
        try
        {
            var content = entry.Type == default ? null
                : table[entry.Number].Base == ObjectTable.None ? entry.Content.Share()
                : Apply(entry, rebuilder);
            if (content is not null)
            {
                Interlocked.Add(ref credit, content.Length + Rebuilder.StepCost);
                rebuilder.Cache.Add(entry.Number, content);
                hasMadeBlob |= entry.Type == ObjectType.Blob;
            }

            return content;
        }
        finally
        {
            queue.NoteMade(entry.Number);
        }
    });

    /// <summary>For a delta that has waited. Those that wait for it in turn join its family.</summary>
    public SharedContent Make(int number, Family family, Rebuilder rebuilder)
    {
        var content = Record(number, rebuilder, () =>
        {
            table.Adopt(number);
            return rebuilder.Build(number);
        });
        waiting.Release(number, family);
        return content!;
    }

    /// <summary>
    /// A base that has left the cache is made again only while the download leaves time over, or a checkout waits for
    /// its trees ahead of the blobs. Otherwise it is cheaper to make it once, for its whole family.
    /// </summary>
    private SharedContent? Apply(in QueuedEntry delta, Rebuilder rebuilder)
    {
        int number = table[delta.Number].Base;
        queue.AwaitMade(number);
        long before = rebuilder.Cost;
        bool pays = (!delta.HasBacklog || (IsAwaited && !hasMadeBlob)) && Volatile.Read(ref credit) > 0;
        using var source = pays ? rebuilder.Build(number) : rebuilder.Cache.Find(number);
        Interlocked.Add(ref credit, before - rebuilder.Cost);
        if (source is null)
        {
            waiting.Add(delta.Number);
            return null;
        }

        return rebuilder.Make(delta.Number, source, delta.Content);
    }

    private SharedContent? Record(int number, Rebuilder rebuilder, Func<SharedContent?> make)
    {
        try
        {
            using var content = make();
            if (content is not null)
            {
                var type = table[number].Type;
                using var older = type == ObjectType.Tree ? rebuilder.Cache.Find(table[number].Base) : null;
                var id = CheckedHash.Of(format, type, content);
                table.Name(number, id);
                connectivity?.Add(id, type, content, older is null ? [] : older.Span);
            }

            return content?.Share();
        }
        catch (Exception error)
        {
            queue.Fail(error);
            throw;
        }
    }
}
