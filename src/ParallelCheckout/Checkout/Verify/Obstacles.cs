using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Verify;

/// <summary>Something untracked where the plan wants to write.</summary>
/// <param name="MustGo">False inside a folder that a submodule takes over as it is.</param>
internal sealed record Obstacle(GitPath Path, FileKind Kind, bool MustGo = true)
{
    /// <summary>The .git of another repository, whose history no ignore rule should give away.</summary>
    public bool IsRepository => Ascii.EqualsIgnoreCase(Path.Name, ".git"u8);
}

/// <summary>
/// Finds the untracked things in the way of a site's writes: at a path, in a folder at a path, or where
/// a folder must be.
/// </summary>
internal static class Obstacles
{
    /// <summary>Sorted by path. Folders that have to make way are added to the site's old folders.</summary>
    public static List<Obstacle> Find(Site site)
    {
        List<Obstacle> found = [];
        foreach (var folder in site.Levels.SelectMany(level => level))
        {
            if (folder is { GetsFiles: true, Found: FileKind.File or FileKind.Link or FileKind.Other }
                && !IsDealtWith(site, folder.Path))
            {
                found.Add(new Obstacle(folder.Path, folder.Found));
            }
        }

        using var files = site.Files.Fork();
        foreach (ref readonly var work in site.Work.AsSpan())
        {
            if (!work.Does(Steps.Write) || work.Does(Steps.Remove) || !work.Status.Exists)
            {
                continue;
            }

            if (work.Status.Kind != FileKind.Folder)
            {
                found.Add(new Obstacle(work.Path, work.Status.Kind));
            }
            else if (work.Target.Mode != EntryMode.Submodule)
            {
                Search(site, files, work.Path, found, mustGo: true);
            }
            else if (!work.Was.Exists && !files.Stat(work.Path.Child(".git"u8)).Exists)
            {
                Search(site, files, work.Path, found, mustGo: false);
            }
        }

        found.Sort((a, b) => a.Path.CompareTo(b.Path));
        return found;
    }

    private static bool IsDealtWith(Site site, GitPath path) =>
        (site.Find(path) is >= 0 and int at && site.Work[at].Does(Steps.Remove))
        || site.Names?.IsRemovedInOtherCase(path) == true;

    public static void Search(Site site, IWorkTree files, GitPath top, List<Obstacle> found, bool mustGo)
    {
        for (List<GitPath> pending = [top]; pending.Count > 0;)
        {
            site.Pool.Cancellation.ThrowIfCancellationRequested();
            var folder = pending[^1];
            pending.RemoveAt(pending.Count - 1);
            if (mustGo)
            {
                site.OldFolders.Add(folder);
            }

            foreach (var (name, kind) in files.List(folder))
            {
                var inside = new Obstacle(folder.Child(name), kind, mustGo);
                if (kind == FileKind.Folder)
                {
                    pending.Add(inside.Path);
                }

                if (kind == FileKind.Folder ? inside.IsRepository : !IsDealtWith(site, inside.Path))
                {
                    found.Add(inside);
                }
            }
        }
    }
}
