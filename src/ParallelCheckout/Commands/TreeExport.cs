using ParallelCheckout.Checkout;
using ParallelCheckout.Objects;
using ParallelCheckout.Patterns;
using ParallelCheckout.Repository;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands;

/// <summary><c>export</c>.</summary>
internal static class TreeExport
{
    /// <summary>
    /// Pathspecs count from the current folder, but files keep their whole path below <paramref name="directory"/>.
    /// </summary>
    public static CheckoutReport Run(Invocation invocation, string revision, string directory, string[] pathspecs)
    {
        string destination = Path.GetFullPath(directory, invocation.Directory);
        var repository = Repositories.Open(invocation);
        Recovery.ThrowIfUnfinished(repository);
        using var workspace = new Workspace(invocation, repository, destination: destination);
        using var reader = workspace.Objects.NewReader();
        var tree = TreeDiff.List(
            workspace.Objects,
            reader.PeelToTree(Revisions.Known(Revisions.Find(repository, revision), revision)),
            workspace.Pool);
        var files = tree;
        if (pathspecs.Length > 0)
        {
            var pathspec = Pathspec.Parse(pathspecs, repository.Layout.Prefix, repository.Layout.WorkTree);
            bool[] hits = new bool[pathspecs.Length];
            files = Array.FindAll(tree, file => pathspec.Matches(file.Path, hits, file.New.Mode));
            Restore.RefuseUnmatched(pathspecs, hits, revision);
        }

        return Export.Run(workspace, files, tree, destination);
    }
}
