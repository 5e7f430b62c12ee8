using ParallelCheckout.Checkout.Apply;
using ParallelCheckout.Checkout.Commit;
using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.Checkout.Submodules;
using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout;

/// <summary>
/// Finishes or undoes an interrupted operation. Each way is a plan made from the journal and a survey, so it may
/// itself be interrupted.
/// </summary>
internal static class Recovery
{
    public const string Advice =
        "The operation is unfinished: 'pcheckout resume' finishes it, and 'pcheckout abort' goes back.";

    /// <summary>For a command that takes no lock: a journal whose process still runs is no interruption.</summary>
    public static void ThrowIfUnfinished(IRepository repository, FailureKind kind = FailureKind.Refused)
    {
        if (Transaction.HasJournal(repository) && !Transaction.HasLiveOwner(repository))
        {
            throw Unfinished(repository, kind);
        }
    }

    public static CheckoutException Unfinished(IRepository repository, FailureKind kind = FailureKind.Refused) =>
        new CheckoutException(
            kind, $"'{Transaction.ReadJournal(repository).Header.Description}' was interrupted.\n{Advice}")
            .Because(RefusalKind.UnfinishedOperation, [], Advice);

    public static CheckoutReport Resume(Workspace workspace) => Recover(workspace, Direction.Forward);

    public static CheckoutReport Abort(Workspace workspace) => Recover(workspace, Direction.Back);

    /// <summary>Forgets the operation and leaves every file as it is.</summary>
    public static CheckoutReport Quit(Workspace workspace)
    {
        if (!Transaction.HasJournal(workspace.Repository))
        {
            throw NothingToDo();
        }

        if (!workspace.Invocation.DryRun)
        {
            using var transaction = Transaction.Own(workspace.Repository);
            var steps = Transaction.TryReadJournal(workspace.Repository)?.Header.Steps ?? [];
            transaction.Forget();
            Leftovers.WarnOfStashes(workspace, steps);
        }

        return new CheckoutReport();
    }

    /// <summary>
    /// Undoes the running operation because another program came first. That program's refs and files stay where they
    /// are. False if the operation is still unfinished.
    /// </summary>
    public static bool TryGiveWay(Workspace workspace, Transaction transaction)
    {
        try
        {
            var journal = Transaction.ReadJournal(workspace.Repository);
            var goal = new RecoveryGoal(Direction.Back) { LeavesEdits = true };
            Settle(workspace, transaction, journal, workspace.ReadIndex(), goal, new PhaseClock(workspace));
            return true;
        }
        catch (Exception failure) when (failure is CheckoutException or IOException)
        {
            return false;
        }
    }

    /// <summary>
    /// For a command that discards all changes: removes the files of an unfinished operation that the index does not
    /// know, and puts its submodules back, as that command would see neither.
    /// </summary>
    public static CheckoutReport Sweep(Workspace workspace, GitIndex index)
    {
        var (repository, feedback) = (workspace.Repository, workspace.Invocation.Feedback);
        if (!Transaction.HasJournal(repository))
        {
            return new CheckoutReport();
        }

        if (Transaction.TryReadJournal(repository) is not { } journal)
        {
            feedback.Warn(
                "the journal of an unfinished operation cannot be read, so its new files stay as untracked ones.");
            Leftovers.WarnOfStashes(workspace, []);
            return new CheckoutReport();
        }

        var target = TargetFolder.WorkTreeOf(workspace);
        var goal = new RecoveryGoal(Direction.Back) { OnlyRemoves = true };
        var (plan, vacated) = Reconcile(target, journal, index, goal);

        // The journal stays until a new one replaces it.
        var report = new Runner(target, new PhaseClock(workspace)).Run(plan, new Ending(hasBegun: true));
        report.Include(default, vacated);
        feedback.Warn($"'{journal.Header.Description}' was unfinished, and is now given up.");
        Leftovers.WarnOfStashes(workspace, journal.Header.Steps);
        Leftovers.WarnOfHalfMoved(workspace, journal.Header.Steps.OfType<MoveSubmodule>());
        return report;
    }

    /// <summary>Settles this work tree's own operation. Null if it has none; a dead lock goes anyway.</summary>
    public static CheckoutReport? TrySettle(Workspace given, Direction direction)
    {
        using var reopened = WithItsSettings(given);
        var workspace = reopened ?? given;
        var (repository, feedback) = (workspace.Repository, workspace.Invocation.Feedback);
        var clock = new PhaseClock(workspace);
        using var transaction = workspace.Invocation.DryRun ? null : Transaction.Begin(repository);
        if (transaction?.FoundCommitted is { } steps)
        {
            transaction.Dispose();
            feedback.Warn("the interrupted command had already done its work; only its lock was left.");
            steps.RunHooks(repository, feedback);
            var ended = new CheckoutReport();
            Leftovers.TellOfStoppedCommand(workspace, steps, ended);
            return clock.Stamp(ended);
        }

        if (!Transaction.HasJournal(repository))
        {
            // A kill between two operations, as in registering a submodule, leaves no other trace than a lock.
            if (transaction is not null)
            {
                Array.Empty<Step>().SettleLocks(repository);
            }

            return null;
        }

        var (journal, index) = (Transaction.ReadJournal(repository), workspace.ReadIndex());
        if (journal.Header.IsProvisional && !index.Exists)
        {
            var undone = Settle(workspace, transaction, journal, index, new RecoveryGoal(Direction.Back), clock);
            transaction?.Dispose();
            return direction == Direction.Back || transaction is null
                ? undone
                : FirstCheckout.Run(workspace, previous: default);
        }

        RefuseIfOvertaken(repository, journal.Header, index, direction);
        if (direction == Direction.Forward)
        {
            journal.Header.Settings.RequireWithheld(repository.Config);
        }

        var report = Settle(workspace, transaction, journal, index, new RecoveryGoal(direction), clock);
        feedback.Note($"{(direction == Direction.Forward ? "Finished" : "Undid")} '{journal.Header.Description}'");
        return report;
    }

