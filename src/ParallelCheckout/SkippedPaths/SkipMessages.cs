using ParallelCheckout.Naming;

namespace ParallelCheckout.SkippedPaths;

/// <summary>Words the refusals about skipped paths, and the notice of a repair.</summary>
internal static class SkipMessages
{
    private const string OnPurpose = "To delete such a path, run 'pcheckout rm -f --cached --sparse PATH' and commit.";

    public static void RefuseEditedLosers(List<Skip> losers) => Refuse(
        "these files must make way for a name that collides with theirs, and have local changes",
        losers,
        "Commit or stash the changes first.",
        RefusalKind.LocalChanges);

    /// <param name="marked">The entries with a skip-worktree mark, ours or not, that a restore was asked for.</param>
    public static void RefuseRestore(List<GitPath> marked, PathMap<Skip> list)
    {
        List<Skip> ours = [.. marked.Select(list.Get).OfType<Skip>().Where(skip => skip.State == SkipState.Absent)];
        Refuse("these paths are skipped, so they have no file to restore", ours, Cures(ours));
        if (marked.Count > 0)
        {
            throw CheckoutException.Refused(
                $"{Some(marked)} {(marked.Count > 1 ? "are" : "is")} marked skip-worktree, as outside a sparse "
                + "checkout. To restore such a path all the same, add --ignore-skip-worktree-bits.");
        }
    }

    public static string Cures(IEnumerable<Skip> skips) =>
        string.Join(' ', skips.Select(skip => SkipWarning.Cure(skip.Fault)).Distinct());

    public static void WarnPutBack(Feedback feedback, List<GitPath> paths, List<Loss> losses)
    {
        if (paths.Count > 0)
        {
            feedback.Warn($"put back in the index what git had dropped: {Some(paths)}.\n{Lost(losses)}{OnPurpose}");
        }
    }

    public static void RefusePush(List<Loss> losses)
    {
        if (losses.Count > 0)
        {
            throw CheckoutException.Refused(
                $"{Lost(losses)}Nothing was pushed. {OnPurpose}\n"
                + $"To push all the same, set {CommitGuard.ReleaseVariable}=1.");
        }
    }

    public static string Some(List<GitPath> paths, int most = 1) =>
        string.Join(", ", paths.Take(most).Select(path => $"'{path}'"))
        + (paths.Count > most ? $" and {paths.Count - most} more" : "");

    public static void Refuse(
        string problem, List<Skip> skips, string cure, RefusalKind kind = RefusalKind.InvalidNames)
    {
        if (skips.Count > 0)
        {
            string lines = string.Concat(skips.Select(skip => $"\n\t{skip.Path}: {skip.Reason}"));
            throw CheckoutException.Refused($"{problem}:{lines}\n{cure}\nNothing was changed.")
                .Because(kind, skips.Select(skip => skip.Path), cure);
        }
    }

    private static string Lost(List<Loss> losses) => string.Concat(losses.Select(loss =>
        $"commit {loss.Commit} has deleted '{loss.Path}', as an IDE does unasked. It is staged again: commit it.\n"));
}
