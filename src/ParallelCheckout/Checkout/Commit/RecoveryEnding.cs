using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Commit;

/// <summary>Ends an interrupted operation, whose journal stands until then.</summary>
internal sealed class RecoveryEnding(
    Workspace workspace, Transaction transaction, JournalHeader header, Direction direction)
    : IndexEnding(
        workspace,
        transaction,
        direction == Direction.Forward ? header.Steps.Remaining(workspace.Repository, header.NextHead) : [],
        hasBegun: true)
{
    private IReadOnlyList<Step> toUndo = direction == Direction.Back ? header.Steps : [];

    public override void Begin(CheckedPlan plan)
    {
        // The stash is then the only place that holds them.
        if (plan.OmitsLocalChanges)
        {
            toUndo = [.. toUndo.Where(step => step is not (PushStash or Hold))];
        }

        base.Begin(plan);
    }

    /// <summary>Going back to no index must leave none: an empty one would stage the deletion of everything.</summary>
    protected override bool KeepsIndex(Plan plan) => plan is { Before.Exists: false, Entries: [] };

    protected override void MoveRefs()
    {
        toUndo.Undo(Workspace.Repository);
        base.MoveRefs();
    }
}
