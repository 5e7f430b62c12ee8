using ParallelCheckout.FileSystem;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Verify;

/// <summary>
/// Paths of the old tree that both the index and the new tree have dropped. Nothing is done there, yet git
/// refuses the switch when something has taken the place of one, or of a folder above it.
/// </summary>
internal sealed class VacatedPaths(Workspace workspace, Plan plan, Site site, ChangeDetector local)
{
    /// <summary>Files that stop the switch unless they are ignored.</summary>
    public List<GitPath> Occupants { get; } = [];

    /// <summary>Tracked files with local changes, in a folder at such a path.</summary>
    public List<GitPath> Changed { get; } = [];

    public VacatedPaths Inspect()
    {
        foreach (int item in site.Where(i => site.Work[i] is { Old: < 0, New: < 0, Status.Kind: not FileKind.Missing }))
        {
            var (path, status) = (site.Work[item].Path, site.Work[item].Status);
            if (status.Kind != FileKind.Folder)
            {
                Occupants.Add(status.Exists ? path : site.FolderOf(item).Blocker.Path);
            }
            else if (!plan.Edits.DroppedSubmodules.Contains(path) || !site.Files.Stat(path.Child(".git"u8)).Exists)
            {
                LookInside(path);
            }
        }

        return this;
    }

    private void LookInside(GitPath folder)
    {
        using var reader = new FileReader(site.Files, workspace.Objects);
        List<Obstacle> inside = [];
        Obstacles.Search(site, reader.Files, folder, inside, mustGo: false);
        foreach (var (path, _, _) in inside)
        {
            int at = plan.Before.Find(path);
            if (at < 0 && !IsTracked(path.Parent))
            {
                Occupants.Add(path);
            }
            else if (at >= 0 && !local.IsClean(reader, plan.Before.Entries[at], reader.Files.Stat(path)))
            {
                Changed.Add(path);
            }
        }
    }

    private bool IsTracked(GitPath folder) =>
        !folder.IsRoot && (plan.Before.Find(folder) >= 0 || IsTracked(folder.Parent));
}
