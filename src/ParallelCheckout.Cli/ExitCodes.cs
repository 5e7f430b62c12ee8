using ParallelCheckout.Cli.Commands;

namespace ParallelCheckout.Cli;

/// <summary>
/// The exit code for each way that a command can end. They are git's, which differ from command to command.
/// </summary>
internal static class ExitCodes
{
    /// <summary>A shell reports death by a signal as 128 plus its number. These are SIGINT's and SIGPIPE's.</summary>
    public const int Interrupted = 130, OutputClosed = 141;

    private const int Stopped = 1, MergeFailed = 2, Fatal = (int)FailureKind.Fatal;

    /// <summary>Of a command that came to an end, or to a stop from which the user goes on.</summary>
    public static int Of(string command, CheckoutReport report, IReadOnlyList<HookResult> hooks)
    {
        // Of the hooks that run once the work is done, only this one has a say.
        int hook = hooks.LastOrDefault(hook => hook is { Name: "post-checkout", ExitCode: not 0 })?.ExitCode ?? 0;
        return (command, report) switch
        {
            (_, { HaltedWith: { } program }) => program,
            ("stash", { Outcome: HistoryOutcome.Halted }) => Fatal,
            (_, { Outcome: HistoryOutcome.Conflicted or HistoryOutcome.Halted }) => Stopped,
            ("merge" or "pull" or "rebase" or "cherry-pick" or "revert", _) => 0,
            (_, { FilesLeft: > 0 }) => Stopped,
            ("clone" or "worktree" or "resume", _) => hook,
            _ => hook == 0 ? 0 : Stopped,
        };
    }

    /// <summary>Of a command that failed. Some keep 1 for a conflict, and so have another code for a refusal.</summary>
    public static int Of(CommandLine? line, CheckoutException failure) => line?.Words[0] switch
    {
        _ when failure.Kind != FailureKind.Refused => (int)failure.Kind,
        "merge" or "pull" when failure.IsFailedMerge => MergeFailed,
        "merge" or "rebase" when line.Has("--abort") => Fatal,
        "reset" when !line.Has("--hard") => Fatal,
        "stash" when line.Operands is [_, ..] => Fatal,
        "switch" when line.Has("--discard-changes")
            && failure.Refusals is [{ Kind: RefusalKind.UntrackedFiles }] => Fatal,
        "cherry-pick" or "revert" => Fatal,
        _ => Stopped,
    };
}
