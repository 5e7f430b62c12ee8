using ParallelCheckout.Checkout.Commit;
using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.Threading;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout;

internal enum OperationMode
{
    ForReal,

    /// <summary>Takes no lock, and stops short of the first change. A dry run is one.</summary>
    Rehearsal,
}

/// <summary>
/// One command's hold on a work tree: it takes the lock, reads the index, and gives edits to the runner.
/// </summary>
internal sealed class Operation : IDisposable
{
    private readonly Workspace workspace;
    private readonly string description;
    private readonly PhaseClock clock;
    private readonly Runner runner;

    /// <summary>Null in a rehearsal.</summary>
    private readonly Transaction? transaction;
    private readonly SparseRules? sparse;
    private GitIndex? index;
    private Task<GitIndex>? reading;
    private Task warmUp = Task.CompletedTask;
    private Task sideWork = Task.CompletedTask;

    /// <summary>A command takes <see cref="Begin"/> instead, which first sees to the skipped paths.</summary>
    public Operation(Workspace workspace, string description, LocalChanges local, OperationMode mode)
    {
        var repository = workspace.Repository;
        (this.workspace, this.description) = (workspace, description);
        clock = new PhaseClock(workspace);
        runner = new Runner(TargetFolder.WorkTreeOf(workspace), clock);
        transaction =
            mode == OperationMode.Rehearsal ? null : Transaction.Begin(repository, workspace.Invocation.Cancellation);
        try
        {
            if (local == LocalChanges.Protect)
            {
                RefuseIfUnfinished();
            }

            sparse = SparseRules.Load(repository, workspace.Invocation.Feedback);
            if (transaction is not null)
            {
                CommitGuard.Renew(repository, workspace.Invocation.Feedback);
            }
        }
        catch
        {
            transaction?.Dispose();
            throw;
        }
    }

    /// <summary>Read when first needed, which for some steps alone is never.</summary>
    public GitIndex Index => index ??= ReadIndex();

    /// <summary>Takes index.lock. HEAD is to be read after this.</summary>
    /// <param name="description">The command in words, for whoever finds it unfinished.</param>
    /// <param name="local">A command that is to discard all changes ends an unfinished operation too.</param>
    public static Operation Begin(Workspace workspace, string description, LocalChanges local = LocalChanges.Protect)
    {
        var mode = workspace.Invocation.DryRun ? OperationMode.Rehearsal : OperationMode.ForReal;
        var operation = new Operation(workspace, description, local, mode);
        if (mode == OperationMode.Rehearsal || !SkipUpkeep.IsDue(workspace, () => operation.Index))
        {
            return operation;
        }

        operation.Dispose();
        SkipUpkeep.Run(workspace);
        return new Operation(workspace, description, local, mode);
    }

    public static void RefuseConflicts(GitIndex index, FailureKind kind = FailureKind.Refused, string? lead = null) =>
        Refusal.ThrowIfAny(
            RefusalKind.UnresolvedConflicts,
            $"{lead ?? "you need to resolve your current index first."} These files have conflicts",
            [.. index.Unmerged.Select(entry => entry.Path)],
            "Resolve them and 'git add' them first.",
            kind);

    /// <summary>
    /// Asks a slow question about the refs while the files change. No ref moves until it is answered.
    /// </summary>
    public Task<T> Meanwhile<T>(Func<T> question)
    {
        var answer = Background.Run(question);
        sideWork = answer;
        return answer;
    }

    /// <summary>With no index yet, nothing counts as a staged deletion, so the old tree has no say.</summary>
    public Edits TwoWay(ObjectId oldTree, ObjectId newTree)
    {
        var changes = Compare(Path.Exists(workspace.Repository.Layout.IndexFile) ? oldTree : default, newTree);
        RefuseConflicts(Index);
        return TreeEdits.TwoWay(Index.Entries, changes);
    }

    public Edits OneWay(ObjectId tree)
    {
        var leaves = Compare(default, tree);
        return TreeEdits.OneWay(Index.Entries, leaves);
    }

