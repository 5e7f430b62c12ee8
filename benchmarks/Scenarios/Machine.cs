using System.Diagnostics;
using System.Globalization;
using System.Runtime.InteropServices;

namespace ParallelCheckout.Benchmarks.Scenarios;

/// <summary>The caches and counters of Windows and Linux. None of this needs elevation.</summary>
internal static partial class Machine
{
    private const int DontNeed = 4;
    private const FileOptions NoBuffering = (FileOptions)0x20000000;

    public static bool CanDropCache => OperatingSystem.IsWindows() || OperatingSystem.IsLinux();

    /// <summary>So that no run pays for the one before. Windows allows this only to administrators.</summary>
    public static void FlushWrites()
    {
        if (!OperatingSystem.IsWindows())
        {
            sync();
        }
    }

    /// <summary>Drops the content of the files. Their names, and the programs, stay cached.</summary>
    public static void DropFromCache(string folder)
    {
        foreach (var file in Scratch.Walk(new DirectoryInfo(folder)))
        {
            // Windows purges a file's pages when it is opened unbuffered.
            using var handle = File.OpenHandle(
                file.FullName, options: OperatingSystem.IsWindows() ? NoBuffering : FileOptions.None);
            if (OperatingSystem.IsLinux()
                && posix_fadvise((int)handle.DangerousGetHandle(), 0, 0, DontNeed) is not 0 and var error)
            {
                throw new IOException(
                    $"Cannot drop '{file.FullName}' from the cache: {Marshal.GetPInvokeErrorMessage(error)}");
            }
        }
    }

    /// <summary>Samples a process until it ends. Mapped packs and child processes do not count.</summary>
    public static long PeakPrivateBytes(Process process)
    {
        long peak = 0;
        try
        {
            do
            {
                process.Refresh();
                peak = Math.Max(
                    peak, OperatingSystem.IsLinux() ? AnonymousBytes(process.Id) : process.PrivateMemorySize64);
            }
            while (!process.WaitForExit(10));
        }
        catch (Exception ended) when (ended is IOException or InvalidOperationException)
        {
            // It ended between two looks.
        }

        return peak;
    }

    private static long AnonymousBytes(int processId) => File.ReadLines($"/proc/{processId}/status")
        .Where(line => line.StartsWith("RssAnon:", StringComparison.Ordinal))
        .Sum(line => 1024 * long.Parse(line.AsSpan("RssAnon:".Length..^"kB".Length), CultureInfo.InvariantCulture));

    [LibraryImport("libc")]
    private static partial void sync();

    [LibraryImport("libc")]
    private static partial int posix_fadvise(int descriptor, long offset, long length, int advice);
}
