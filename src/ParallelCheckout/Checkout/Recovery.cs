using ParallelCheckout.Checkout.Apply;
using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.Checkout.Submodules;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.Submodules;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout;

/// <summary>
/// Finishes or undoes an interrupted operation. Both compare the journal with the disk, so either may
/// itself be interrupted.
/// </summary>
internal static class Recovery
{
    public const string Advice =
        "The operation is unfinished: 'pcheckout resume' finishes it, and 'pcheckout abort' goes back.";

    /// <summary>For a command that takes no lock: a journal whose process still runs is no interruption.</summary>
    public static void ThrowIfUnfinished(IRepository repository, FailureKind kind = FailureKind.Refused)
    {
        if (Transaction.HasJournal(repository) && !IndexLock.HasLiveOwner(Transaction.StateFolder(repository)))
        {
            throw Unfinished(repository, kind);
        }
    }

    public static CheckoutException Unfinished(IRepository repository, FailureKind kind = FailureKind.Refused) =>
        new(kind, $"'{Transaction.ReadOperation(repository).Description}' was interrupted.\n{Advice}");

    public static CheckoutReport Resume(Workspace workspace) => Recover(workspace, Direction.Forward);

    public static CheckoutReport Abort(Workspace workspace) => Recover(workspace, Direction.Back);

    /// <summary>Forgets the operation and leaves every file as it is.</summary>
    public static void Quit(Workspace workspace)
    {
        if (!Transaction.HasJournal(workspace.Repository))
        {
            throw NothingToDo();
        }

        if (!workspace.Invocation.DryRun)
        {
            using var transaction = Transaction.Own(workspace.Repository);
            transaction.Forget();
        }
    }

    private static CheckoutException NothingToDo() =>
        CheckoutException.Refused("there is no interrupted operation in this work tree.");

    /// <summary>Opens the repository again with the settings that the interrupted command had.</summary>
    private static CheckoutReport Recover(Workspace given, Direction direction)
    {
        var settings = Transaction.HasJournal(given.Repository)
            ? Transaction.ReadOperation(given.Repository).Settings
            : [];
        using var reopened = settings.Count == 0
            ? null
            : Workspace.Open(given.Invocation with { Settings = [.. settings, .. given.Invocation.Settings] });
        var workspace = reopened ?? given;
        var (repository, feedback) = (workspace.Repository, workspace.Invocation.Feedback);
        var clock = new PhaseClock(workspace);
        using var transaction = workspace.Invocation.DryRun ? null : Transaction.Begin(repository);
        if (transaction is { FoundCommitted: true })
        {
            feedback.Warn("the interrupted command had already done its work; only its lock was left.");
            return clock.Finish();
        }

        if (!Transaction.HasJournal(repository))
        {
            using var submodule = SubmoduleFolders.FindUnfinished(workspace);
            return submodule is not null ? Recover(submodule, direction)
                : transaction is not { FoundStaleLock: true } ? throw NothingToDo()
                : direction == Direction.Back ? clock.Finish()
                : throw CheckoutException.Refused(
                    "the interrupted command had changed nothing, and its lock is now gone. Run it again.");
        }

        var index = workspace.ReadIndex();
        var (operation, plan) = Transaction.ReadJournal(repository, index, direction);
        var submodules = transaction is null ? null : SubmoduleUpdate.For(workspace, plan, operation.Steps, direction);
        submodules?.Vacate(clock.Report);
        var skips = Ledger.OfWorkTree(workspace);
        var site = new Reconciler(workspace, operation, plan, direction, skips).Run(clock.Report, out plan);
        Applier.Count(site, clock.Report);
        clock.Lap("guard");
        if (transaction is not null)
        {
            var steps = direction == Direction.Forward ? operation.Steps : operation.Undo;
            Change(workspace, transaction, plan, site, skips, submodules, steps, clock);
            skips.Report(plan, clock.Report);
            feedback.Note(direction == Direction.Forward
                ? $"Finished '{operation.Description}'"
                : $"Undid '{operation.Description}'");
            clock.Report.HookExitCode = CommitSteps.RunHooks(repository, steps, feedback);
        }

        return clock.Finish();
    }

    private static void Change(
        Workspace workspace,
        Transaction transaction,
        Plan plan,
        Site site,
        Ledger skips,
        SubmoduleUpdate? submodules,
        IReadOnlyList<CommitStep> steps,
        PhaseClock clock)
    {
        try
        {
            using var index = new IndexUpdate(workspace, plan);
            using var applier = new Applier(
                workspace,
                site,
                plan.Entries,
                plan.Edits.IsWholeTree ? AttributeSource.IndexFirst : AttributeSource.WorkTreeFirst);
            RacyEntries.Smudge(workspace, plan.Entries, plan.Before.Written, site);
            clock.Lap("prepare");
            applier.Run(clock);
            submodules?.Fill(clock.Report);
            skips.Secure(plan.Entries);

            // Going back to no index must leave none: an empty one would stage the deletion of everything.
            transaction.Stage(plan is { Before.Exists: false, Entries: [] } ? null : index.Write);
            transaction.Commit(steps, CommitSteps.Resume, () => skips.Prune(plan.Entries));
            clock.Lap("commit");
        }
        catch (Exception failure)
        {
            throw Failures.Explain(failure, Advice);
        }
    }
}
