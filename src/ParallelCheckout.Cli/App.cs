using ParallelCheckout.Cli.Output;
using ParallelCheckout.Cli.Routing;

namespace ParallelCheckout.Cli;

/// <summary>Runs one command line, and turns every failure into a message and an exit code.</summary>
internal static class App
{
    // A shell reports death by a signal as 128 plus its number: SIGINT and SIGPIPE.
    private const int Interrupted = 130;
    private const int OutputClosed = 141;

    public static int Run(string[] args, Session session)
    {
        var feedback = new TerminalFeedback(session.Terminal);
        try
        {
            return new Router(session with { Invocation = session.Invocation with { Feedback = feedback } }).Run(args);
        }
        catch (OutputClosedException)
        {
            return OutputClosed;
        }
        catch (OperationCanceledException)
        {
            feedback.Fail(
                "interrupted",
                "If files were being changed, 'pcheckout resume' finishes and 'pcheckout abort' goes back.");
            return Interrupted;
        }
        catch (CheckoutException failure)
        {
            feedback.Fail(failure.Kind == FailureKind.Fatal ? "fatal" : "error", failure.Message);
            return session.Invocation.Cancellation.IsCancellationRequested ? Interrupted : failure.ExitCode;
        }
        catch (Exception failure) when (failure is IOException or UnauthorizedAccessException)
        {
            feedback.Fail("fatal", failure.Message);
            return (int)FailureKind.Fatal;
        }
        catch (Exception bug)
        {
            feedback.Fail("fatal", Tracing.IsOwnOn ? bug.ToString() : $"{bug.Message} ({bug.GetType().Name})\n"
                + "This is a fault in pcheckout. Please report it, with what PCHECKOUT_TRACE=1 prints.");
            return (int)FailureKind.Fatal;
        }
    }
}
