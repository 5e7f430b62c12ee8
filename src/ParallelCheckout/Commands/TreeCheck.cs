using ParallelCheckout.Checkout;
using ParallelCheckout.Conversion;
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
        var entries = Array.ConvertAll(
            Revisions.Files(workspace, revision),
            file => new IndexEntry { Path = file.Path, Mode = file.New.Mode, Id = file.New.Id });
        return Portability.Inspect(entries, ImpossibleTargets(workspace, entries));
    }

    private static HashSet<ObjectId> ImpossibleTargets(Workspace workspace, IndexEntry[] entries)
    {
        var links = entries.Where(entry => entry.Mode == EntryMode.Symlink).Select(entry => entry.Id);
        ObjectId[] targets = [.. links.Distinct().Where(id => workspace.Objects.Contains(id))];
        bool[] isPossible = new bool[targets.Length];
        BlobVisitor.InParallel(
            workspace.Objects,
            workspace.Pool,
            targets,
            (i, blob) => isPossible[i] = LinkTargets.IsPossible(blob.Length));
        return [.. targets.Where((_, item) => !isPossible[item])];
    }
}
