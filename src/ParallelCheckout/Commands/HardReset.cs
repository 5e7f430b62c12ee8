using ParallelCheckout.Checkout;
using ParallelCheckout.Checkout.Submodules;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands;

/// <summary><c>reset --hard</c>.</summary>
internal static class HardReset
{
    /// <summary>A null <paramref name="revision"/> is HEAD, which may then be unborn.</summary>
    public static CheckoutReport Run(Workspace workspace, string? revision)
    {
        var repository = workspace.Repository;
        string name = revision ?? RefNames.Head;
        using var operation = Operation.Begin(workspace, $"reset to {name}");
        using var reader = workspace.Objects.NewReader();
        var head = repository.ReadHead();
        var commit = name == RefNames.Head
            ? head.Commit
            : reader.PeelToCommit(Revisions.Known(repository.Resolve(name), name));
        var steps = commit.IsNone ? [] : Steps(head.Commit, commit, name);
        var report = operation.Run(
            operation.OneWay(Revisions.TreeOf(reader, commit)),
            [.. steps, new(StepKind.EndMerge), .. SubmoduleUpdate.Wanted(workspace)]);
        if (!commit.IsNone)
        {
            workspace.Invocation.Feedback.Note($"HEAD is now at {Revisions.Describe(reader, commit)}");
        }

        return report;
    }

    /// <summary>
    /// Moves HEAD to the commit that the user calls <paramref name="name"/>, with a reset's reflog messages.
    /// </summary>
    public static CommitStep[] Steps(ObjectId from, ObjectId to, string name) => Array.ConvertAll(
        MoveHead(from, to, Reflog.Action is null ? $"moving to {name}" : "updating HEAD"),
        step => step with { Message = $"{Reflog.Action ?? "reset"}: {step.Message}" });

    /// <summary>Moves HEAD with its branch, and leaves the way back in ORIG_HEAD.</summary>
    public static CommitStep[] MoveHead(ObjectId from, ObjectId to, string message)
    {
        CommitStep move = new(StepKind.SetRef, RefNames.Head, to.ToString(), message);
        return from.IsNone ? [move] : [RememberHead(from), move];
    }

    public static CommitStep RememberHead(ObjectId commit) =>
        new(StepKind.SetRef, "ORIG_HEAD", commit.ToString(), "updating ORIG_HEAD");
}
