using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout;

/// <summary>Gives a new clone the files of its HEAD.</summary>
internal static class FirstCheckout
{
    /// <param name="previous">The commit that the hook is told HEAD came from.</param>
    public static CheckoutReport Run(Workspace workspace, ObjectId previous)
    {
        using var operation = Operation.Begin(workspace, "clone");
        var commit = workspace.Repository.ReadHead().Commit;
        var tree = commit.IsNone
            ? throw CheckoutException.Fatal("the download had not ended. Remove this folder, and clone again.")
            : workspace.Reader.PeelToTree(commit);
        return operation.Run(
            operation.TwoWay(default, tree) with { Origin = new ContentOrigin(RefNames.Head, commit) },
            [PostCheckout.OfBranch(workspace.Repository, previous, commit)]);
    }
}
