using System.Runtime.ExceptionServices;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Threading;

/// <summary>
/// Runs numbered items on a bounded set of Tasks, and grows while they block. What it has learned
/// carries over from one run to the next. Thread-safe; runs may overlap.
/// </summary>
internal sealed class WorkerPool
{
    private static readonly TimeSpan TuningInterval = TimeSpan.FromMilliseconds(10);

    /// <summary>Asking for a thread's processor time is a system call, so it is not done for every item.</summary>
    private static readonly TimeSpan ReportInterval = TimeSpan.FromMilliseconds(2);

    private readonly PoolClock clock;
    private readonly StorageKind storage;
    private readonly bool isFixed;
    private readonly Lock gate = new();
    private volatile int size;
    private volatile bool lackedWork;

    /// <summary>A moving average, in which a lost update does no harm.</summary>
    private volatile float slowRemovals;
    private int parallelRuns;

    /// <summary>How many cores all runs keep busy, so that one does not take another's share for idle.</summary>
    private double busyCores;

    /// <summary>While there are parallel runs, less the moment at which the first of them began.</summary>
    private TimeSpan parallelTime;

    public WorkerPool(int? fixedWorkers, StorageKind storage, CancellationToken cancellation, PoolClock? clock = null)
    {
        this.clock = clock ?? new PoolClock();
        this.storage = storage;
        Cancellation = cancellation;
        isFixed = fixedWorkers is not null;
        (size, Reason) = fixedWorkers is int count
            ? (Math.Clamp(count, 1, PoolTuner.MostWorkers), "the count was set")
            : PoolTuner.Start(storage, this.clock.Cores);
    }

    public CancellationToken Cancellation { get; }

    public int Size => size;

    /// <summary>Whether requests spend their time waiting, so that order matters more than processor work.</summary>
    /// <remarks>Never on a hard disk, where scattered requests would cost seeks.</remarks>
    public bool IsBlocking =>
        storage == StorageKind.Remote
        || (storage == StorageKind.Solid && !isFixed && size > 4 * clock.Cores);

    public string Reason { get; private set; }

    /// <summary>The most workers that one run used.</summary>
    public int Peak { get; private set; } = 1;

    /// <summary>The time during which some run had more than one worker.</summary>
    public TimeSpan ParallelTime
    {
        get
        {
            lock (gate)
            {
                return parallelTime + (parallelRuns > 0 ? clock.Now : default);
            }
        }
    }

    /// <summary>
    /// Calls <paramref name="body"/> for each number below <paramref name="count"/>. The first
    /// <paramref name="inOrder"/> start in order, and in the rest the workers keep apart. The first exception stops all
    /// and is rethrown. <paramref name="batch"/> is how many quick items are worth a thread: fewer start no pool, and a
    /// worker takes up to that many neighbours at once.
    /// </summary>
    public void Run<TState>(
        int count, Func<TState> newState, Action<TState, int> body, int batch = 1, int inOrder = int.MaxValue)
        where TState : IDisposable
    {
        Cancellation.ThrowIfCancellationRequested();
        if (count == 0)
        {
            return;
        }

        new Job(this, new Lanes(count, Math.Min(inOrder, count), size), batch, job =>
        {
            using var state = newState();
            job.Drain(item => body(state, item));
        }).Complete();
    }

    /// <summary>For an item that had to wait for its input: more workers would only wait too.</summary>
    public void NoteLackOfWork() => lackedWork = true;

    /// <summary>
    /// On some volumes each removal waits for the device or a filter, too briefly for its item to count as slow. Where
    /// only some wait, it is for a lock of the file system, which more workers would make worse.
    /// </summary>
    public void NoteRemoval(TimeSpan time) =>
        slowRemovals += ((time > PoolTuner.SlowRemoval ? 1 : 0) - slowRemovals) / 16;

    private sealed class Job(WorkerPool pool, Lanes lanes, int batch, Action<Job> work)
    {
        private readonly PoolClock clock = pool.clock;
        private readonly List<Task> helpers = [];
        private int running = 1;
        private long quickItems;
        private long slowItems;
        private TimeSpan reportedTime;
        private TimeSpan workedTime;
        private double busyCores;
        private TimeSpan settledUntil;
        private TimeSpan sampledAt = pool.clock.Now;
        private volatile ExceptionDispatchInfo? failure;

