using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;
using ParallelCheckout.Planning;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Verify;

/// <summary>
/// Goes through what a survey found at the plan's names. A file that is there under another name stays, and
/// the newcomer loses: Guard would take it for an obstacle, and remove it if it is ignored or the switch is forced.
/// </summary>
internal sealed class DiskReview(
    Workspace workspace, Plan plan, Site site, Volume volume, Marks marks, Ledger ledger) : IDisposable
{
    private readonly FileReader reader = new(site.Files, workspace.Objects);
    private readonly Dictionary<Folder, Taken> takenFolders = [];
    private ChangeDetector? local;
    private HashSet<GitPath>? tracked;

    private ChangeDetector Local => local ??= new ChangeDetector(
        workspace,
        plan.Before.Written,
        () => AttributeFiles.ForReading(workspace, site, plan.Before.Entries, AttributeSource.WorkTreeFirst));

    public void Run()
    {
        bool hasAliases = ledger.Settings.HasAliases;
        for (int depth = 1; hasAliases && depth < site.Levels.Count; depth++)
        {
            site.Levels[depth].ForEach(ReviewFolder);
        }

        for (int item = 0; item < site.Work.Length; item++)
        {
            ref readonly var work = ref site.Work[item];
            if (takenFolders.Count > 0 && takenFolders.TryGetValue(site.FolderOf(item), out var taken))
            {
                Lose(work, taken.Name, taken.Holder);
            }
            else if (!work.Status.Exists)
            {
                continue;
            }
            else if (hasAliases && HolderOf(work) is { } holder)
            {
                Lose(work, work.Path, holder);
            }
            else if (!work.Was.Exists && work.Target.Exists && ledger.Previous.Contains(work.Path))
            {
                Reclaim(work);
            }
        }
    }

    /// <summary>
    /// Files that must leave for a winner although no edit names them, and that hold local changes. No
    /// flag discards those.
    /// </summary>
    public List<Skip> EditedLosers()
    {
        List<Skip> edited = [];
        foreach (var skip in ledger.Current.Values)
        {
            if (site.Find(skip.Path) is >= 0 and int item
                && site.Work[item] is { OnlyVisibility: true, Was.Exists: true, Status.Exists: true } work
                && !Local.IsClean(reader, plan.Before.Entries[work.Old], work.Status))
            {
                edited.Add(skip);
            }
        }

        return edited;
    }

    public void Dispose()
    {
        reader.Dispose();
        local?.Dispose();
    }

    private void ReviewFolder(Folder folder)
    {
        if (takenFolders.Count > 0 && takenFolders.TryGetValue(folder.Parent!, out var taken))
        {
            takenFolders[folder] = taken;
        }
        else if (folder.Found == FileKind.Folder
            ? ShortNames.IsLookAlike(folder.Path.Name)
            : folder.Found > FileKind.Blocked && plan.Before.Find(folder.Path) < 0)
        {
            // Two folders that differ only in case are meant to become one.
            if (OtherName(folder.Path) is { } holder
                && !(folder.Found == FileKind.Folder && CaseFolding.Same(holder.Span, folder.Path.Span)))
            {
                takenFolders[folder] = new Taken(folder.Path, holder);
            }
        }
    }

    /// <summary>The file that the survey found in place of this path's own, if it did.</summary>
    private GitPath? HolderOf(in PathWork work)
    {
        if (!work.Was.Exists)
        {
            // A tracked folder that gives way to a file of the same spelling is Guard's business, however
            // the disk spells it.
            return work.Target.Exists
                && !(work.Status.Kind == FileKind.Folder && SharedNames.HasFilesInside(plan.Before.Entries, work.Path))
                ? OtherName(work.Path)
                : null;
        }

        // To git, a tracked file that the user has respelled is still that file.
        return (Volume.MayBeAlias(work.Path) || plan.Before.Entries[work.Old].IsSkipped)
            && OtherName(work.Path) is { } holder
            && (plan.Before.Find(holder) >= 0
                || (ShortNames.IsLookAlike(work.Path.Name) && !CaseFolding.Same(holder.Span, work.Path.Span)))
            ? holder
            : null;
    }

    private GitPath? OtherName(GitPath path)
    {
        if (volume.RealName(path) is var real && real != path)
        {
            return real;
        }

        // The listing cannot tell when the difference lies in a folder above, or the driver hides case.
        tracked ??= new(
            plan.Before.Entries.Where(entry => marks.WasOnDisk(entry))
                .OrderBy(entry => entry.IsSkipped)
                .Select(entry => entry.Path),
            CaseFolding.Comparer);
        return tracked.TryGetValue(path, out var other) && other != path && volume.IsSameFile(path, other)
            ? other
            : null;
    }

    private void Lose(in PathWork work, GitPath name, GitPath holder)
    {
        if (work.Was.Exists)
        {
            marks.WasNotOnDisk(work.Old);
        }
        else if (work.Target.Exists)
        {
            marks.Add(Skip.LostTo(work.Path, name, holder));
        }
    }

    /// <summary>
    /// While the path was marked, git showed nothing of what was put there, so only the entry's own
    /// content ends the mark.
    /// </summary>
    private void Reclaim(in PathWork work)
    {
        if (Local.Holds(reader, work.Path, work.Status, work.Target))
        {
            marks.NeedsNoWork(work);
        }
        else
        {
            marks.Add(new Skip(work.Path, ledger.Current.Get(work.Path)?.Fault ?? NameFault.Occupied));
        }
    }

    /// <summary>A folder whose name, or that of one above it, belongs to something else.</summary>
    private sealed record Taken(GitPath Name, GitPath Holder);
}
