using System.Diagnostics;
using ParallelCheckout.FileSystem;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout;

/// <summary>Times the phases of one operation and builds its report.</summary>
internal sealed class PhaseClock(Workspace workspace)
{
    private readonly long started = Stopwatch.GetTimestamp();
    private readonly TimeSpan parallelBefore = workspace.Pool.ParallelTime;
    private TimeSpan lastLap;

    public CheckoutReport Report { get; } = new();

    /// <summary>Ends a phase, which began when the one before it ended.</summary>
    public void Lap(string phase)
    {
        var now = Stopwatch.GetElapsedTime(started);
        Report.Phases.Add(new PhaseTime(phase, now - lastLap));
        lastLap = now;
    }

    public CheckoutReport Finish()
    {
        Report.Workers = workspace.Pool.Peak;
        Report.WorkersReason = workspace.Pool.Peak == 1 && workspace.Pool.Size > 1
            ? "the job was too small for a pool"
            : workspace.Pool.Reason;
        Report.ObjectStorage = Word(workspace.Objects.Storage);
        Report.WorkTreeStorage = Word(workspace.FileStorage);
        Report.SerialTime = lastLap - (workspace.Pool.ParallelTime - parallelBefore);
        return Report;
    }

    private static string Word(StorageKind storage) => storage switch
    {
        StorageKind.Rotating => "rotating",
        StorageKind.Remote => "remote",
        _ => "solid",
    };
}
