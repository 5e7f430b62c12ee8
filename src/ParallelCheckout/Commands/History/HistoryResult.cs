using ParallelCheckout.Objects;

namespace ParallelCheckout.Commands.History;

internal enum HistoryOutcome
{
    /// <summary>There was nothing to take in.</summary>
    UpToDate,
    FastForwarded,

    /// <summary>The command ran to its end.</summary>
    Done,

    /// <summary>The result is staged and, as was asked, not committed.</summary>
    Staged,

    /// <summary>The command waits for its conflicts to be resolved.</summary>
    Conflicted,

    /// <summary>The command waits because a commit was not made: it would be empty, or a hook refused it.</summary>
    Halted,
}

/// <summary>How a merge, pull, rebase, cherry-pick or revert ended. One that changed nothing throws instead.</summary>
/// <param name="Conflicts">The paths that are unmerged now. Bringing back an autostash can leave some too.</param>
internal sealed record HistoryResult(HistoryOutcome Outcome, ObjectId Head, GitPath[] Conflicts, CheckoutReport Report)
{
    /// <summary>Git's own.</summary>
    public int ExitCode { get; init; } = Outcome is HistoryOutcome.Conflicted or HistoryOutcome.Halted ? 1 : 0;
}

/// <summary>What to do with a command that has stopped.</summary>
internal enum Sequel
{
    Continue,
    Skip,
    Abort,

    /// <summary>Forget the command, and leave HEAD, the index and the files as they are.</summary>
    Quit,
}
