using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Planning;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Verify;

/// <summary>
/// Fits a plan to a volume: decides which paths stay off the disk, first by the rules and then by what is there.
/// Only the paths with work to do and those that were skipped before are looked at. It changes nothing.
/// </summary>
internal sealed class NamePolicy(Workspace workspace, Volume volume, Ledger ledger, Marks marks)
{
    private readonly NameSettings settings = ledger.Settings;

    /// <summary>Finishes the planner's plan and returns it with its surveyed site, or refuses.</summary>
    public static (Plan Plan, Site Site) Settle(
        Workspace workspace, IWorkTree files, Planner planner, Visibility visibility, Ledger ledger)
    {
        var settings = ledger.Settings;
        if (settings.HasAliases || settings.ForcesWindows || ledger.Previous.Count > 0)
        {
            using var volume = new Volume(files, settings);
            return new NamePolicy(workspace, volume, ledger, new Marks(planner, ledger, visibility))
                .Settle(files, planner);
        }

        var plan = planner.Finish(visibility.IsWithheld);
        Verifier.CheckPaths(plan, settings.Rules);
        return (plan, Surveyed(workspace, files, plan));
    }

    /// <summary>
    /// The plan for a folder that does not exist yet, and would be made inside <paramref name="above"/>.
    /// </summary>
    public static Plan Foresee(Workspace workspace, IWorkTree above, Planner planner, Ledger ledger)
    {
        var marks = new Marks(planner, ledger, Visibility.All);
        using var volume = new Volume(above, ledger.Settings);
        new NamePolicy(workspace, volume, ledger, marks).ApplyRules(planner);
        ledger.Close(marks.Plan, []);
        return marks.Plan;
    }

    private static Site Surveyed(Workspace workspace, IWorkTree files, Plan plan)
    {
        var site = new Site(files, workspace.Pool, plan.Work);
        site.Survey();
        return site;
    }

    private static bool IsIndexOnly(Edits edits)
    {
        foreach (var edit in edits.Paths)
        {
            if (edit.Scope != EditScope.IndexOnly)
            {
                return false;
            }
        }

        return edits.Paths.Length > 0;
    }

    private static GitPath[] PathsOf(PathWork[] work)
    {
        var paths = new GitPath[work.Length];
        for (int i = 0; i < paths.Length; i++)
        {
            paths[i] = work[i].Path;
        }

        return paths;
    }

    private void ApplyRules(Planner planner)
    {
        if (IsIndexOnly(planner.Edits))
        {
            ledger.CarryOver(planner.Entries);
        }
        else
        {
            marks.Lift(volume, settings.Rules);
        }

        Verifier.CheckPaths(marks.Plan, settings.Rules);
        if (settings.HasAliases)
        {
            FindOldLosers(marks.Plan);
        }

        var unsettled = marks.Plan;
        if (settings.Rules.WindowsNames)
        {
            SkipInvalidNames(unsettled);
        }

        if (settings.Rules.IgnoresCase)
        {
            SkipLosers(unsettled);
        }
    }

    private (Plan, Site) Settle(IWorkTree files, Planner planner)
    {
        ApplyRules(planner);

        // A path that loses to something on disk changes the plan, and so what there is to look at.
        while (true)
        {
            var plan = marks.Plan;
            var site = Surveyed(workspace, files, plan);
            SharedNames.Separate(
                site, plan, ledger, item => site.Work[item] is { Was.Exists: true, Target.Exists: false } ? 0 : null);
            using var review = new DiskReview(workspace, plan, site, volume, marks, ledger);
            review.Run();
            if (ReferenceEquals(plan, marks.Plan))
            {
                var edited = review.EditedLosers();
                if (settings.Rules.WindowsNames)
                {
                    marks.ListOutside();
                }

                ledger.Close(plan, edited);
                return (plan, site);
            }
        }
    }

    /// <summary>Git leaves both names of a collision unmarked, although only the winner has a file.</summary>
    private void FindOldLosers(Plan plan)
    {
        var before = plan.Before.Entries;
        if (before.Length == 0)
        {
            return;
        }

        foreach (var collision in Collisions.Find(before, PathsOf(plan.Work), volume.IgnoresCaseIn))
        {
            if (collision.Entry is { } loser
                && (plan.Before.Find(collision.Winner) >= 0 || volume.IsFolder(collision.Winner))
                && volume.IsSameFile(collision.Loser, collision.Winner))
            {
                marks.WasNotOnDisk(loser);
            }
        }
    }

    private void SkipInvalidNames(Plan plan)
    {
        foreach (ref readonly var work in plan.Work.AsSpan())
        {
            if (WindowsNames.Fault(work.Path) is not NameFault.None and var fault)
            {
                // What was written once is kept up, or the next plain switch would remove it.
                bool writes = fault.CanBeForced()
                    && (settings.Invalid == InvalidNames.Write
                        || ledger.Previous.Get(work.Path)?.State == SkipState.Written);
                if (work.Was.Exists && !writes && !volume.Has(work.Path))
                {
                    marks.WasNotOnDisk(work.Old);
                }

                if (work.Target.Exists)
                {
                    marks.Add(new Skip(work.Path, fault, State: writes ? SkipState.Written : SkipState.Absent));
                }
            }
        }

        foreach (ref readonly var edit in plan.Edits.Paths.AsSpan())
        {
            if (edit is { Scope: EditScope.IndexOnly, Item.Exists: true }
                && WindowsNames.Fault(edit.Path) is not NameFault.None and var fault
                && !plan.Entries[GitIndex.Find(plan.Entries, edit.Path)].IsSkipped && !volume.Has(edit.Path))
            {
                marks.Add(new Skip(edit.Path, fault));
            }
        }
    }

    private void SkipLosers(Plan plan)
    {
        foreach (var collision in Collisions.Find(
            plan.Entries, PathsOf(plan.Work), settings.ForcesWindows ? _ => true : volume.IgnoresCaseIn))
        {
            if (collision.Entry is not null)
            {
                marks.Add(new Skip(collision.Loser, NameFault.CaseCollision, collision.Winner));
            }
        }
    }
}
