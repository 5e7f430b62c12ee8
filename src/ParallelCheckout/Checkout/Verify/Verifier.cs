using ParallelCheckout.Naming;
using ParallelCheckout.Planning;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Verify;

/// <summary>Settles a plan against its survey, and refuses one that would lose work. It only reads.</summary>
internal static class Verifier
{
    /// <param name="leaving">The files of submodules that go first; null unless submodules follow the plan.</param>
    public static CheckedPlan Check(Plan plan, Survey survey, HashSet<GitPath>? leaving)
    {
        var target = survey.Target;
        using var changes = ChangeDetector.For(survey, plan.Before);
        (plan, survey) = Learn(plan, survey, LeavingFiles.KeptOutsideSparse(plan, survey, changes));
        (plan, survey, var respellings) = SettleNames(plan, survey, changes);

        var skips = Skip.Sorted([.. plan.Placement.Skips, .. InvalidOutsideSparse(plan, target.Names.Rules)]);
        LeavingFiles.RefuseEditedLosers(plan, survey, changes);
        SkipPolicy.RefuseUnwanted(target, plan, skips);

        var (actions, changed) = ActionChooser.Decide(plan, survey, changes);
        var inTheWay = ObstacleSearch.Run(actions);

        // Files in a new submodule's folder are in nobody's way unless it is to be filled.
        inTheWay.Found.RemoveAll(obstacle => leaving?.Contains(obstacle.Path) ?? !obstacle.MustGo);
        WorkAtRisk.Refuse(actions, changed, inTheWay.Found, changes);
        return new CheckedPlan(actions, inTheWay, respellings, skips);
    }

    /// <summary>What is learnt from the disk only ever takes work away, so the survey needs no second look.</summary>
    private static (Plan, Survey) Learn(Plan plan, Survey survey, List<PathFact> facts)
    {
        var next = plan.With(facts);
        return (next, facts.Count == 0 ? survey : survey.Narrow(next.WorkPaths()));
    }

    /// <summary>
    /// A path that loses to something on disk no longer claims a shared file, which may settle others.
    /// </summary>
    private static (Plan, Survey, List<Respelling>) SettleNames(Plan plan, Survey survey, ChangeDetector changes)
    {
        var (separate, respellings) = SharedNames.Separate(plan, survey, item => plan.Work[item].Leaves ? 0 : null);
        if (TakenNames.Find(plan, separate, changes) is not [_, ..] facts)
        {
            return (plan, separate, respellings);
        }

        var (next, narrow) = Learn(plan, survey, facts);
        return SettleNames(next, narrow, changes);
    }

    /// <summary>The sparse rules keep these out of the plan, but git drops them all the same.</summary>
    private static List<Skip> InvalidOutsideSparse(Plan plan, NameRules rules)
    {
        List<Skip> skips = [];
        var placement = plan.Placement;
        foreach (ref readonly var entry in rules.WindowsNames && placement.SparseRules is not null
            ? plan.Entries.AsSpan()
            : [])
        {
            if (entry.IsSkipped
                && WindowsNames.Fault(entry.Path) is not NameFault.None and var fault
                && !placement.Includes(entry.Path)
                && placement.FactOf(entry.Path)?.Skip is null)
            {
                skips.Add(new Skip(entry.Path, fault, State: SkipState.Outside));
            }
        }

        return skips;
    }
}
