using ParallelCheckout.Checkout;
using ParallelCheckout.Commands.Stashing;
using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Switching;

/// <summary><c>switch -m</c>: local changes that would stop the switch go through an autostash.</summary>
internal sealed class MergingSwitch(Workspace workspace, Operation operation, Head head, SwitchRequest request)
{
    public CheckoutReport Run(ObjectId oldTree, ObjectId newTree, ContentOrigin? content, Step[] steps)
    {
        var plain = operation.TwoWay(oldTree, newTree) with { Origin = content };
        var repository = workspace.Repository;
        string name = Revisions.Expand(repository, request.Target ?? RefNames.Head);
        if (Allows(plain, steps)
            || Autostash.Make(
                workspace, operation.Index, head, $"autostash while switching to '{name}'") is not { } stash)
        {
            return operation.Run(plain, steps);
        }

        string origin = head.Branch is null
            ? Revisions.Abbreviate(workspace, head.Commit)
            : RefNames.Short(head.Branch);
        var changes = workspace.CompareTrees(oldTree, newTree);
        var run = stash.Reapply(
            TreeEdits.TwoWay(stash.CleanIndex.Entries, changes) with { Origin = content },
            newTree,
            new StashLabels(Base: origin, Ours: name, Theirs: "local"),
            request.ConflictStyle);
        var report = operation.Run(run.Edits, [.. run.Steps, .. steps]);
        run.Tell(workspace.Invocation.Feedback);
        workspace.Invocation.Feedback.Print("The following paths have local changes:");
        return report;
    }

    private bool Allows(Edits edits, Step[] steps)
    {
        try
        {
            operation.Check(edits, steps);
            return true;
        }
        catch (CheckoutException refusal) when (refusal.Kind == FailureKind.Refused)
        {
            return false;
        }
    }
}
