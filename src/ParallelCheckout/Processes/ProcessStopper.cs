using System.Diagnostics;
using ParallelCheckout.FileSystem.Unix;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Processes;

/// <summary>
/// Ends a program and its children on cancellation. They are asked first, and killed only after a while:
/// a git that is killed leaves its lock files, and the next command fails on them. Thread-safe.
/// </summary>
internal sealed class ProcessStopper : IDisposable
{
    private static readonly TimeSpan Grace = TimeSpan.FromSeconds(2);
    private static readonly TimeSpan PollInterval = TimeSpan.FromMilliseconds(5);

    private readonly Lazy<Task> stopping;
    private readonly CancellationTokenRegistration onCancel;

    public ProcessStopper(Process process, CancellationToken cancellation)
    {
        // Whoever cancels must not be made to wait.
        stopping = new(() => Background.Run(() => End(process)));
        onCancel = cancellation.Register(() => _ = stopping.Value);
    }

    /// <summary>Ends the program now, and waits for that.</summary>
    public void Stop() => stopping.Value.GetAwaiter().GetResult();

    public void Dispose()
    {
        onCancel.Dispose();
        if (stopping.IsValueCreated)
        {
            Stop();
        }
    }

    private static void End(Process process)
    {
        if (process.HasExited)
        {
            return;
        }

        if (OperatingSystem.IsWindows())
        {
            // Ctrl+C has reached every program of the console. Windows has no way to ask just one.
            process.WaitForExit(Grace);
            process.Kill(entireProcessTree: true);
            return;
        }

        var tree = UnixProcessTree.AskToStop(process.Id);
        for (var waited = Stopwatch.StartNew(); tree.IsRunning && waited.Elapsed < Grace;)
        {
            Thread.Sleep(PollInterval);
        }

        tree.Kill();
    }
}
