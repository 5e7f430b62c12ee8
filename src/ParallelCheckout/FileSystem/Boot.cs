using System.Globalization;
using System.Runtime.InteropServices;

namespace ParallelCheckout.FileSystem;

internal static unsafe partial class Boot
{
    private const string LinuxId = "/proc/sys/kernel/random/boot_id";

    /// <summary>A text that stays the same until the system starts anew; null where none is known.</summary>
    public static string? Identity() =>
        OperatingSystem.IsWindows() ? WindowsStart() : File.Exists(LinuxId) ? File.ReadAllText(LinuxId).Trim() : null;

    private static string? WindowsStart()
    {
        // SYSTEM_TIMEOFDAY_INFORMATION, in 64-bit words. Setting the clock moves the time and the bias alike.
        const int SystemTimeOfDayInformation = 3, BootTime = 0, BootTimeBias = 4, Words = 6;
        long* times = stackalloc long[Words];
        return NtQuerySystemInformation(SystemTimeOfDayInformation, times, Words * sizeof(long), null) == 0
            ? (times[BootTime] - times[BootTimeBias]).ToString(CultureInfo.InvariantCulture)
            : null;
    }

    [LibraryImport("ntdll.dll")]
    private static partial int NtQuerySystemInformation(int kind, void* buffer, int size, int* length);
}
