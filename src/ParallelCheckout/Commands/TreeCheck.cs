using ParallelCheckout.Checkout;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands;

/// <summary>
/// <c>check</c>: what Windows would make of a revision. It reads trees alone, so a bare or partial clone will do.
/// </summary>
internal static class TreeCheck
{
    public static List<Finding> Run(Invocation invocation, string revision)
    {
        using var workspace = Workspace.Open(invocation);
        Recovery.ThrowIfUnfinished(workspace.Repository);
        using var reader = workspace.Objects.NewReader();
        var tree = reader.PeelToTree(Revisions.Known(Revisions.Find(workspace.Repository, revision), revision));
        return Portability.Inspect(Array.ConvertAll(
            TreeDiff.List(workspace.Objects, tree, workspace.Pool),
            file => new IndexEntry { Path = file.Path, Mode = file.New.Mode }));
    }
}
