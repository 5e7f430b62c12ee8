using ParallelCheckout.Cli.Output;
using ParallelCheckout.Cli.Routing;

namespace ParallelCheckout.Cli;

/// <summary>Runs one command line, and turns every failure into a message and an exit code.</summary>
internal static class App
{
    /// <summary>As a shell reports death by SIGPIPE.</summary>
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
        catch (Exception thrown)
        {
            var failure = Failure.Of(thrown, session.Invocation.Cancellation);
            feedback.Fail(failure.Label, failure.Message);
            return failure.ExitCode;
        }
    }
}
