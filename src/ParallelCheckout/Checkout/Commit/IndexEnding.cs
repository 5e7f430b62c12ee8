using ParallelCheckout.Checkout.Apply;
using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.Naming;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Commit;

/// <summary>
/// Ends a run in a work tree: the skipped list, the index and the steps, as one transaction.
/// </summary>
internal abstract class IndexEnding(
    Workspace workspace, Transaction transaction, IReadOnlyList<Step> steps, bool hasBegun = false)
    : Ending(hasBegun), IDisposable
{
    private NextIndex? index;
    private SkipListUpdate? list;
    private Step[] indexHook = [];

    protected Workspace Workspace => workspace;

    protected Transaction Transaction => transaction;

    /// <summary>Those that are to be taken.</summary>
    protected IReadOnlyList<Step> Steps => steps;

    protected bool AreFilesDone { get; private set; }

    public sealed override void Record(CheckedPlan plan)
    {
        workspace.Invocation.Cancellation.ThrowIfCancellationRequested();
        list = new SkipListUpdate(workspace, plan.Plan);
        list.Add(plan.Skips);
        WriteJournal(plan);
        base.Record(plan);
    }

    public override void Begin(CheckedPlan plan)
    {
        index = new NextIndex(plan);
        if (list is null)
        {
            Record(plan);
        }

        steps.Take(workspace.Repository, StepTime.BeforeFiles);
    }

    public override void Commit(CheckedPlan plan, Written written, List<Skip> skips)
    {
        AreFilesDone = true;
        list!.Add(written.LateSkips);
        list.Guard(skips);
        var entries = index!.Entries(skips);
        transaction.Stage(KeepsIndex(plan.Plan) ? null : file => index.Write(file, entries, written, steps));
        indexHook = PostIndexChange.After(plan.Plan.Edits);
        MoveRefs();
        transaction.Commit(steps);
        list.Prune(skips, entries);
        transaction.Dispose();
        FileModes.WarnIfShownAsChanged(workspace, entries);
    }

    public override void RunHooks()
    {
        indexHook.RunHooks(workspace.Repository, workspace.Invocation.Feedback);
        steps.RunHooks(workspace.Repository, workspace.Invocation.Feedback);
    }

    public void Dispose() => index?.Dispose();

    protected virtual void WriteJournal(CheckedPlan plan)
    {
    }

    protected virtual bool KeepsIndex(Plan plan) => false;

    /// <summary>Comes while the journal can still take it back.</summary>
    protected virtual void MoveRefs() => steps.Take(workspace.Repository, StepTime.AfterFiles);
}
