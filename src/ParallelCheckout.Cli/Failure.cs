using ParallelCheckout.Cli.Commands;
using ParallelCheckout.Cli.Routing;

namespace ParallelCheckout.Cli;

/// <summary>A command's failure as the user and <c>--json</c> get it.</summary>
/// <param name="Kind">A stable code.</param>
internal sealed record Failure(string Kind, string Message, int ExitCode)
{
    /// <summary>What goes before the message.</summary>
    public string Label { get; private init; } = Kind is "refused" or "usage" ? "error" : Kind;

    /// <param name="line">Null if the failure came before a command was read.</param>
    public static Failure Of(CommandLine? line, Exception failure, CancellationToken cancellation) => failure switch
    {
        OperationCanceledException => new(
            "interrupted",
            (failure as InterruptedException)?.Message
                ?? "If files were being changed, 'pcheckout resume' finishes and 'pcheckout abort' goes back.",
            ExitCodes.Interrupted),

        // Git calls a list of files that stand in its way an error, whatever the exit code.
        CheckoutException { Kind: FailureKind.Fatal, Refusals: [{ GitPaths: [_, ..] }, ..] } listed =>
            new("fatal", listed.Message, ExitCodes.Of(line, listed)) { Label = "error" },
        CheckoutException known => new(
            Word(known.Kind),
            known.Message,
            cancellation.IsCancellationRequested ? ExitCodes.Interrupted : ExitCodes.Of(line, known)),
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
