using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Commit;

/// <summary>
/// Git doubts the stat data of a file from the very second in which the index was written. A newer index ends that
/// doubt, so each such entry that is carried over is checked now.
/// </summary>
internal static class RacyEntries
{
    /// <summary>The places in the new index whose files have changed in a way that git would no longer see.</summary>
    public static int[] FindChanged(CheckedPlan plan)
    {
        var (entries, before) = (plan.Plan.Entries, plan.Plan.Before);
        List<int> racy = [];
        for (int at = 0; at < entries.Length; at++)
        {
            ref readonly var entry = ref entries[at];
            if (entry.Stat.Modified.Seconds >= before.Written.Seconds
                && entry is { Stat.Size: not 0, Stage: 0, Mode: not EntryMode.Submodule }
                && plan.Actions.Find(entry.Path, FileAction.Write) is null)
            {
                racy.Add(at);
            }
        }

        if (racy.Count == 0)
        {
            return [];
        }

        var survey = Survey.Glance(plan.Target, [.. racy.Select(at => entries[at].Path)]);
        using var changes = ChangeDetector.For(survey, before with { Entries = entries });
        bool[] isChanged = new bool[racy.Count];
        survey.ForEach(item => WouldFoolGit(entries[racy[item]], survey[item]), plan.Target.NewReader, (reader, item) =>
            isChanged[item] = !changes.IsClean(reader, entries[racy[item]], survey[item]));
        return Array.ConvertAll(survey.Tree.Where(item => isChanged[item]), item => racy[item]);
    }

    private static bool WouldFoolGit(in IndexEntry entry, in FileStatus status) =>
        status.Exists
        && status.Stat.Size == entry.Stat.Size
        && status.Stat.Modified.Seconds == entry.Stat.Modified.Seconds;
}