    private static CheckoutException NothingToDo() =>
        CheckoutException.Refused("there is no interrupted operation in this work tree.");

    private static CheckoutReport Recover(Workspace workspace, Direction direction)
    {
        bool wasLocked = File.Exists(workspace.Repository.Layout.IndexFile + GitLock.Suffix);
        return (TrySettle(workspace, direction) ?? SubmoduleRecovery.TrySettle(workspace, direction)) switch
        {
            { } report => report,
            _ when direction == Direction.Forward && workspace.Repository.Layout is { WorkTree: not null } layout
                && !File.Exists(layout.IndexFile) && !workspace.Repository.ReadHead().Commit.IsNone =>
                throw CheckoutException.Refused(
                    "there is no interrupted operation, and no checkout yet. 'pcheckout reset --hard' makes one."),
            _ when !wasLocked || workspace.Invocation.DryRun => throw NothingToDo(),
            _ when direction == Direction.Back => new CheckoutReport(),
            _ => throw CheckoutException.Refused(
                "the interrupted command had changed nothing, and its lock is now gone. Run it again."),
        };
    }

    /// <summary>Opens the repository again with the interrupted command's settings, if it had any.</summary>
    private static Workspace? WithItsSettings(Workspace given)
    {
        if (Transaction.TryReadJournal(given.Repository)?.Header.Settings.Kept is not [_, ..] kept)
        {
            return null;
        }

        // Not found anew, as GIT_DIR would lead a submodule to its superproject.
        var (layout, settings) = (given.Repository.Layout, (string[])[.. kept, .. given.Invocation.Settings]);
        return new Workspace(
            given.Invocation with { Settings = settings },
            new GitRepository(layout, new RepositoryFormat(layout), settings));
    }

    private static void RefuseIfOvertaken(
        IRepository repository, JournalHeader header, GitIndex index, Direction direction)
    {
        bool isSameIndex = header.IsFor(index, repository.Format);
        if (!isSameIndex || !header.ExplainsRefs(repository, direction))
        {
            throw CheckoutException.Refused(
                $"{(isSameIndex ? "the branch or HEAD" : "the index")} has changed since '{header.Description}' was "
                + $"interrupted, so it cannot be {(direction == Direction.Forward ? "finished" : "undone")}.\n"
                + "'pcheckout abort --quit' forgets it and leaves the files as they are.");
        }
    }

    /// <summary>The submodules that go are emptied first, as the plan is made from what is on disk.</summary>
    private static (CheckedPlan Plan, CheckoutReport Vacated) Reconcile(
        TargetFolder target, StoredJournal journal, GitIndex index, RecoveryGoal goal)
    {
        var (workspace, recorded) = (target.Workspace, journal.Over(index));
        var submodules = SubmoduleUpdate.Recorded(workspace, journal.Header.Steps, recorded.Plan, goal.Direction);
        var (all, repository) = (submodules, workspace.Repository);
        if (goal.OnlyRemoves)
        {
            submodules = all.GivenUp(isOvertaken: !journal.Header.IsFor(index, repository.Format)
                || !journal.Header.ExplainsRefs(repository, Direction.Back));
        }

        var vacated = workspace.Invocation.DryRun ? new() : submodules.Vacate();
        var folders = all.Occupied();
        if (folders.Count > 0 || goal.OnlyRemoves)
        {
            recorded = journal.Over(index, path => !folders.Exists(folder => path.IsInside(folder))
                && (!goal.OnlyRemoves || index.Find(path) < 0 || submodules.Moves.Any(move => move.Path == path)));
        }

        return (Reconciler.Check(target, recorded, goal) with { Submodules = submodules }, vacated);
    }

    private static CheckoutReport Settle(
        Workspace workspace,
        Transaction? transaction,
        StoredJournal journal,
        GitIndex index,
        RecoveryGoal goal,
        PhaseClock clock)
    {
        var target = TargetFolder.WorkTreeOf(workspace);
        var (plan, vacated) = Reconcile(target, journal, index, goal);
        clock.Lap("guard");
        if (transaction is null)
        {
            return clock.Stamp(Reports.Forecast(plan));
        }

        try
        {
            using var ending = new RecoveryEnding(workspace, transaction, journal.Header, goal.Direction);
            var report = new Runner(target, clock).Run(plan, ending);
            report.Include(default, vacated);
            Leftovers.WarnOfStashes(workspace, goal.Direction == Direction.Back ? journal.Header.Steps : []);
            Leftovers.TellOfStoppedCommand(
                workspace, goal.Direction == Direction.Back ? [] : journal.Header.Steps, report);
            return report;
        }
        catch (CheckoutException failure) when (goal is { Direction: Direction.Back, GivenUp.Count: 0 }
            && failure.InnerException is CheckoutException { InnerException: not FileSystemException })
        {
            if (Content.FindUnavailable(plan) is not { Count: > 0 } reasons)
            {
                throw;
            }

            Settle(workspace, transaction, journal, index, goal with { GivenUp = [.. reasons.Keys] }, clock);
            throw CheckoutException.Refused(
                $"'{journal.Header.Description}' is undone, but these files could not be brought back:\n"
                + string.Concat(reasons.Select(pair => $"\t{pair.Key}: {pair.Value}\n"))
                + "Once their content can be read again, 'pcheckout restore' writes them.");
        }
    }
}
