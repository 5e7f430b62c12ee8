using System.Runtime.InteropServices;
using ParallelCheckout.FileSystem.Unix;

namespace ParallelCheckout.FileSystem;

/// <summary>The processor time of the calling thread, which .NET gives only for a whole process.</summary>
internal static unsafe partial class ThreadTime
{
    public static TimeSpan Used()
    {
        long* times = stackalloc long[4];
        if (OperatingSystem.IsWindows())
        {
            const nint CurrentThread = -2;
            _ = GetThreadTimes(CurrentThread, times, times + 1, times + 2, times + 3);
            return new TimeSpan(times[2] + times[3]);
        }

        int threadClock = OperatingSystem.IsLinux() ? 3 : 16;
        _ = clock_gettime(threadClock, times);
        return new TimeSpan((times[0] * TimeSpan.TicksPerSecond) + (times[1] / TimeSpan.NanosecondsPerTick));
    }

    [LibraryImport(Libc.Library)]
    private static partial int clock_gettime(int clock, long* secondsAndNanoseconds);

    [LibraryImport("kernel32.dll")]
    private static partial int GetThreadTimes(nint thread, long* created, long* exited, long* kernel, long* user);
}
