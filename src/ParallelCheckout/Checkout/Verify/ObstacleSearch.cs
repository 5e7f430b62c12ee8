using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Verify;

/// <summary>Finds what is in the way of a write: at its path, in a folder there, or where a folder must be.</summary>
internal sealed class ObstacleSearch(FileActions actions, IWorkTree files)
{
    private readonly Obstacles obstacles = new([], []);
    private ILookup<GitPath, GitPath>? removed;

    private Survey Survey => actions.Survey;

    public static Obstacles Run(FileActions actions)
    {
        using var files = actions.Survey.Target.Files.Fork();
        var search = new ObstacleSearch(actions, files);
        search.LookAtFolders();
        search.LookAtPaths();
        search.obstacles.Found.Sort((a, b) => a.Path.CompareTo(b.Path));
        return search.obstacles;
    }

    /// <summary>Everything below a folder that the plan does not remove.</summary>
    public static List<Obstacle> Inside(FileActions actions, IWorkTree files, GitPath folder)
    {
        var search = new ObstacleSearch(actions, files);
        search.LookInside(folder, mustGo: false);
        return search.obstacles.Found;
    }

    private void LookAtFolders()
    {
        foreach (var folder in actions.Tree.Folders)
        {
            bool isTaken = Survey.KindOf(folder) is FileKind.File or FileKind.Link or FileKind.Other;
            if (isTaken && actions.GetsFiles(folder) && !IsRemoved(folder.Path))
            {
                obstacles.Found.Add(new Obstacle(folder.Path, files.Stat(folder.Path)));
            }
        }
    }

    private void LookAtPaths()
    {
        foreach (int item in actions.Tree.Where(item => actions[item] == FileAction.Write && Survey[item].Exists))
        {
            ref readonly var work = ref actions.Plan.Work[item];
            if (Survey[item].Kind != FileKind.Folder)
            {
                obstacles.Found.Add(new Obstacle(work.Path, Survey[item]));
            }
            else if (work.Target.Mode != EntryMode.Submodule)
            {
                LookInside(work.Path, mustGo: true);
            }
            else if (!work.Was.Exists && !files.Stat(work.Path.Child(".git"u8)).Exists)
            {
                LookInside(work.Path, mustGo: false);
            }
        }
    }

    private void LookInside(GitPath top, bool mustGo)
    {
        for (var pending = new Stack<GitPath>([top]); pending.TryPop(out var folder);)
        {
            Survey.Target.Pool.Cancellation.ThrowIfCancellationRequested();
            if (mustGo)
            {
                obstacles.Folders.Add(folder);
            }

            foreach (var (name, kind) in files.List(folder))
            {
                var inside = new Obstacle(folder.Child(name), new FileStatus(kind), mustGo);
                if (kind == FileKind.Folder)
                {
                    pending.Push(inside.Path);
                }

                if (kind == FileKind.Folder ? inside.IsRepository : !IsRemoved(inside.Path))
                {
                    obstacles.Found.Add(inside with { Status = files.Stat(inside.Path) });
                }
            }
        }
    }

    private bool IsRemoved(GitPath path) => actions.Find(path, FileAction.Remove) is not null
        || (Survey.Target.Names.HasAliases && IsRemovedInOtherCase(path));

    /// <summary>In a merged folder, the index may spell a listed file otherwise.</summary>
    private bool IsRemovedInOtherCase(GitPath path)
    {
        removed ??= actions.Items(FileAction.Remove)
            .Select(item => actions.Tree.Paths[item])
            .ToLookup(other => other, CaseFolding.Comparer);
        using var volume = Survey.Target.NewVolume();
        return removed[path].Any(other => volume.IsSameFile(other, path));
    }
}
