using System.Diagnostics;
using ParallelCheckout.FileSystem;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout;

/// <summary>Times the phases of one operation.</summary>
internal sealed class PhaseClock(Workspace workspace)
{
    private readonly long started = Stopwatch.GetTimestamp();
    private readonly TimeSpan parallelBefore = workspace.Pool.ParallelTime;
    private readonly List<PhaseTime> phases = [];
    private TimeSpan lastLap;

    /// <summary>Ends a phase, which began when the one before it ended.</summary>
    public void Lap(string phase)
    {
        var now = Stopwatch.GetElapsedTime(started);
        phases.Add(new PhaseTime(phase, now - lastLap));
        lastLap = now;
    }

    /// <summary>Adds the times to a finished report, with the workers and the storage that explain them.</summary>
    public CheckoutReport Stamp(CheckoutReport report)
    {
        report.Phases.AddRange(phases);
        report.Workers = workspace.Pool.Peak;
        report.WorkersReason = workspace.Pool.Peak == 1 && workspace.Pool.Size > 1
            ? "the job was too small for a pool"
            : workspace.Pool.Reason;
        report.ObjectStorage = Word(workspace.Objects.Storage);
        report.WorkTreeStorage = Word(workspace.FileStorage);
        report.SerialTime = lastLap - (workspace.Pool.ParallelTime - parallelBefore);
        return report;
    }

    private static string Word(StorageKind storage) => storage switch
    {
        StorageKind.Rotating => "rotating",
        StorageKind.Remote => "remote",
        _ => "solid",
    };
}
