using ParallelCheckout.Checkout.Apply;
using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout;

/// <summary>The pipeline without an index: files go to a folder, and nothing that is there is overwritten.</summary>
internal static class Export
{
    /// <param name="wholeTree">Where attributes are read from, since the files may be only a part.</param>
    public static CheckoutReport Run(
        Workspace workspace, TreeChange[] files, TreeChange[] wholeTree, string absoluteDirectory)
    {
        var clock = new PhaseClock(workspace);
        var empty = new GitIndex();
        var planner = new Planner(empty, TreeEdits.TwoWay([], files));
        bool isNew = !Directory.Exists(absoluteDirectory);
        if (isNew && workspace.Invocation.DryRun)
        {
            Foresee(workspace, planner, absoluteDirectory, clock.Report);
            return clock.Finish();
        }

        Directory.CreateDirectory(absoluteDirectory);
        try
        {
            var entries = files.Length == wholeTree.Length
                ? planner.Entries
                : new Planner(empty, TreeEdits.TwoWay([], wholeTree)).Entries;
            Write(workspace, planner, entries, absoluteDirectory, clock);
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

    private static void Foresee(Workspace workspace, Planner planner, string directory, CheckoutReport report)
    {
        while (!Directory.Exists(directory) && Path.GetDirectoryName(directory) is { } parent)
        {
            directory = parent;
        }

        using var above = workspace.OpenFiles(directory);
        var skips = Ledger.OfExport(workspace, above);
        var plan = NamePolicy.Foresee(workspace, above, planner, skips);
        report.FilesWritten = plan.Work.Count(work => work.Target.Mode != EntryMode.Submodule);
        skips.Report(plan, report);
    }

    private static void Write(
        Workspace workspace, Planner planner, IndexEntry[] wholeTree, string directory, PhaseClock clock)
    {
        using var destination = workspace.OpenFiles(directory);
        var skips = Ledger.OfExport(workspace, destination);
        var (plan, site) = NamePolicy.Settle(workspace, destination, planner, Visibility.All, skips);
        clock.Lap("plan");
        using (var local = new ChangeDetector(
            workspace,
            default,
            () => AttributeFiles.ForReading(workspace, site, wholeTree, AttributeSource.IndexFirst)))
        {
            new Verifier(workspace, plan, site, local).Run(IgnoredFiles.Keep);
        }

        Applier.Count(site, clock.Report);
        clock.Lap("guard");
        if (!workspace.Invocation.DryRun)
        {
            Apply(workspace, site, wholeTree, clock);
        }

        skips.Report(plan, clock.Report);
    }

    private static void Apply(Workspace workspace, Site site, IndexEntry[] wholeTree, PhaseClock clock)
    {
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
