using ParallelCheckout.Checkout;
using ParallelCheckout.Patterns;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Cleaning;

/// <summary>
/// <c>clean</c>. It changes no entry and no ref, and nothing that it removes could be brought back, so like git's it
/// takes no lock and keeps no journal: running it again finishes it.
/// </summary>
internal static class Clean
{
    public static CleanResult Run(Workspace workspace, CleanRequest request)
    {
        var repository = workspace.Repository;
        bool isDryRun = workspace.Invocation.DryRun;
        if (!request.Force && !isDryRun && repository.Config.GetBool("clean.requireForce") != false)
        {
            throw CheckoutException.Fatal(
                "clean.requireForce is true and -f not given: refusing to clean. -n shows what would go.");
        }

        var clock = new PhaseClock(workspace);
        var chosen = Choose(workspace, request);
        clock.Lap("plan");

        var sweeper = new Sweeper(workspace);
        var all = chosen.SelectMany(entry => entry.Flatten()).ToList();
        bool IsKeptRepository(DiskEntry entry) => entry.Role == DiskRole.Repository && !request.Repositories;
        all.FindAll(IsKeptRepository).ForEach(kept => sweeper.Spare(kept.Path));
        sweeper.Spare(repository.Layout.ShellFolder);
        if (!isDryRun)
        {
            sweeper.Remove(all);
        }

        clock.Lap("remove");

        List<CleanedPath> paths = [];
        chosen.ForEach(entry => Describe(entry, isInside: false));
        var report = new CheckoutReport
        {
            FilesRemoved = all.Count(entry => !entry.IsFolder && !sweeper.Stays(entry.Path)),
            FilesLeft = paths.Count(path => path.Outcome == CleanOutcome.Failed),
        };
        return new CleanResult(clock.Stamp(report), paths);

        // A folder that is gone stands for all that it held.
        void Describe(DiskEntry entry, bool isInside)
        {
            var failure = sweeper.FailureAt(entry.Path);
            CleanOutcome? outcome = entry switch
            {
                _ when !sweeper.Stays(entry.Path) => CleanOutcome.Removed,
                _ when failure is not null => CleanOutcome.Failed,
                _ when IsKeptRepository(entry) => CleanOutcome.KeptRepository,
                _ when entry.Path == repository.Layout.ShellFolder => CleanOutcome.KeptStartFolder,
                _ => null,
            };
            if (outcome is not null)
            {
                paths.Add(new(entry.Path, entry.IsFolder, outcome.Value, failure?.Cause) { IsInsideFolder = isInside });
            }

            if (outcome != CleanOutcome.Removed)
            {
                entry.Children?.ForEach(child => Describe(child, isInside: true));
            }
        }
    }

    private static List<DiskEntry> Choose(Workspace workspace, CleanRequest request)
    {
        var layout = workspace.Repository.Layout;
        var pathspec = Pathspec.Parse(
            request.Pathspecs, layout.Prefix, workspace.WorkTree.Root, PathspecDefault.StartFolder);
        var index = workspace.ReadIndex();
        var ignoreFiles = request.Scope == CleanScope.All ? null : UntrackedScan.IgnoreFiles(workspace, index);
        var rules = new IgnoreRules(workspace.Repository, ignoreFiles, request.Excludes);
        var selection = new CleanSelection(request, pathspec, index, layout.Prefix);
        return selection.Choose(new UntrackedScan(workspace, index, rules).Run(selection.Enters));
    }
}
