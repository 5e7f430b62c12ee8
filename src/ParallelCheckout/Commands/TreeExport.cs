using ParallelCheckout.Checkout;
using ParallelCheckout.Checkout.Commit;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Patterns;
using ParallelCheckout.Planning;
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
        var tree = Revisions.Files(workspace, revision);
        var files = tree;
        if (pathspecs.Length > 0)
        {
            var pathspec = Pathspec.Parse(pathspecs, repository.Layout.Prefix, repository.Layout.WorkTree);
            bool[] hits = new bool[pathspecs.Length];
            files = Array.FindAll(tree, file => pathspec.Matches(file.Path, hits, file.New.Mode));
            Restore.RefuseUnmatched(pathspecs, hits, revision);
        }

        bool isNew = !Directory.Exists(destination);
        try
        {
            return Write(workspace, files, tree, destination);
        }
        catch when (isNew)
        {
            if (Directory.Exists(destination) && !Directory.EnumerateFileSystemEntries(destination).Any())
            {
                Directory.Delete(destination);
            }

            throw;
        }
    }

    /// <summary>An export is a plan from an empty index, whose own index is never written.</summary>
    /// <param name="wholeTree">Where attributes are read from, since the files may be only a part.</param>
    private static CheckoutReport Write(
        Workspace workspace, TreeChange[] files, TreeChange[] wholeTree, string destination)
    {
        bool isDryRun = workspace.Invocation.DryRun;
        string nearest = isDryRun ? destination : Directory.CreateDirectory(destination).FullName;
        while (!Directory.Exists(nearest) && Path.GetDirectoryName(nearest) is { } parent)
        {
            nearest = parent;
        }

        using var folder = workspace.OpenFiles(nearest);
        var target = new TargetFolder(workspace, folder) { IsExport = true, Exists = Directory.Exists(destination) };
        var clock = new PhaseClock(workspace);
        var runner = new Runner(target, clock);
        var plan = runner.Check(new GitIndex(), TreeEdits.TwoWay([], files), new Placement(), []);
        if (files.Length < wholeTree.Length)
        {
            plan =
                plan with { AttributeEntries = IndexEditor.Apply([], TreeEdits.TwoWay([], wholeTree).Paths).Entries };
        }

        return isDryRun ? clock.Stamp(Reports.Forecast(plan)) : runner.Run(plan, new ExportEnding());
    }
}
