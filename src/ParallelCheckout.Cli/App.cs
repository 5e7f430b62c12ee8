using System.Reflection;
using ParallelCheckout.Cli.Commands;
using ParallelCheckout.Cli.Output;

namespace ParallelCheckout.Cli;

/// <summary>
/// Reads the global options, runs one command, and turns every failure into a message and an exit code.
/// </summary>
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
            return Dispatch(args, session with { Invocation = session.Invocation with { Feedback = feedback } });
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
            return session.Invocation.Cancellation.IsCancellationRequested ? Interrupted : (int)failure.Kind;
        }
        catch (Exception failure) when (failure is IOException or UnauthorizedAccessException)
        {
            feedback.Fail("fatal", failure.Message);
            return (int)FailureKind.Fatal;
        }
        catch (Exception bug)
        {
            feedback.Fail("fatal", Environment.GetEnvironmentVariable("PCHECKOUT_TRACE") is null
                ? $"{bug.Message} ({bug.GetType().Name})\nThis is a fault in pcheckout. "
                    + "Please report it, with what PCHECKOUT_TRACE=1 prints."
                : bug.ToString());
            return (int)FailureKind.Fatal;
        }
    }

    // The global options are read here, before the command's name: "switch" gives -c and -C another meaning.
    private static int Dispatch(ReadOnlySpan<string> args, Session session)
    {
        switch (args)
        {
            case ["-C", var folder, .. var rest]:
                return Dispatch(
                    rest,
                    session with
                    {
                        Invocation = session.Invocation with { Directory = Enter(session.Invocation.Directory, folder) }
                    });
            case ["-c", var setting, .. var rest]:
                return Dispatch(
                    rest,
                    session with
                    {
                        Invocation = session.Invocation with { Settings = [.. session.Invocation.Settings, setting] }
                    });
            case ["-C" or "-c"]:
                throw CheckoutException.Usage($"{args[0]} needs a value.");
            case ["--version" or "-v" or "version"]:
                session.Terminal.Print(
                    $"pcheckout {typeof(App).Assembly.GetCustomAttribute<AssemblyInformationalVersionAttribute>()!.InformationalVersion}\n");
                return 0;
            case [] or ["--help" or "-h" or "help"]:
                session.Terminal.Print(Help.Overview());
                return args.IsEmpty ? (int)FailureKind.Usage : 0;
            case ["--help" or "-h" or "help", .. var command]:
                return Dispatch([.. command, "--help"], session);
            default:
                return CommandList.Create(args[0]).Execute(args.ToArray(), session);
        }
    }

    private static string Enter(string current, string folder)
    {
        string path = Path.GetFullPath(folder, current);
        return Directory.Exists(path)
            ? path
            : throw CheckoutException.Fatal($"Cannot start in '{folder}': there is no such folder.");
    }
}
