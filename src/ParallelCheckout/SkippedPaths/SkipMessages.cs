using System.Text;
using ParallelCheckout.Naming;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.SkippedPaths;

/// <summary>Words the refusals about skipped paths, and the notice of a repair.</summary>
internal static class SkipMessages
{
    private const string OnPurpose = "To delete such a path, run 'pcheckout rm --cached --sparse PATH' and commit.";

    public static void RefuseEditedLosers(List<Skip> losers) => Refuse(
        "these files must make way for a name that collides with theirs, and have local changes",
        losers,
        "Commit or stash the changes first.",
        RefusalKind.LocalChanges);

    public static void RefuseForbidden(List<Skip> skips, NameSettings settings) => Refuse(
        "these paths cannot be written here",
        skips,
        settings.IsStrict
            ? "To skip them, run this without --strict and pcheckout.strict."
            : "To skip them, run this with --invalid-names=skip.");

    public static void RefuseUnstaged(List<Skip> skips) => Refuse(
        "these paths cannot be written here, and the index would not hold their changes either",
        skips,
        "Run this on a volume that can hold them.");

    public static void RefuseUnguarded(List<Skip> skips) => Refuse(
        "these paths cannot be written here",
        skips,
        "Skipping them takes a hook, or git may commit their deletion, "
            + "but the prepare-commit-msg hook is shared, tracked or no shell script.\n"
        + "Update to a git that takes hooks from its configuration, or accept the risk with --invalid-names=skip.");

    /// <param name="marked">The entries with a skip-worktree mark, ours or not, that a restore was asked for.</param>
    public static void RefuseRestore(List<GitPath> marked, PathMap<Skip> list)
    {
        List<Skip> ours = [.. marked.Select(list.Get).OfType<Skip>().Where(skip => skip.State == SkipState.Absent)];
        Refuse("these paths are skipped, so they have no file to restore", ours, Cures(ours));
        if (marked.Count > 0)
        {
            string rest = marked.Count > 1 ? $" and {marked.Count - 1} more are" : " is";
            throw CheckoutException.Refused(
                $"'{marked[0]}'{rest} marked skip-worktree, as outside a sparse checkout. "
                + "To restore such a path all the same, add --ignore-skip-worktree-bits.");
        }
    }

    public static string Cures(IEnumerable<Skip> skips) =>
        string.Join(' ', skips.Select(skip => SkipWarning.Cure(skip.Fault)).Distinct());

    public static void WarnPutBack(Feedback feedback, List<GitPath> paths, List<Loss> losses)
    {
        if (paths.Count > 0)
        {
            string rest = paths.Count > 1 ? $" and {paths.Count - 1} more" : "";
            feedback.Warn(
                $"put back in the index what git had dropped: '{paths[0]}'{rest}.\n{Lost(losses)}{OnPurpose}");
        }
    }

    public static void RefusePush(List<Loss> losses)
    {
        if (losses.Count > 0)
        {
            throw CheckoutException.Refused($"{Lost(losses)}Nothing was pushed. {OnPurpose}");
        }
    }

    private static string Lost(List<Loss> losses) => string.Concat(losses.Select(loss =>
        $"commit {loss.Commit} has deleted '{loss.Path}', as an IDE does unasked. It is staged again: commit it.\n"));

    private static void Refuse(
        string problem, List<Skip> skips, string cure, RefusalKind kind = RefusalKind.InvalidNames)
    {
        if (skips.Count > 0)
        {
            throw CheckoutException.Refused($"{Listed(problem, skips)}\n{cure}\nNothing was changed.")
                .Because(kind, skips.Select(skip => skip.Path), cure);
        }
    }

    private static string Listed(string heading, List<Skip> skips)
    {
        var text = new StringBuilder(heading).Append(':');
        foreach (var skip in skips)
        {
            text.Append("\n\t").Append(skip.Path.ToString()).Append(": ").Append(skip.Reason);
        }

        return text.ToString();
    }
}
