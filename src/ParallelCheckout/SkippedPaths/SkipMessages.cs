using System.Text;
using ParallelCheckout.Naming;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.SkippedPaths;

/// <summary>Words the warnings and refusals about names.</summary>
internal sealed class SkipMessages(Feedback feedback)
{
    /// <summary>Where the guard has just been put, if it was needed.</summary>
    public CommitGuard.Place? Guard { get; set; }

    /// <summary>An invalid name outside the sparse checkout, to explain a guard that no skipped path would.</summary>
    public Skip? Outside { get; set; }

    public static void RefuseEditedLosers(List<Skip> losers) => Refuse(
        "these files must make way for a name that collides with theirs, and have local changes",
        losers,
        "Commit or stash the changes first.");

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
            + "but the prepare-commit-msg hook is in use or core.hooksPath is set.\n"
        + "Update to a git that takes hooks from its configuration, or accept the risk with --invalid-names=skip.");

    public void Warn(List<Skip> skips, bool hasIndex)
    {
        List<string> lines = [];
        if (skips.Count > 0)
        {
            lines.Add(Listed(
                hasIndex ? "these paths stay in the index, marked skip-worktree" : "these paths are left out", skips));
        }

        if (hasIndex && skips.Exists(skip => skip.Fault.IsCollision()))
        {
            lines.Add(
                "Git refuses to update a path that lost a collision: when one changes, switch or pull with pcheckout.");
        }

        if (Guard is { } place)
        {
            if (Outside is { } outside)
            {
                lines.Add($"'{outside.Path}', outside the sparse checkout, is an invalid name: {outside.Reason}.");
            }

            lines.Add("Git drops an invalid name whenever it rebuilds the index. " + (place == CommitGuard.Place.None
                ? "No hook could be installed against that, so run 'pcheckout doctor' before you push."
                : "A prepare-commit-msg hook now refuses a commit that would delete one."));
        }

        if (lines.Count > 0)
        {
            feedback.Warn(string.Join('\n', lines));
        }
    }

    private static void Refuse(string problem, List<Skip> skips, string cure)
    {
        if (skips.Count > 0)
        {
            throw CheckoutException.Refused($"{Listed(problem, skips)}\n{cure}\nNothing was changed.");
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
