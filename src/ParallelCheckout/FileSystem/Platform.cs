using System.Runtime.CompilerServices;
using ParallelCheckout.FileSystem.Windows;

// With it ReadyToRun compiles the native calls ahead of time; without it each needs a stub built at start-up.
[assembly: DisableRuntimeMarshalling]

namespace ParallelCheckout.FileSystem;

internal static class Platform
{
    /// <summary>Sets Windows' hidden attribute. Elsewhere the leading dot does that job.</summary>
    public static void Hide(string path)
    {
        if (OperatingSystem.IsWindows())
        {
            File.SetAttributes(path, File.GetAttributes(path) | FileAttributes.Hidden);
        }
    }

    /// <summary>
    /// The programs that have any of the files open. Only Windows lets an open file stop a checkout, so
    /// only it is asked.
    /// </summary>
    public static List<string> Holders(string[] absolutePaths) =>
        OperatingSystem.IsWindows() ? RestartManager.Holders(absolutePaths) : [];
}
