using System.Text;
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
    public static CheckoutReport Run(Workspace workspace, CleanRequest request)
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

        var (feedback, prefix) = (workspace.Invocation.Feedback, repository.Layout.Prefix);
        byte highestPlain = repository.Config.GetBool("core.quotePath") == false ? byte.MaxValue : (byte)'~';
        var (remove, skip, refuse) =
            isDryRun ? ("Would remove", "Would skip", "Would refuse") : ("Removing", "Skipping", "Refusing");
        List<string> lines = [];
        var report = clock.Stamp(new CheckoutReport());
        report.FilesRemoved = all.Count(entry => !entry.IsFolder && !sweeper.Stays(entry.Path));
        chosen.ForEach(entry => Describe(entry, entry.IsFolder ? entry.Path.Child([]) : entry.Path));
        if (lines.Count > 0)
        {
            feedback.Print(string.Join('\n', lines), always: true);
        }

        return report;

        // A folder that is gone stands for all that it held.
        void Describe(DiskEntry entry, GitPath shown)
        {
            string name = Encoding.UTF8.GetString(CQuoting.Quote(shown.RelativeTo(prefix), highestPlain));
            if (!sweeper.Stays(entry.Path))
            {
                lines.AddRange(request.Quiet ? [] : [$"{remove} {name}"]);
                return;
            }

            if (sweeper.FailureAt(entry.Path) is { } failure)
            {
                feedback.Warn($"failed to remove {name}: {failure.Cause}");
                report.FilesLeft++;
            }
            else if (IsKeptRepository(entry))
            {
                lines.AddRange(request.Quiet ? [] : [$"{skip} repository {name}"]);
            }
            else if (entry.Path == repository.Layout.ShellFolder)
            {
                lines.Add($"{refuse} to remove current working directory");
            }

            entry.Children?.ForEach(child => Describe(child, child.Path));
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