    /// <param name="steps">What goes with the edits: refs, settings, hooks.</param>
    /// <param name="newRules">Sparse rules in place of the work tree's own.</param>
    /// <param name="late">For a first checkout whose objects are still arriving.</param>
    public CheckoutReport Run(
        Edits edits, IReadOnlyList<Step> steps, SparseRules? newRules = null, LateContent? late = null)
    {
        if (edits is not { Local: LocalChanges.Discard, IsWholeTree: true })
        {
            RefuseIfUnfinished();
        }

        if (transaction is null)
        {
            return clock.Stamp(Reports.Forecast(Check(edits, steps, newRules)));
        }

        var swept = Recovery.Sweep(workspace, Index);
        var plan = Check(edits, steps, newRules);
        var header = JournalHeader.Of(
            workspace.Repository,
            description,
            late is null ? workspace.Repository.ReadHead() : default,
            Index,
            [.. steps.Where(step => step is not UpdateSubmodules), .. plan.Submodules?.Moves ?? []]);
        using var ending = new CommandEnding(workspace, transaction, header, sideWork);
        var report = runner.Run(plan, ending, late);
        report.Include(default, swept);
        return report;
    }

    /// <summary>The plan that <see cref="Run"/> would carry out, or its refusal.</summary>
    public CheckedPlan Check(Edits edits, IReadOnlyList<Step> steps, SparseRules? newRules = null)
    {
        var repository = workspace.Repository;
        var mode = steps.OfType<SetSparseMode>().LastOrDefault()?.To ?? SparseSettings.Mode(repository.Config);
        var placement = new Placement
        {
            SparseRules = (newRules ?? sparse) is { } rules ? rules.Includes : null,
            StaysSparse = mode != SparseMode.Off,
            Listed = SkipList.Read(repository.Layout.GitDirectory),
        };
        var current = sparse is null && newRules is not null ? PresentFiles.Unmarked(workspace, Index) : Index;
        return runner.Check(current, edits, placement, steps);
    }

    /// <summary>
    /// For a command that changes neither the index nor a file, such as making a branch where HEAD is.
    /// </summary>
    public CheckoutReport RunSteps(IReadOnlyList<Step> steps)
    {
        RefuseIfUnfinished();
        steps.Check(workspace.Repository);
        if (transaction is not null)
        {
            Task.WaitAny(sideWork);
            steps.TakeAllOrNone(workspace.Repository);
            transaction.Dispose();
            steps.RunHooks(workspace.Repository, workspace.Invocation.Feedback);
        }

        clock.Lap("commit");
        return clock.Stamp(new CheckoutReport());
    }

    public void Dispose()
    {
        Task.WaitAny(sideWork);
        transaction?.Dispose();
        Task.WaitAny(warmUp);
        Task.WaitAny(reading ?? Task.CompletedTask);
    }

    /// <summary>One core reads the index while the others read the trees.</summary>
    private TreeChange[] Compare(ObjectId oldTree, ObjectId newTree)
    {
        reading ??= StartReading();
        return workspace.CompareTrees(oldTree, newTree);
    }

    private GitIndex ReadIndex()
    {
        var stored = (reading ??= StartReading()).GetAwaiter().GetResult();
        var current = sparse is null ? stored : PresentFiles.Unmarked(workspace, stored);
        clock.Lap("open");
        return current;
    }

    /// <summary>
    /// The next index needs the system's hash library and the checked cache tree. Each takes milliseconds, which is
    /// much of a small switch, and planning leaves a core idle.
    /// </summary>
    private Task<GitIndex> StartReading()
    {
        var read = Background.Run(workspace.ReadIndex);
        warmUp = Background.Run(() =>
        {
            workspace.Repository.Format.NewHash().Dispose();
            _ = read.Result.Tree;
        });
        return read;
    }

    private void RefuseIfUnfinished()
    {
        if (Transaction.HasJournal(workspace.Repository))
        {
            throw Recovery.Unfinished(workspace.Repository);
        }
    }
}
