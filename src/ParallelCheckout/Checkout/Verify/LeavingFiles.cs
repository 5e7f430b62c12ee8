using ParallelCheckout.FileSystem;
using ParallelCheckout.Planning;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Verify;

/// <summary>Files that are to leave the disk while their entries stay, and that have local changes.</summary>
internal static class LeavingFiles
{
    /// <summary>Those that the sparse rules exclude stay. A forced command discards their changes.</summary>
    public static List<PathFact> KeptOutsideSparse(Plan plan, Survey survey, ChangeDetector changes)
    {
        List<PathFact> kept = [];
        if (plan.Placement.SparseRules is not null && plan.Edits is { IsWholeTree: true, Local: LocalChanges.Protect })
        {
            survey.ForEach(IsExcluded, survey.Target.NewReader, (reader, item) =>
            {
                if (!changes.IsClean(reader, plan.Expected(plan.Work[item]), survey[item]))
                {
                    lock (kept)
                    {
                        kept.Add(new PathFact(plan.Work[item].Path) { Kept = KeptFile.Edited });
                    }
                }
            });
        }

        return kept;

        bool IsExcluded(int item) => plan.Work[item] is { Leaves: true, New: >= 0, Saved: null } work
            && survey[item].Kind != FileKind.Missing
            && plan.Entries[work.New] is { IsSkipped: true } entry
            && entry.Item() == work.Was
            && plan.Placement.FactOf(work.Path) is null;
    }

    public static void WarnOfKept(Plan plan, Feedback feedback)
    {
        if (plan.Placement.Facts.FindAll(fact => fact.Kept == KeptFile.Edited) is [_, ..] kept)
        {
            feedback.Warn(
                "The following paths are not up to date, so they stay although the sparse rules exclude them:\n\t"
                + $"{string.Join("\n\t", kept.Select(fact => fact.Path))}\n"
                + "Commit or restore them, then run 'pcheckout sparse-checkout reapply'.");
        }
    }

    /// <summary>Those that must make way for another name stop the command. No flag discards their changes.</summary>
    public static void RefuseEditedLosers(Plan plan, Survey survey, ChangeDetector changes)
    {
        using var reader = survey.Target.NewReader();
        SkipMessages.RefuseEditedLosers(plan.Placement.Skips.FindAll(skip =>
            survey.Tree.Find(skip.Path) is >= 0 and int item
            && plan.Work[item] is { IsUnedited: true, Was.Exists: true } work
            && survey[item].Exists
            && !changes.IsClean(reader, plan.Expected(work), survey[item])));
    }
}
