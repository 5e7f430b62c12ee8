using ParallelCheckout.Checkout.Apply;
using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.Checkout.Submodules;
using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout;

/// <summary>
/// The one pipeline behind every command that writes to a work tree: lock, plan, guard, prepare, apply, commit.
/// </summary>
internal sealed class Operation : IDisposable
{
    private readonly Workspace workspace;
    private readonly string description;
    private readonly PhaseClock clock;

    /// <summary>Null on a dry run, which takes no lock.</summary>
    private readonly Transaction? transaction;
    private SparseRules? sparse;
    private Task sideWork = Task.CompletedTask;

    private Operation(Workspace workspace, string description)
    {
        (this.workspace, this.description) = (workspace, description);
        clock = new PhaseClock(workspace);
        _ = workspace.WorkTree;
        transaction = workspace.Invocation.DryRun ? null : Transaction.Begin(workspace.Repository);
        try
        {
            Index = Transaction.HasJournal(workspace.Repository)
                ? throw Recovery.Unfinished(workspace.Repository)
                : workspace.ReadIndex();
            if (transaction is not null)
            {
                CommitGuard.Renew(workspace.Repository);
            }

            if (SparseRules.Load(workspace.Repository, workspace.Invocation.Feedback) is { } rules)
            {
                UseSparseRules(rules);
            }
        }
        catch
        {
            transaction?.Dispose();
            throw;
        }

        clock.Lap("open");
    }

    public GitIndex Index { get; }

    /// <summary>Takes index.lock and reads the index. HEAD is to be read after this.</summary>
    /// <param name="description">The command in words, for whoever finds it unfinished.</param>
    public static Operation Begin(Workspace workspace, string description) => new(workspace, description);

    /// <summary>
    /// Asks a slow question about the refs while the files change. No ref moves until it is answered.
    /// </summary>
    public Task<T> Meanwhile<T>(Func<T> question)
    {
        var answer = Task.Factory.StartNew(
            question, CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default);
        sideWork = answer;
        return answer;
    }

    /// <summary>Replaces the work tree's own rules for this operation.</summary>
    public void UseSparseRules(SparseRules rules)
    {
        if (sparse is null)
        {
            PresentFiles.Unmark(workspace, Index.Entries);
        }

        sparse = rules;
    }

    /// <summary>With no index yet, nothing counts as a staged deletion, so the old tree has no say.</summary>
    public Edits TwoWay(ObjectId oldTree, ObjectId newTree)
    {
        if (Index.HasUnmerged)
        {
            var refusal = new Refusal();
            refusal.Add(
                "these files have unresolved conflicts",
                [.. Index.Unmerged.Select(entry => entry.Path)],
                "Resolve them and 'git add' them first.");
            refusal.ThrowIfAny();
        }

        return TreeEdits.TwoWay(
            Index.Entries,
            TreeDiff.Compare(workspace.Objects, Index.Exists ? oldTree : default, newTree, workspace.Pool));
    }

    public Edits OneWay(ObjectId tree) =>
        TreeEdits.OneWay(Index.Entries, TreeDiff.List(workspace.Objects, tree, workspace.Pool));

    /// <param name="steps">What follows the files: refs, settings, hooks.</param>
    public CheckoutReport Run(Edits edits, IReadOnlyList<CommitStep> steps)
    {
        var (plan, site, skips, submodules, outside) = Inspect(edits, steps);
        if (transaction is not null && submodules is { Vacates: true })
        {
            // Downloads come before even this change, and what Guard saw does not outlast it.
            NewApplier(plan, site).Dispose();
            submodules.Vacate(clock.Report);
            (plan, site, skips, _, _) = Inspect(edits, []);
        }

        Applier.Count(site, clock.Report);
        clock.Lap("guard");
        if (transaction is not null)
        {
            Change(transaction, plan, site, skips, submodules, steps);
            FileModes.WarnIfShownAsChanged(workspace, plan.Entries);
        }

        outside?.Report();
        skips.Report(plan, clock.Report);
        if (transaction is not null)
        {
            clock.Report.HookExitCode = CommitSteps.RunHooks(
                workspace.Repository, steps, workspace.Invocation.Feedback);
        }

        return clock.Finish();
    }

