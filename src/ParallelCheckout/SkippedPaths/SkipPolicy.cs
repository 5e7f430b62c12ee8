using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.SkippedPaths;

/// <summary>Which of a plan's skips the user would not accept, and which are worth a warning.</summary>
internal static class SkipPolicy
{
    /// <param name="skips">Sorted by path.</param>
    public static void RefuseUnwanted(TargetFolder target, Plan plan, List<Skip> skips)
    {
        const string Problem = "these paths cannot be written here";
        var repository = target.Workspace.Repository;
        string remedy = target.Names.IsStrict ? "without --strict and pcheckout.strict" : "with --invalid-names=skip";
        SkipMessages.Refuse(Problem, skips.FindAll(target.Names.Forbids), $"To skip them, run this {remedy}.");
        SkipMessages.Refuse(
            $"{Problem}, and the index would not hold their changes either",
            skips.FindAll(skip => WouldLoseContent(plan.Edits, skip)),
            "Run this on a volume that can hold them.");
        var unguarded = skips.FindAll(
            skip => skip.Fault.IsInvalidName() && skip.State != SkipState.Outside && IsNew(plan, skip));
        if (!target.IsExport
            && target.Names.Invalid == InvalidNames.Unset
            && unguarded.Count > 0
            && CommitGuard.IsWanted(repository)
            && !CommitGuard.CanRun(repository))
        {
            SkipMessages.Refuse(
                Problem,
                unguarded,
                "Skipping them takes a hook, or git may commit their deletion, but the prepare-commit-msg hook is "
                + "shared, tracked or no shell script.\nUpdate to a git that takes hooks from its configuration, "
                + "or accept the risk with --invalid-names=skip.");
        }
    }

    /// <summary>
    /// Warns of the skips that are new or that the command was about, and returns all for the report.
    /// </summary>
    public static List<SkippedPath> Report(TargetFolder target, Plan plan, List<Skip> skips)
    {
        var inside = skips.FindAll(skip => skip.State != SkipState.Outside);
        var known = inside.FindAll(skip => !IsNew(plan, skip) && IsAskedFor(plan, skip.Path));
        var invocation = target.Workspace.Invocation;
        SkipWarning.Give(invocation.Feedback, inside.FindAll(skip => IsNew(plan, skip)), known, target.IsExport);
        if (!target.IsExport && !invocation.DryRun && skips.Exists(skip => !plan.Placement.Listed.Contains(skip.Path)))
        {
            CommitGuard.Renew(target.Workspace.Repository, invocation.Feedback);
        }

        return inside.ConvertAll(skip => skip.ForReport());
    }

    public static bool WouldLoseContent(Edits edits, Skip skip) =>
        skip.State == SkipState.Absent
        && edits.Local == LocalChanges.Protect
        && edits.Find(skip.Path) is >= 0 and int at
        && edits.Paths[at].IsOnlyInFile;

    private static bool IsNew(Plan plan, Skip skip) =>
        plan.Placement.Listed.Get(skip.Path) is not { State: not SkipState.Outside } known || known.Fault != skip.Fault;

    private static bool IsAskedFor(Plan plan, GitPath path)
    {
        int old = plan.Before.Find(path), at = GitIndex.Find(plan.Entries, path);
        if (old < 0 || at < 0)
        {
            // An entry that is put back has a notice of its own.
            return at < 0;
        }

        return plan.Edits.IsWholeTree ? plan.Before.Entries[old].Id != plan.Entries[at].Id : plan.Edits.Find(path) >= 0;
    }
}
