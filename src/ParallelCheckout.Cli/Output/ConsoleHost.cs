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
    private volatile Process? foreground;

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
        foreground = child;
        child.WaitForExit();
        foreground = null;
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

    // The first signal asks the command to stop. A second one ends the process, which the journal makes safe.
    private void Interrupt(PosixSignalContext signal)
    {
        if (foreground is { } child)
        {
            // A Windows console tells each of its programs.
            signal.Cancel = true;
            if (!OperatingSystem.IsWindows())
            {
                UnixProcess.Signal(child.Id, signal.Signal);
            }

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
