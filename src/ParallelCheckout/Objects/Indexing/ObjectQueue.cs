using System.Runtime.ExceptionServices;

namespace ParallelCheckout.Objects.Indexing;

/// <summary>An object whose content is made, on its way to a worker.</summary>
/// <param name="Id">None unless the scanner had to know it.</param>
internal readonly record struct WholeObject(int Number, ObjectType Type, SharedContent Content, ObjectId Id);

/// <summary>Carries objects from the scanner to the workers, and holds the scanner back to bound the memory.</summary>
internal sealed class ObjectQueue : IDisposable
{
    /// <summary>Enough to bridge a large entry, and little enough to stay in the processor's cache.</summary>
    private const long MostWaiting = 4 << 20;

    /// <summary>Counts what the workers hold too.</summary>
    private static readonly long MostUnfinished = Math.Clamp(Environment.ProcessorCount, 2, 8) * (20L << 20);

    private readonly Queue<WholeObject> waiting = new();
    private long waitingBytes;
    private long unfinishedBytes;
    private bool isScannerAsleep;
    private int sleepingWorkers;
    private ExceptionDispatchInfo? failure;

    /// <summary>How many objects the workers have taken.</summary>
    public int Taken { get; private set; }

    /// <summary>Takes a share of the content, and returns when there is room for more.</summary>
    public void Add(in WholeObject made)
    {
        lock (waiting)
        {
            failure?.Throw();
            waiting.Enqueue(made with { Content = made.Content.Share() });
            waitingBytes += made.Content.Weight;
            unfinishedBytes += made.Content.Weight;
            if (sleepingWorkers > 0)
            {
                Monitor.Pulse(waiting);
            }

            if (waitingBytes > MostWaiting || unfinishedBytes > MostUnfinished)
            {
                Sleep(until: HasRoom);
            }
        }
    }

    /// <summary>Returns when all that was added is finished.</summary>
    public void Drain()
    {
        lock (waiting)
        {
            Sleep(until: () => unfinishedBytes == 0);
        }
    }

    /// <summary>Waits for the next object, which must be one that the pack promises.</summary>
    /// <param name="leavesBlobs">Return null if it is a blob.</param>
    /// <param name="onWait">Called if there is none yet.</param>
    public WholeObject? Take(bool leavesBlobs, Action onWait)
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
            waitingBytes -= next.Content.Weight;
            Taken++;
            WakeScanner();
            return next;
        }
    }

    public void Finish(in WholeObject taken)
    {
        long weight = taken.Content.Weight;
        taken.Content.Dispose();
        lock (waiting)
        {
            unfinishedBytes -= weight;
            WakeScanner();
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

    private void Sleep(Func<bool> until)
    {
        while (failure is null && !until())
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
