using System.Diagnostics;
using System.Runtime.InteropServices;
using ParallelCheckout.Cli.Routing;

namespace ParallelCheckout.Cli.Output;

/// <summary>
/// The real process's standard streams and signals. System.Console is not used for output: it is slow to start,
/// hides a closed pipe, and takes mintty for a file.
/// </summary>
internal abstract class ConsoleHost : IDisposable
{
    private readonly CancellationTokenSource interrupted = new();
    private readonly PosixSignalRegistration onInterrupt, onTerminate;
    private readonly Lock gate = new();
    private Process? foreground;
    private PosixSignal? received;

    protected ConsoleHost()
    {
        onInterrupt = PosixSignalRegistration.Create(PosixSignal.SIGINT, Interrupt);
        onTerminate = PosixSignalRegistration.Create(PosixSignal.SIGTERM, Interrupt);
    }

    /// <summary>Cancelled by Ctrl+C or SIGTERM.</summary>
    public CancellationToken Interrupted => interrupted.Token;

    public abstract Terminal Terminal { get; }

    public static Display TerminalDisplay =>
        Terminal.DisplayFor(Environment.GetEnvironmentVariable("NO_COLOR"), Environment.GetEnvironmentVariable("TERM"));

    public static ConsoleHost Open() => OperatingSystem.IsWindows() ? new WindowsConsole() : new UnixConsole();

    /// <summary>Leaves the terminal and the signals to a child until it ends, and returns its exit code.</summary>
    public int WaitFor(Process child)
    {
        SetForeground(child);
        child.WaitForExit();
        SetForeground(null);
        return child.ExitCode;
    }

    public void Dispose()
    {
        Restore();
        onInterrupt.Dispose();
        onTerminate.Dispose();
    }

    /// <summary>A method of its own, so that System.Console loads only when there is input to read.</summary>
    protected static Stream OpenInput() => Console.OpenStandardInput();

    /// <summary>Undoes what was changed in a console that outlives this process.</summary>
    protected virtual void Restore()
    {
    }

    private void SetForeground(Process? child)
    {
        lock (gate)
        {
            // A signal may have come while the child was starting.
            foreground = child;
            PassOn(null);
        }
    }

    /// <summary>Gives the last signal to the child, if there are both. A Windows console does so itself.</summary>
    private bool PassOn(PosixSignal? signal)
    {
        lock (gate)
        {
            received = signal ?? received;
            if (foreground is not null && received is not null && !OperatingSystem.IsWindows())
            {
                UnixProcess.Signal(foreground.Id, received.Value);
            }

            return foreground is not null;
        }
    }

    // The first signal asks the command to stop. A second one ends the process, which the journal makes safe.
    private void Interrupt(PosixSignalContext signal)
    {
        if (PassOn(signal.Signal))
        {
            signal.Cancel = true;
            return;
        }

        signal.Cancel = !interrupted.IsCancellationRequested;
        if (signal.Cancel)
        {
            interrupted.Cancel();
        }
        else
        {
            Restore();
        }
    }
}
