using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>
/// Git doubts the stat data of a file from the very second in which the index was written. A newer index ends that
/// doubt, so each such entry that is carried over is checked now, and a changed one gets size 0: "read the content".
/// </summary>
internal static class RacyEntries
{
    public static void Smudge(Workspace workspace, IndexEntry[] entries, Timestamp oldIndexWritten, Site changing)
    {
        List<int> racy = [];
        for (int i = 0; i < entries.Length; i++)
        {
            ref readonly var entry = ref entries[i];
            if (entry.Stat.Modified.Seconds >= oldIndexWritten.Seconds
                && entry.Stat.Size != 0
                && entry.Stage == 0
                && entry.Mode != EntryMode.Submodule
                && !(changing.Find(entry.Path) is >= 0 and int at && changing.Work[at].Does(Steps.Write)))
            {
                racy.Add(i);
            }
        }

        if (racy.Count == 0)
        {
            return;
        }

        var site = new Site(
            changing.Files, workspace.Pool, [.. racy.Select(i => new PathWork { Path = entries[i].Path, New = i })]);
        site.Survey();
        using var local = new ChangeDetector(
            workspace,
            oldIndexWritten,
            () => AttributeFiles.ForReading(workspace, site, entries, AttributeSource.WorkTreeFirst));
        site.ForEach(site.Where(_ => true), () => new FileReader(site.Files, workspace.Objects), (reader, i) =>
        {
            ref var entry = ref entries[site.Work[i].New];
            var status = site.Work[i].Status;
            bool wouldFoolGit = status.Exists
                && status.Stat.Size == entry.Stat.Size
                && status.Stat.Modified.Seconds == entry.Stat.Modified.Seconds;
            if (wouldFoolGit && !local.IsClean(reader, entry, status))
            {
                entry.Stat = entry.Stat with { Size = 0 };
            }
        });
    }
}
