using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Verify;

/// <summary>
/// Goes through what a survey found at the plan's names. A file that is there under another name stays, and the
/// newcomer loses: otherwise it would pass for an obstacle, and go if it is ignored or the switch is forced.
/// </summary>
internal sealed class TakenNames(Plan plan, Survey survey, ChangeDetector changes, FileReader reader, Volume volume)
{
    private readonly Dictionary<Folder, Taken> takenFolders = [];
    private readonly List<PathFact> facts = [];
    private HashSet<GitPath>? tracked;

    /// <summary>What the plan has yet to learn.</summary>
    public static List<PathFact> Find(Plan plan, Survey survey, ChangeDetector changes)
    {
        if (!survey.Target.Names.HasAliases && plan.Placement.Listed.Count == 0)
        {
            return [];
        }

        using var reader = survey.Target.NewReader();
        using var volume = survey.Target.NewVolume();
        var search = new TakenNames(plan, survey, changes, reader, volume);
        search.Run();
        return search.facts;
    }

    private void Run()
    {
        bool hasAliases = survey.Target.Names.HasAliases;
        if (hasAliases)
        {
            survey.Tree.Folders[1..].ForEach(ReviewFolder);
        }

        for (int item = 0; item < plan.Work.Length; item++)
        {
            ref readonly var work = ref plan.Work[item];
            var status = survey[item];
            if (takenFolders.Count > 0 && takenFolders.TryGetValue(survey.Tree.FolderOf(item), out var taken))
            {
                Lose(work, taken.Name, taken.Holder);
            }
            else if (status.Exists && hasAliases && HolderOf(work, status) is { } holder)
            {
                Lose(work, work.Path, holder);
            }
            else if (status.Exists
                && !work.Was.Exists
                && work.Target.Exists
                && plan.Placement.Listed.Contains(work.Path))
            {
                Reclaim(work, status);
            }
        }
    }

    private void ReviewFolder(Folder folder)
    {
        if (takenFolders.Count > 0 && takenFolders.TryGetValue(folder.Parent!, out var taken))
        {
            takenFolders[folder] = taken;
            return;
        }

        bool isFolder = survey.Has(folder);
        bool isInDoubt = isFolder
            ? ShortNames.IsLookAlike(folder.Path.Name)
            : survey.KindOf(folder) > FileKind.Blocked && plan.Before.Find(folder.Path) < 0;

        // Two folders that differ only in case are meant to become one.
        if (isInDoubt
            && OtherName(folder.Path) is { } holder
            && !(isFolder && CaseFolding.Same(holder.Span, folder.Path.Span)))
        {
            takenFolders[folder] = new Taken(folder.Path, holder);
        }
    }

    /// <summary>The file that the survey found in place of this path's own, if it did.</summary>
    private GitPath? HolderOf(in PathWork work, in FileStatus status)
    {
        if (!work.Was.Exists)
        {
            // A tracked folder that gives way to a file of the same spelling is no collision, however it is listed.
            bool isOwnFolder = status.Kind == FileKind.Folder && plan.Before.Entries.HasFilesInside(work.Path);
            return work.Target.Exists && !isOwnFolder ? OtherName(work.Path) : null;
        }

        if (!(Volume.MayBeAlias(work.Path) || plan.Expected(work).IsSkipped) || OtherName(work.Path) is not { } holder)
        {
            return null;
        }

        // To git, a tracked file that the user has respelled is still that file.
        bool isShortName = ShortNames.IsLookAlike(work.Path.Name) && !CaseFolding.Same(holder.Span, work.Path.Span);
        return isShortName || plan.Before.Find(holder) >= 0 ? holder : null;
    }

    private GitPath? OtherName(GitPath path)
    {
        if (volume.RealName(path) is var real && real != path)
        {
            return real;
        }

        // The listing cannot tell when the difference lies in a folder above, or the driver hides case.
        tracked ??= new(
            plan.Before.Entries.Where(MayHaveFile).OrderBy(entry => entry.IsSkipped).Select(entry => entry.Path),
            CaseFolding.Comparer);
        return tracked.TryGetValue(path, out var other) && other != path && volume.IsSameFile(path, other)
            ? other
            : null;
    }

    private bool MayHaveFile(IndexEntry old) => plan.Placement.SurelyHadFile(old)
        || (plan.Placement.FactOf(old.Path) is null && plan.Placement.SparseRules is null);

    private void Lose(in PathWork work, GitPath name, GitPath holder)
    {
        if (work.Was.Exists)
        {
            facts.Add(PathFact.Absent(work.Path));
        }
        else if (work.Target.Exists)
        {
            facts.Add(PathFact.Skipped(Skip.LostTo(work.Path, name, holder)));
        }
    }

    /// <summary>
    /// While the path was marked, git showed nothing of what was put there, so only the entry's own content ends the
    /// mark.
    /// </summary>
    private void Reclaim(in PathWork work, in FileStatus status)
    {
        var fault = plan.Placement.FactOf(work.Path)?.Skip?.Fault ?? NameFault.Occupied;
        facts.Add(changes.Holds(reader, work.Path, status, work.Target)
            ? new PathFact(work.Path) { Kept = KeptFile.HoldsTarget }
            : PathFact.Skipped(new Skip(work.Path, fault)));
    }

    /// <summary>A folder whose name, or that of one above it, belongs to something else.</summary>
    private sealed record Taken(GitPath Name, GitPath Holder);
}
