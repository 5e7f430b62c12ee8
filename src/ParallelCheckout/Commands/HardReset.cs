using ParallelCheckout.Checkout;
using ParallelCheckout.Checkout.Submodules;
using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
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
        string name = revision is null or "@" ? RefNames.Head : revision;
        using var operation = Operation.Begin(workspace, $"reset to {name}", LocalChanges.Discard);
        using var reader = workspace.Objects.NewReader();
        var head = repository.ReadHead();
        var commit = Target(repository, reader, head, name);
        var steps = commit.IsNone ? [] : Steps(repository, head, commit, name);
        var report = operation.Run(
            operation.OneWay(Revisions.TreeOf(reader, commit)) with { Origin = new ContentOrigin(name, commit) },
            [.. steps, .. MergeState.End(repository), .. SubmoduleUpdate.Wanted(workspace)]);
        if (!commit.IsNone && workspace.Invocation.Feedback.ShowsNotes)
        {
            workspace.Invocation.Feedback.Print($"HEAD is now at {Revisions.Describe(workspace, commit)}");
        }

        return report;
    }

    /// <summary>None for an unborn HEAD.</summary>
    public static ObjectId Target(IRepository repository, ObjectReader reader, Head head, string name) =>
        name == RefNames.Head
            ? head.Commit
            : reader.PeelToCommit(Revisions.Known(repository.ResolveCommit(name), name));

    /// <summary>
    /// Moves HEAD to the commit that the user calls <paramref name="name"/>, with a reset's reflog messages.
    /// </summary>
    public static Step[] Steps(IRepository repository, Head head, ObjectId to, string name)
    {
        string action = Reflog.Action ?? "reset";
        string why = $"{action}: {(Reflog.Action is null ? $"moving to {name}" : "updating HEAD")}";
        return [.. MoveHead(repository, head, to, why).Select(
            move => move.IsGuarded ? move : move with { Why = $"{action}: {move.Why}" })];
    }

    /// <summary>Moves HEAD with its branch, and leaves the way back in ORIG_HEAD.</summary>
    public static MoveRef[] MoveHead(IRepository repository, Head head, ObjectId to, string why)
    {
        var move = MoveRef.OfHead(head, to, why);
        return head.Commit.IsNone ? [move] : [RememberHead(repository, head.Commit), move];
    }

    public static MoveRef RememberHead(IRepository repository, ObjectId commit) =>
        MoveRef.FromCurrent(repository, "ORIG_HEAD", commit, "updating ORIG_HEAD");
}
