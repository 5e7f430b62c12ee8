using ParallelCheckout.Cli.Output;
using ParallelCheckout.Cli.Routing;

namespace ParallelCheckout.Cli;

/// <summary>Runs one command line, and turns every failure into a message and an exit code.</summary>
internal static class App
{
    public static int Run(string[] args, Session session)
    {
        var feedback = new TerminalFeedback(session.Terminal);
        using var router = new Router(session with { Invocation = session.Invocation with { Feedback = feedback } });
        try
        {
            return router.Run(args);
        }
        catch (OutputClosedException)
        {
            return ExitCodes.OutputClosed;
        }
        catch (Exception thrown)
        {
            var failure = Failure.Of(router.Command?.Line, thrown, session.Invocation.Cancellation);
            router.Command?.Fail(thrown, failure, session);
            feedback.Fail(failure.Label, failure.Message);
            return failure.ExitCode;
        }
    }
}
