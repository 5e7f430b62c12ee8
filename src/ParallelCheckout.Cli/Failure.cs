using ParallelCheckout.Cli.Routing;

namespace ParallelCheckout.Cli;

/// <summary>A command's failure as the user and <c>--json</c> get it.</summary>
/// <param name="Kind">A stable code.</param>
internal sealed record Failure(string Kind, string Message, int ExitCode)
{
    /// <summary>A shell reports death by a signal as 128 plus its number, and this is SIGINT's.</summary>
    private const int Interrupted = 130;

    /// <summary>What goes before the message.</summary>
    public string Label => Kind is "refused" or "usage" ? "error" : Kind;

    public static Failure Of(Exception failure, CancellationToken cancellation) => failure switch
    {
        OperationCanceledException => new(
            "interrupted",
            "If files were being changed, 'pcheckout resume' finishes and 'pcheckout abort' goes back.",
            Interrupted),
        CheckoutException known =>
            new(Word(known.Kind), known.Message, cancellation.IsCancellationRequested ? Interrupted : known.ExitCode),
        IOException or UnauthorizedAccessException => new("fatal", failure.Message, (int)FailureKind.Fatal),
        _ => new("fatal", Describe(failure), (int)FailureKind.Fatal),
    };

    private static string Word(FailureKind kind) => kind switch
    {
        FailureKind.Refused => "refused",
        FailureKind.Usage => "usage",
        _ => "fatal",
    };

    private static string Describe(Exception bug) => Tracing.IsOwnOn
        ? bug.ToString()
        : $"{bug.Message} ({bug.GetType().Name})\n"
            + "This is a fault in pcheckout. Please report it, with what PCHECKOUT_TRACE=1 prints.";
}
