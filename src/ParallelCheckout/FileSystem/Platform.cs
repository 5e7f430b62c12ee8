using System.Runtime.CompilerServices;
using ParallelCheckout.FileSystem.Unix;
using ParallelCheckout.FileSystem.Windows;

// With it ReadyToRun compiles the native calls ahead of time; without it each needs a stub built at start-up.
[assembly: DisableRuntimeMarshalling]

namespace ParallelCheckout.FileSystem;

internal static unsafe class Platform
{
    /// <summary>Asks for a range of a mapped file to be read ahead. It is a hint, so it cannot fail.</summary>
    public static void Prefetch(nint address, long length)
    {
        if (OperatingSystem.IsWindows())
        {
            nint* range = stackalloc nint[] { address, (nint)length };
            _ = Kernel32.PrefetchVirtualMemory(Kernel32.CurrentProcess, 1, range, 0);
            return;
        }

        nint start = address & -(nint)Environment.SystemPageSize;
        _ = Libc.madvise(start, (nint)length + (address - start), Libc.MADV_WILLNEED);
    }

    /// <summary>Sets Windows' hidden attribute. Elsewhere the leading dot does that job.</summary>
    public static void Hide(string path)
    {
        if (OperatingSystem.IsWindows())
        {
            File.SetAttributes(path, File.GetAttributes(path) | FileAttributes.Hidden);
        }
    }

    /// <summary>The programs that have any of the files open. Only Windows lets an open file stop a checkout, so only it is asked.</summary>
    public static List<string> Holders(string[] absolutePaths) => OperatingSystem.IsWindows() ? RestartManager.Holders(absolutePaths) : [];
}
