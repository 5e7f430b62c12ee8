using ParallelCheckout.Checkout.Submodules;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Submodules;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Cloning;

/// <summary>What a pull does to submodules: as in git, an update once its own work has succeeded.</summary>
internal static class SubmodulePull
{
    /// <param name="upstream">
    /// For a pull that rebases, even by a fast-forward: where the branch's own commits begin. None for a merge.
    /// </param>
    /// <param name="pull">Merges or rebases.</param>
    public static CheckoutReport Around(Workspace workspace, ObjectId upstream, Func<CheckoutReport> pull)
    {
        if (SubmoduleUpdate.Wanted(workspace) is [] || workspace.Repository.ReadHead().Commit.IsNone)
        {
            return pull();
        }

        // The rebase of a submodule would rewrite the very commits that these record.
        if (!upstream.IsNone && RecordsSubmodules(workspace, upstream))
        {
            throw CheckoutException.Fatal(
                "cannot rebase with locally recorded submodule modifications.\n"
                + "Pull with --no-rebase, or with --no-recurse-submodules.");
        }

        var report = pull();
        var request = new SubmoduleRequest { IsRecursive = true, Mode = upstream.IsNone ? "checkout" : "rebase" };
        return workspace.Invocation.DryRun || report.Outcome is HistoryOutcome.Conflicted or HistoryOutcome.Halted
            ? report
            : SubmoduleCheckout.Run(workspace, request, report);
    }

    /// <summary>Whether a commit since the upstream has a submodule where none of its parents has it.</summary>
    private static bool RecordsSubmodules(Workspace workspace, ObjectId upstream)
    {
        if (!workspace.WorkTree.Stat(GitPath.From(SubmoduleMap.FileName)).Exists)
        {
            return false;
        }

        var git = workspace.Repository.Git("rev-list", "--parents", "--min-parents=1", $"{upstream}..HEAD", "--");
        return ChildProcess.Run(git).OrThrow("list the branch's own commits").Lines
            .Select(line => Array.ConvertAll(line.Split(' '), id => workspace.TreeOf(ObjectId.Parse(id))))
            .Any(trees => trees[1..].Select(parent => Moved(parent, trees[0])).Aggregate(Enumerable.Intersect).Any());

        IEnumerable<GitPath> Moved(ObjectId from, ObjectId to) => workspace.CompareTrees(from, to)
            .Where(change => change.New.Mode == EntryMode.Submodule).Select(change => change.Path);
    }
}
