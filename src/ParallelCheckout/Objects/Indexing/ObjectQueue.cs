using System.Runtime.ExceptionServices;

namespace ParallelCheckout.Objects.Indexing;

/// <summary>An inflated entry on its way to a worker.</summary>
/// <param name="Type">Unset for a delta whose base is not known yet.</param>
/// <param name="Content">The object's, or the instructions of a delta.</param>
/// <param name="Weight">What it takes of memory until it is finished.</param>
/// <param name="HasBacklog">Whether much more of the pack has come already.</param>
internal readonly record struct QueuedEntry(
    int Number, ObjectType Type, SharedContent Content, long Weight, bool HasBacklog);

/// <summary>
/// Carries entries from the scanner to the workers, and holds the scanner back to bound the memory. It knows which
/// objects are being made, so that a delta can wait for its base.
/// </summary>
/// <param name="onWait">Called when a worker had to wait for its input.</param>
internal sealed class ObjectQueue(Action onWait) : IDisposable
{
    /// <summary>Enough to bridge a large entry, and little enough to stay in the processor's cache.</summary>
    private const long MostWaiting = 4 << 20;

    /// <summary>Waking a worker costs the scanner more than a small entry does.</summary>
    private const long WorthWaking = 64 << 10;

    /// <summary>Counts what the workers hold too.</summary>
    private static readonly long MostUnfinished = Math.Clamp(Environment.ProcessorCount, 2, 8) * (20L << 20);

    private readonly Queue<QueuedEntry> waiting = new();
    private readonly HashSet<int> beingMade = [];
    private long waitingBytes;
    private long unfinishedBytes;
    private bool isScannerAsleep;
    private int sleepingWorkers;
    private ExceptionDispatchInfo? failure;

    /// <summary>How many entries the workers have taken.</summary>
    public int Taken { get; private set; }

    /// <summary>Takes a share of the content, and returns when there is room for more.</summary>
    public void Add(in QueuedEntry entry)
    {
        lock (waiting)
        {
            failure?.Throw();
            waiting.Enqueue(entry with { Content = entry.Content.Share() });
            waitingBytes += entry.Weight;
            unfinishedBytes += entry.Weight;
            if (sleepingWorkers > 0 && (!entry.HasBacklog || waitingBytes >= WorthWaking))
            {
                Monitor.Pulse(waiting);
            }

            if (waitingBytes > MostWaiting || unfinishedBytes > MostUnfinished)
            {
                AwaitRoom();
            }
        }
    }

    /// <summary>
    /// Waits for the next entry, which must be one that the pack promises. <see cref="NoteMade"/> is to follow.
    /// </summary>
    /// <param name="leavesBlobs">Return null if it is a blob.</param>
    public QueuedEntry? Take(bool leavesBlobs)
    {
        lock (waiting)
        {
            while (waiting.Count == 0 && failure is null)
            {
                sleepingWorkers++;
                Monitor.Wait(waiting);
                sleepingWorkers--;
                onWait();
            }

            failure?.Throw();
            if (leavesBlobs && waiting.Peek().Type == ObjectType.Blob)
            {
                // The signal for this object may have been the only one.
                Monitor.PulseAll(waiting);
                return null;
            }

            var next = waiting.Dequeue();
            waitingBytes -= next.Weight;
            lock (beingMade)
            {
                beingMade.Add(next.Number);
            }

            Taken++;
            WakeScanner();
            return next;
        }
    }

    /// <summary>Waits until no worker is making that object. Its entry came earlier, so it has been taken.</summary>
    public void AwaitMade(int number)
    {
        lock (beingMade)
        {
            while (beingMade.Contains(number))
            {
                Monitor.Wait(beingMade);
                onWait();
            }
        }
    }

    /// <summary>Whether it succeeded or not.</summary>
    public void NoteMade(int number)
    {
        lock (beingMade)
        {
            beingMade.Remove(number);
            Monitor.PulseAll(beingMade);
        }
    }

    public void Finish(in QueuedEntry taken)
    {
        taken.Content.Dispose();
        lock (waiting)
        {
            unfinishedBytes -= taken.Weight;
            WakeScanner();
        }
    }

    /// <summary>No entry follows whose signal could wake the workers that still sleep.</summary>
    public void End()
    {
        lock (waiting)
        {
            Monitor.PulseAll(waiting);
        }
    }

    /// <summary>From now on every wait, on either side, throws the first error given.</summary>
    public void Fail(Exception error)
    {
        lock (waiting)
        {
            failure ??= ExceptionDispatchInfo.Capture(error);
            Monitor.PulseAll(waiting);
        }
    }

    public void ThrowIfFailed() => failure?.Throw();

    public void Dispose()
    {
        while (waiting.TryDequeue(out var left))
        {
            left.Content.Dispose();
        }
    }

    /// <summary>Half empty, so that the scanner wakes for many objects and not for each.</summary>
    private bool HasRoom() => waitingBytes <= MostWaiting / 2 && unfinishedBytes <= MostUnfinished;

    private void AwaitRoom()
    {
        while (failure is null && !HasRoom())
        {
            isScannerAsleep = true;
            Monitor.PulseAll(waiting);
            Monitor.Wait(waiting);
        }

        failure?.Throw();
    }

    private void WakeScanner()
    {
        if (isScannerAsleep && HasRoom())
        {
            isScannerAsleep = false;
            Monitor.PulseAll(waiting);
        }
    }
}
