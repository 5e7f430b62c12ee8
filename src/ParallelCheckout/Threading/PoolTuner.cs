using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Threading;

/// <summary>What the workers did during a short stretch of time.</summary>
/// <param name="IsSettled">Whether a few workers were enough a moment ago.</param>
internal readonly record struct PoolSample(
    int Workers,
    long QuickItems,
    long SlowItems,
    TimeSpan Elapsed,
    TimeSpan Processor,
    bool HasShortWaits = false,
    bool IsSettled = false);

/// <summary>
/// Decides the worker count: first from the kind of storage, then from how long operations really block.
/// </summary>
internal static class PoolTuner
{
    /// <summary>
    /// Each has up to four files open, and one in each of two runs beside it. The runtime, the packs and child programs
    /// need theirs.
    /// </summary>
    public static readonly int MostWorkers = (int)Math.Clamp((Host.MostOpenFiles - 128) / 6, 2, 128);

    /// <summary>
    /// An item slower than this waited for something: a local create takes some tens of microseconds.
    /// </summary>
    public static readonly TimeSpan SlowItem = TimeSpan.FromMicroseconds(400);

    public static readonly TimeSpan SlowRemoval = TimeSpan.FromMicroseconds(80);

    /// <summary>A flush holds up every worker for less than this, and more workers would not help.</summary>
    public static readonly TimeSpan LongestStall = TimeSpan.FromMilliseconds(250);

    public static (int Workers, string Reason) Start(StorageKind storage, int cores) => storage switch
    {
        StorageKind.Remote => (Math.Min(Math.Max(cores, 32), MostWorkers),
            "network storage needs many requests in flight"),
        StorageKind.Rotating => (Math.Clamp(cores, 2, 8), "a hard disk gains from few workers"),
        _ => (Math.Min(cores, MostWorkers), "one for each core on solid-state storage"),
    };

    public static bool FewSuffice(int cores, PoolSample sample) =>
        sample.Workers <= Few(cores, sample) && IsBrisk(cores, sample);

    public static int Next(StorageKind storage, int cores, PoolSample sample)
    {
        // Both tests are needed: large files are slow without waiting, and a busy
        // machine takes the processor away without making most items slow.
        bool blocked = sample.SlowItems > sample.QuickItems
            && sample.Processor < sample.Elapsed * Math.Min(0.3 * sample.Workers, 0.6 * cores);
        int most = storage == StorageKind.Rotating ? 16 : MostWorkers;
        int least = Start(storage, cores).Workers, few = Few(cores, sample);
        bool waitsBriefly = sample.HasShortWaits && (IsBrisk(cores, sample) || (!blocked && sample.Workers <= few));
        if (storage == StorageKind.Solid && (sample.IsSettled || waitsBriefly))
        {
            double use = sample.Processor / (sample.Elapsed * cores);
            int next = sample.Workers + (use < 0.8 ? 1 : use > 0.9 ? -1 : 0);
            return Math.Max(Math.Clamp(next, least, few), sample.Workers / 2);
        }

        if (blocked)
        {
            return Math.Max(sample.Workers, Math.Min(sample.Workers * 2, most));
        }

        // A passing stall, such as a flush, must not leave a crowd of workers fighting over the cores.
        bool crowded = sample.QuickItems > 4 * sample.SlowItems || sample.Processor > sample.Elapsed * (0.95 * cores);
        return crowded && sample.Workers > least ? Math.Max(sample.Workers / 2, least) : sample.Workers;
    }

    /// <summary>With short waits, idle cores alone earn a few workers, although a busy machine looks alike.</summary>
    private static int Few(int cores, PoolSample sample) =>
        Math.Min(sample.HasShortWaits ? cores + 12 : cores, MostWorkers);

    /// <summary>Among many workers even a quick device has a queue: items are slow, yet plenty get done.</summary>
    private static bool IsBrisk(int cores, PoolSample sample) =>
        SlowItem * (sample.SlowItems + sample.QuickItems) > sample.Elapsed * cores;
}