    /// <summary>
    /// Refuses what <see cref="Run"/> would refuse and downloads what it would need, but changes nothing.
    /// </summary>
    public CheckoutReport Rehearse(Edits edits, IReadOnlyList<CommitStep> steps)
    {
        var (plan, site, skips, _, _) = Inspect(edits, steps);
        Applier.Count(site, clock.Report);
        if (transaction is null)
        {
            skips.Report(plan, clock.Report);
        }
        else
        {
            NewApplier(plan, site).Dispose();
        }

        return clock.Report;
    }

    /// <summary>
    /// For a command that changes neither the index nor a file, such as making a branch where HEAD is.
    /// </summary>
    public CheckoutReport RunSteps(IReadOnlyList<CommitStep> steps)
    {
        CommitSteps.Check(workspace.Repository, steps);
        if (transaction is not null)
        {
            Task.WaitAny(sideWork);
            CommitSteps.Apply(workspace.Repository, steps);
            transaction.Dispose();
            clock.Report.HookExitCode = CommitSteps.RunHooks(
                workspace.Repository, steps, workspace.Invocation.Feedback);
        }

        clock.Lap("commit");
        return clock.Finish();
    }

    public void Dispose()
    {
        Task.WaitAny(sideWork);
        transaction?.Dispose();
    }

    private (Plan Plan, Site Site, Ledger Skips, SubmoduleUpdate? Submodules, SparseMarks? Outside) Inspect(
        Edits edits, IReadOnlyList<CommitStep> steps)
    {
        var planner = new Planner(Index, edits);
        var outside = sparse is null ? null : new SparseMarks(workspace, sparse, planner);
        var skips = Ledger.OfWorkTree(workspace, steps);
        var (plan, site) = NamePolicy.Settle(
            workspace, workspace.WorkTree, planner, outside?.Apply() ?? Visibility.All, skips);
        clock.Lap("plan");

        var submodules = SubmoduleUpdate.For(workspace, plan, steps);
        submodules?.Rehearse(transaction is null ? clock.Report : new());
        using (var local = new ChangeDetector(
            workspace,
            Index.Written,
            () => AttributeFiles.ForReading(workspace, site, Index.Entries, AttributeSource.WorkTreeFirst)))
        {
            new Verifier(workspace, plan, site, local) { Leaving = submodules?.Leaving }.Run(IgnoredFiles.Overwrite);
        }

        CommitSteps.Check(workspace.Repository, steps);
        return (plan, site, skips, submodules, outside);
    }

    private Applier NewApplier(Plan plan, Site site) =>
        new(
            workspace,
            site,
            plan.Entries,
            plan.Edits.IsWholeTree ? AttributeSource.IndexFirst : AttributeSource.WorkTreeFirst);

    private void Change(
        Transaction transaction,
        Plan plan,
        Site site,
        Ledger skips,
        SubmoduleUpdate? submodules,
        IReadOnlyList<CommitStep> steps)
    {
        using var index = new IndexUpdate(workspace, plan);
        using var applier = NewApplier(plan, site);
        RacyEntries.Smudge(workspace, plan.Entries, Index.Written, site);
        workspace.Invocation.Cancellation.ThrowIfCancellationRequested();
        skips.Record();
        transaction.Record(JournalHeader.Of(workspace.Repository, description, plan, steps), plan);
        clock.Lap("prepare");

        bool startsEmpty = Index.Entries.Length == 0 && site.Debris.Count == 0;
        try
        {
            applier.Run(clock);
            startsEmpty &= submodules is null;
            submodules?.Fill(clock.Report);
            skips.Secure(plan.Entries);
            transaction.Stage(index.Write);
            startsEmpty = false;
            Task.WaitAny(sideWork);
            transaction.Commit(steps, CommitSteps.Apply, () => skips.Prune(plan.Entries));
        }
        catch (Exception failure)
        {
            throw Failures.Explain(
                failure, startsEmpty && TakeBack(transaction, site) ? "Nothing was checked out." : Recovery.Advice);
        }

        clock.Lap("commit");
    }

    /// <summary>There is no earlier state to guard in an empty work tree, so a fault need not leave a lock.</summary>
    private bool TakeBack(Transaction transaction, Site site)
    {
        try
        {
            new Remover(workspace, site).RemoveWhatWasWritten();
            transaction.Forget();
            return true;
        }
        catch (Exception failure) when (failure is IOException or OperationCanceledException)
        {
            return false;
        }
    }
}
