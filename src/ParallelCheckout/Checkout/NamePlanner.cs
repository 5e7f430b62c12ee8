using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout;

/// <summary>
/// Makes the plan that a volume's name rules allow. Only the paths with work to do, and those that were skipped
/// before, are considered; the volume is asked only about names that are alike or invalid.
/// </summary>
internal sealed class NamePlanner(NameSettings settings, Volume volume)
{
    public static Plan Make(TargetFolder target, GitIndex index, Edits edits, Placement placement)
    {
        using var volume = target.NewVolume();
        var plan = new NamePlanner(target.Names, volume).Make(index, edits, placement);
        UnsafePaths.RefuseLongNames(plan, target);
        return plan;
    }

    private static bool IsIndexOnly(Edits edits) =>
        edits.Paths.Length > 0 && Array.TrueForAll(edits.Paths, edit => edit.Scope == EditScope.IndexOnly);

    private Plan Make(GitIndex index, Edits edits, Placement placement)
    {
        bool hasList = placement.Listed.Count > 0, keepsSkips = hasList && IsIndexOnly(edits);
        var plan = Planner.Make(
            index, edits, hasList && !keepsSkips ? placement.With(OldSkips(index, placement)) : placement);
        plan = keepsSkips ? plan.With(placement.StillMarked(plan.Entries)) : plan;
        UnsafePaths.Refuse(plan, settings.Rules);
        plan = settings.HasAliases && index.Entries.Length > 0 ? plan.With(OldLosers(plan)) : plan;
        plan = settings.Rules.WindowsNames ? plan.With(Invalid(plan)) : plan;
        return settings.Rules.IgnoresCase ? plan.With(Losers(plan)) : plan;
    }

    /// <summary>Last time's marks are each decided afresh, also those that git has cleared since.</summary>
    private List<PathFact> OldSkips(GitIndex index, Placement placement)
    {
        List<PathFact> facts = [];
        foreach (var skip in placement.Listed.Values)
        {
            int old = index.Find(skip.Path);
            if (old < 0 || (skip.State == SkipState.Outside && !placement.Includes(skip.Path)))
            {
                continue;
            }

            if (skip.State == SkipState.Written)
            {
                bool staysHidden = settings.Rules.WindowsNames && placement.Includes(skip.Path);
                facts.Add(new PathFact(skip.Path) { HadFile = true, Skip = staysHidden ? skip : null });
            }
            else if (index.Entries[old].IsSkipped
                || (skip.Fault.IsCollision() && volume.IsSameFile(skip.Path, skip.Holder)))
            {
                facts.Add(PathFact.Absent(skip.Path));
            }
        }

        return facts;
    }

    /// <summary>Git leaves both names of a collision unmarked, although only the winner has a file.</summary>
    private List<PathFact> OldLosers(Plan plan)
    {
        var before = plan.Before.Entries;
        return Collisions
            .Find(before, plan.WorkPaths(), volume.IgnoresCaseIn, at => plan.Placement.SurelyHadFile(before[at]))
            .FindAll(collision => collision.Entry is not null
                && (plan.Before.Find(collision.Winner) >= 0 || volume.IsFolder(collision.Winner))
                && volume.IsSameFile(collision.Loser, collision.Winner))
            .ConvertAll(collision => PathFact.Absent(collision.Loser));
    }

    private List<PathFact> Invalid(Plan plan)
    {
        List<PathFact> facts = [];
        foreach (ref readonly var work in plan.Work.AsSpan())
        {
            if (WindowsNames.Fault(work.Path) is not NameFault.None and var fault)
            {
                // A stash's untracked file came from the disk, and has no entry to stay in.
                if (work is { Old: < 0, New: < 0 } && plan.Edits.Local == LocalChanges.Protect && fault.CanBeForced())
                {
                    continue;
                }

                // What was written once is kept up, or the next plain switch would remove it.
                bool wasWritten = plan.Placement.Listed.Get(work.Path)?.State == SkipState.Written;
                bool writes = fault.CanBeForced() && (settings.Invalid == InvalidNames.Write || wasWritten);
                var skip = new Skip(work.Path, fault, State: writes ? SkipState.Written : SkipState.Absent);
                facts.Add(new PathFact(work.Path)
                {
                    HadFile = work.Was.Exists && !writes && !volume.Has(work.Path) ? false : null,
                    Skip = work.Target.Exists ? skip : null,
                });
            }
        }

        foreach (ref readonly var edit in plan.Edits.Paths.AsSpan())
        {
            if (edit is { Scope: EditScope.IndexOnly, Staged.Exists: true }
                && WindowsNames.Fault(edit.Path) is not NameFault.None and var fault
                && !plan.Entries.IsSkipped(edit.Path)
                && !volume.Has(edit.Path))
            {
                facts.Add(PathFact.Skipped(new Skip(edit.Path, fault)));
            }
        }

        return facts;
    }

    private List<PathFact> Losers(Plan plan)
    {
        var entries = plan.Entries;

        // An entry that outlasts its file, as when a stash brings a rename back, needs no name.
        var deleted = plan.Edits.Paths.Where(edit => !edit.Item.Exists && edit.Staged.Exists)
            .Select(edit => edit.Path).ToHashSet();
        bool GetsFile(int at) => entries[at].IsSkipped
            ? plan.Placement.FactOf(entries[at].Path)?.Skip?.State == SkipState.Written
            : deleted.Count == 0 || !deleted.Contains(entries[at].Path);

        return Collisions.Find(
            entries, plan.WorkPaths(), settings.ForcesWindows ? _ => true : volume.IgnoresCaseIn, GetsFile)
            .FindAll(collision => collision.Entry is not null)
            .ConvertAll(
                collision => PathFact.Skipped(new Skip(collision.Loser, NameFault.CaseCollision, collision.Winner)));
    }
}
