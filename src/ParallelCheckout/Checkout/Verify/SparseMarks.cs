using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Verify;

/// <summary>
/// Sets a new index's skip-worktree marks by the sparse rules. The planner derives the work from them.
/// </summary>
internal sealed class SparseMarks(Workspace workspace, SparseRules rules, Planner planner)
{
    private readonly GitIndex before = planner.Before;
    private readonly IndexEntry[] entries = planner.Entries;

    /// <summary>Files that the rules take off the disk although no edit names them.</summary>
    private readonly List<PathWork> leaving = [];

    public Visibility Apply()
    {
        // As in git, a restore of paths neither applies the rules nor withholds a file that it names.
        if (planner.Edits.IsWholeTree)
        {
            Mark();
        }

        return new Visibility(rules.Includes, _ => planner.Edits.IsWholeTree);
    }

    /// <summary>Names the files that stay although the rules exclude them.</summary>
    public void Report()
    {
        if (leaving.FindAll(work => !entries[work.New].IsSkipped) is [_, ..] kept)
        {
            workspace.Invocation.Feedback.Warn(
                "these files lie outside the sparse checkout, but stay because of their local changes:\n"
                + $"\t{string.Join("\n\t", kept.Select(work => work.Path))}\n"
                + "Commit or restore them, then run 'pcheckout sparse-checkout reapply'.");
        }
    }

    private void Mark()
    {
        for (int i = 0, old = 0; i < entries.Length; i++)
        {
            ref var entry = ref entries[i];
            if (entry.Stage != 0 || rules.Includes(entry.Path))
            {
                entry.Marks &= ~EntryMarks.SkipWorktree;
            }
            else if (!entry.IsSkipped)
            {
                // A file that the merge changes is Guard's to check, and a forced one discards changes anyway.
                if (planner.Edits.Local == LocalChanges.Protect
                    && TreeEdits.Seek(before.Entries, entry.Path, ref old)
                    && before.Entries[old].Item() == entry.Item())
                {
                    leaving.Add(new PathWork { Path = entry.Path, Old = old, New = i });
                }

                entry.Marks |= EntryMarks.SkipWorktree;
            }
        }

        if (leaving.Count > 0)
        {
            KeepChanged(new Site(workspace.WorkTree, workspace.Pool, [.. leaving]));
        }
    }

    private void KeepChanged(Site site)
    {
        site.Survey();
        using var local = new ChangeDetector(
            workspace,
            before.Written,
            () => AttributeFiles.ForReading(workspace, site, before.Entries, AttributeSource.WorkTreeFirst));
        site.ForEach(
            site.Where(i => site.Work[i].Status.Kind != FileKind.Missing),
            () => new FileReader(site.Files, workspace.Objects),
            (reader, i) =>
            {
                ref readonly var work = ref site.Work[i];
                if (!local.IsClean(reader, before.Entries[work.Old], work.Status))
                {
                    entries[work.New].Marks &= ~EntryMarks.SkipWorktree;
                }
            });
    }
}