        public void Complete()
        {
            lock (pool.gate)
            {
                GrowTo((int)Math.Min(pool.size, pool.IsBlocking ? lanes.Left : lanes.Left / batch));
            }

            Work();
            for (int i = 0; Helper(i) is { } helper; i++)
            {
                helper.Wait();
            }

            lock (pool.gate)
            {
                pool.busyCores -= busyCores;
                pool.parallelTime += helpers.Count > 0 && --pool.parallelRuns == 0 ? clock.Now : default;
            }

            failure?.Throw();
        }

        public void Drain(Action<int> body)
        {
            // Neighbours share a folder or a delta base, so quick items are taken in growing runs.
            int take = 1;
            var before = clock.Now;
            var reported = (At: before, clock.Worked);
            for (int lane = 0; lanes.Take(ref lane, take, out int from, out int to);)
            {
                for (int item = from; item < to; item++)
                {
                    if (failure is not null)
                    {
                        return;
                    }

                    pool.Cancellation.ThrowIfCancellationRequested();
                    body(item);
                }

                var now = clock.Now;
                bool slow = now - before > PoolTuner.SlowItem * take;
                Interlocked.Add(ref slow ? ref slowItems : ref quickItems, take);
                take = slow ? 1 : Math.Min(take * 2, batch);
                before = now;
                if (now - reported.At > ReportInterval)
                {
                    var worked = clock.Worked;
                    Report(now, now - reported.At, worked - reported.Worked);
                    reported = (now, worked);
                }

                if (Volatile.Read(ref running) > pool.size && TryRetire())
                {
                    return;
                }
            }
        }

        private bool TryRetire()
        {
            lock (pool.gate)
            {
                bool isSpare = running > pool.size;
                running -= isSpare ? 1 : 0;
                return isSpare;
            }
        }

        /// <summary>One worker spent <paramref name="worked"/> of its last stretch on a processor.</summary>
        private void Report(TimeSpan now, TimeSpan stretch, TimeSpan worked)
        {
            lock (pool.gate)
            {
                reportedTime += stretch;
                workedTime += worked;
                var elapsed = now - sampledAt;
                if (elapsed <= TuningInterval)
                {
                    return;
                }

                // Workers in the middle of a long item have not reported, so those that have speak for all.
                double busy = running * (workedTime / reportedTime);
                (pool.busyCores, busyCores) = (pool.busyCores - busyCores + busy, busy);
                var sample = new PoolSample(
                    running,
                    Interlocked.Exchange(ref quickItems, 0),
                    Interlocked.Exchange(ref slowItems, 0),
                    elapsed,
                    elapsed * pool.busyCores,
                    HasShortWaits: pool.slowRemovals > 0.8,
                    IsSettled: now < settledUntil);
                settledUntil = PoolTuner.FewSuffice(clock.Cores, sample) ? now + PoolTuner.LongestStall : settledUntil;
                (sampledAt, reportedTime, workedTime) = (now, default, default);
                int wanted = pool.isFixed ? running : PoolTuner.Next(pool.storage, clock.Cores, sample);
                wanted = pool.lackedWork ? Math.Min(wanted, running) : wanted;
                pool.lackedWork = false;
                if (wanted > Math.Max(running, pool.size))
                {
                    (pool.size, pool.Reason) = (wanted, "the workers spent their time waiting, so the pool grew");
                }
                else if (wanted < running)
                {
                    pool.size = Math.Min(pool.size, wanted);
                }

                // A job that looked too small for a pool has now run long enough to deserve one.
                GrowTo((int)Math.Min(lanes.Left + running, pool.size));
            }
        }

        private void GrowTo(int workers)
        {
            for (; running < workers; running++)
            {
                pool.parallelTime -= helpers.Count == 0 && pool.parallelRuns++ == 0 ? clock.Now : default;
                helpers.Add(Background.Run(Work));
            }

            pool.Peak = Math.Max(pool.Peak, running);
        }

        private Task? Helper(int number)
        {
            lock (pool.gate)
            {
                return number < helpers.Count ? helpers[number] : null;
            }
        }

        private void Work()
        {
            try
            {
                work(this);
            }
            catch (Exception error)
            {
                Interlocked.CompareExchange(ref failure, ExceptionDispatchInfo.Capture(error), null);
            }
        }
    }
}
