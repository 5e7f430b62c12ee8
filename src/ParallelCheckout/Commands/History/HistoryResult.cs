using ParallelCheckout.Objects;

namespace ParallelCheckout.Commands.History;

/// <summary>How a merge, pull, rebase, cherry-pick or revert ended. One that changed nothing throws instead.</summary>
/// <param name="Conflicts">The paths that are unmerged now. Bringing back an autostash can leave some too.</param>
internal sealed record HistoryResult(HistoryOutcome Outcome, ObjectId Head, GitPath[] Conflicts, CheckoutReport Report)
{
    /// <inheritdoc cref="CheckoutReport.HaltedWith"/>
    public int? HaltedWith { get; init; }

    /// <summary>The report of its checkouts, with how the whole command ended.</summary>
    public CheckoutReport ToReport()
    {
        (Report.Outcome, Report.HaltedWith) = (Outcome, HaltedWith);
        Report.Conflicts = Array.ConvertAll(Conflicts, path => path.ToText());
        return Report;
    }
}
