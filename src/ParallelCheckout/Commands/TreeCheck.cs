using ParallelCheckout.Checkout;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands;

/// <summary>
/// <c>check</c>: what Windows would make of a revision. It downloads no file, so a bare or partial clone will do.
/// </summary>
internal static class TreeCheck
{
    public static List<Finding> Run(Invocation invocation, string revision)
    {
        using var workspace = Workspace.Open(invocation);
        Recovery.ThrowIfUnfinished(workspace.Repository);
        using var reader = workspace.Objects.NewReader();
        var tree = reader.PeelToTree(Revisions.Known(Revisions.Find(workspace.Repository, revision), revision));
        var entries = Array.ConvertAll(
            TreeDiff.List(workspace.Objects, tree, workspace.Pool),
            file => new IndexEntry { Path = file.Path, Mode = file.New.Mode, Id = file.New.Id });
        return Portability.Inspect(entries, ImpossibleTargets(workspace, entries));
    }

    private static HashSet<ObjectId> ImpossibleTargets(Workspace workspace, IndexEntry[] entries)
    {
        var links = entries.Where(entry => entry.Mode == EntryMode.Symlink).Select(entry => entry.Id);
        ObjectId[] targets = [.. links.Distinct().Where(id => workspace.Objects.Contains(id))];
        bool[] isPossible = new bool[targets.Length];
        BlobWalk.Run(workspace.Objects, workspace.Pool, targets, () => new TargetJudge(isPossible));
        return [.. targets.Where((_, item) => !isPossible[item])];
    }

    private sealed class TargetJudge(bool[] isPossible) : IBlobVisitor
    {
        public void Visit(ReadOnlySpan<int> items, Blob blob) =>
            isPossible[items[0]] = LinkTargets.IsPossible(blob.Length);

        public void Dispose()
        {
        }
    }
}
