using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Commands.History;

/// <summary>Why a sequence cannot advance in objects alone. At each stop all that is decided is checked out.</summary>
internal abstract record Stop
{
    /// <summary>The command is over: its state goes, and its autostash comes back.</summary>
    public sealed record End(HistoryOutcome Outcome) : Stop;

    /// <summary>The user goes on from here: a conflict, an empty commit, an edit or a break.</summary>
    public sealed record Wait(Verdict Verdict) : Stop
    {
        public Wait(HistoryOutcome outcome, string error = "")
            : this(new Verdict(outcome, "", error))
        {
        }

        /// <inheritdoc cref="CheckoutReport.HaltedWith"/>
        public int? HaltedWith { get; init; }
    }

    /// <summary>The next merge reads the files, for a driver or for attributes. Its instruction is not begun.</summary>
    public sealed record BeforeMerge : Stop;

    /// <summary>A hook among the steps must see the files as they are now.</summary>
    public sealed record Hook : Stop;

    public sealed record Exec(Instruction Instruction) : Stop;

    /// <summary>An editor or a hook has a say in a commit. The sequence waits as if they had refused it.</summary>
    public sealed record Commit(GitCommit Git, bool Rewords = false) : Stop;

    /// <summary>The same for the message of a merge.</summary>
    public sealed record Review(MergeCommitter Committer) : Stop;
}
