using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;

namespace ParallelCheckout.Execution;

/// <summary>The pipeline without an index: files go to a folder, and nothing that is there is overwritten.</summary>
internal static class Export
{
    /// <param name="wholeTree">Where attributes are read from, since the files may be only a part.</param>
    public static CheckoutReport Run(Workspace workspace, TreeChange[] files, TreeChange[] wholeTree, string absoluteDirectory)
    {
        var clock = new PhaseClock(workspace);
        var empty = new GitIndex();
        var plan = new Planner(empty, TreeMerge.TwoWay([], files)).Finish(_ => true);
        Guard.CheckPaths(plan, Checkout.RulesOf(workspace.Repository.Config));
        clock.Lap("plan");

        bool isNew = !Directory.Exists(absoluteDirectory);
        if (isNew && workspace.Invocation.DryRun)
        {
            clock.Report.FilesWritten = plan.Work.Count(work => work.Target.Mode != EntryMode.Submodule);
            return clock.Finish();
        }

        Directory.CreateDirectory(absoluteDirectory);
        try
        {
            var entries = files.Length == wholeTree.Length ? plan.Entries : new Planner(empty, TreeMerge.TwoWay([], wholeTree)).Entries;
            Write(workspace, plan, entries, absoluteDirectory, clock);
        }
        catch when (isNew)
        {
            if (!Directory.EnumerateFileSystemEntries(absoluteDirectory).Any())
            {
                Directory.Delete(absoluteDirectory);
            }

            throw;
        }

        return clock.Finish();
    }

    private static void Write(Workspace workspace, Plan plan, IndexEntry[] wholeTree, string directory, PhaseClock clock)
    {
        using var destination = workspace.OpenFiles(directory);
        var site = new Site(destination, workspace.Pool, plan.Work);
        using var local = new LocalState(workspace, default, () => AttributeFiles.ForReading(workspace, site, wholeTree, AttributeSource.IndexFirst));
        new Guard(workspace, plan, site, local).Run(IgnoredFiles.Keep);
        Applier.Count(site, clock.Report);
        clock.Lap("guard");
        if (workspace.Invocation.DryRun)
        {
            return;
        }

        using var applier = new Applier(workspace, site, wholeTree, AttributeSource.IndexFirst);
        clock.Lap("prepare");
        try
        {
            applier.Run(clock);
        }
        catch (Exception failure) when (failure is not OperationCanceledException)
        {
            new Remover(workspace, site).RemoveWhatWasWritten();
            throw Failures.Explain(failure, "Nothing was exported.");
        }
    }
}
