using System.Diagnostics;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Threading;

/// <summary>All that a pool knows of the machine. Tests put one of their own in its place.</summary>
internal class PoolClock
{
    public virtual int Cores => Environment.ProcessorCount;

    /// <summary>From an arbitrary start.</summary>
    public virtual TimeSpan Now => Stopwatch.GetElapsedTime(0);

    /// <summary>
    /// The processor time of the calling thread. That of the process would count a host's own work as the pool's.
    /// </summary>
    public virtual TimeSpan Worked => ThreadTime.Used();
}
