using ParallelCheckout.FileSystem;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Verify;

/// <summary>
/// Paths of the old tree that both the index and the new tree have dropped. Nothing is done there, yet git
/// refuses the switch when something has taken the place of one, or of a folder above it.
/// </summary>
/// <param name="Occupants">Files that stop the switch unless they are ignored.</param>
/// <param name="Changed">Tracked files with local changes, in a folder at such a path.</param>
internal sealed record VacatedPaths(List<GitPath> Occupants, List<GitPath> Changed)
{
    public static VacatedPaths Inspect(FileActions actions, ChangeDetector changes)
    {
        var (plan, survey, found) = (actions.Plan, actions.Survey, new VacatedPaths([], []));
        using var reader = survey.Target.NewReader();
        foreach (int item in survey.Tree.Where(IsVacatedAndTaken))
        {
            var (path, status) = (plan.Work[item].Path, survey[item]);
            if (status.Kind != FileKind.Folder)
            {
                found.Occupants.Add(status.Exists ? path : survey.BlockerOf(item).Path);
            }
            else if (!plan.Edits.DroppedSubmodules.Contains(path) || !reader.Files.Stat(path.Child(".git"u8)).Exists)
            {
                ObstacleSearch.Inside(actions, reader.Files, path).ForEach(Sort);
            }
        }

        return found;

        bool IsVacatedAndTaken(int item) =>
            plan.Work[item] is { Old: < 0, New: < 0, Was.Exists: false, Target.Exists: false }
            && survey[item].Kind != FileKind.Missing;

        void Sort(Obstacle inside)
        {
            int at = plan.Before.Find(inside.Path);
            if (at < 0 && inside.Path.Folders().All(folder => plan.Before.Find(folder) < 0))
            {
                found.Occupants.Add(inside.Path);
            }
            else if (at >= 0 && !changes.IsClean(reader, plan.Before.Entries[at], inside.Status))
            {
                found.Changed.Add(inside.Path);
            }
        }
    }
}
