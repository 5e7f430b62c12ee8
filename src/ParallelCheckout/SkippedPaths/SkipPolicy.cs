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
        if (skips.Count == 0)
        {
            return;
        }

        var repository = target.Workspace.Repository;
        SkipMessages.RefuseForbidden(skips.FindAll(target.Names.Forbids), target.Names);
        SkipMessages.RefuseUnstaged(skips.FindAll(skip => WouldLoseContent(plan.Edits, skip)));
        var unguarded = skips.FindAll(
            skip => skip.Fault.IsInvalidName() && skip.State != SkipState.Outside && IsNew(plan, skip));
        if (!target.IsExport
            && target.Names.Invalid == InvalidNames.Unset
            && unguarded.Count > 0
            && CommitGuard.IsWanted(repository)
            && !CommitGuard.CanRun(repository))
        {
            SkipMessages.RefuseUnguarded(unguarded);
        }
    }

    /// <summary>
    /// Warns of the skips that are new or that the command was about, and returns all for the report.
    /// </summary>
    public static List<SkippedPath> Report(TargetFolder target, Plan plan, List<Skip> skips)
    {
        var inside = skips.FindAll(skip => skip.State != SkipState.Outside);
        var warning = new SkipWarning
        {
            New = inside.FindAll(skip => IsNew(plan, skip)),
            Known = inside.FindAll(skip => !IsNew(plan, skip) && IsAskedFor(plan, skip.Path)),
            IsExport = target.IsExport,
        };
        var invocation = target.Workspace.Invocation;
        warning.Give(invocation.Feedback);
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
