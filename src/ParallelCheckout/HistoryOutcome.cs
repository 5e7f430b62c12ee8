namespace ParallelCheckout;

/// <summary>How a merge, pull, rebase, cherry-pick, revert or stash ended.</summary>
public enum HistoryOutcome
{
    /// <summary>There was nothing to take in, or to stash.</summary>
    UpToDate,

    /// <summary>The branch moved forward, and no commit was made.</summary>
    FastForwarded,

    /// <summary>The command ran to its end.</summary>
    Done,

    /// <summary>The result is staged and, as was asked, not committed.</summary>
    Staged,

    /// <summary>The command waits for its conflicts to be resolved.</summary>
    Conflicted,

    /// <summary>A commit would be empty or a hook refused it, or an untracked file of a stash is in the way.</summary>
    Halted,

    /// <summary>A rebase waits where its list says so, at <c>edit</c> or <c>break</c>.</summary>
    Paused,
}

/// <summary>What to do with a command that has stopped.</summary>
public enum Sequel
{
    /// <summary>Commit what is resolved and staged, and go on.</summary>
    Continue,

    /// <summary>Leave out the commit that stopped, and go on. A merge has none to leave out.</summary>
    Skip,

    /// <summary>Go back to where the command began.</summary>
    Abort,

    /// <summary>Forget the command, and leave HEAD, the index and the files as they are.</summary>
    Quit,
}
