using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>The first two phases of a checkout: files go, then the folders that this emptied.</summary>
internal sealed class Remover(Workspace workspace, Site site)
{
    /// <summary>Returns the files that other programs hold and that only their own new versions wait for.</summary>
    public HeldFiles RemoveFiles()
    {
        int[] leaving = site.Where(i => site.Work[i].Does(Steps.Remove) && !site.Work[i].Does(Steps.Write));
        int[] replaced = site.Where(i => site.Work[i].Does(Steps.Remove) && site.Work[i].Does(Steps.Write));
        var progress = new ProgressMeter(
            workspace.Invocation.Feedback, "Removing old files", leaving.Length + replaced.Length);
        var held = new HeldFiles(site, workspace.Retry);
        RemoveAll(leaving);
        site.ForEach(site.Debris, (files, path) => held.Remove(files, path, default));

        // Anything may need these names. Should the wait be in vain, no file that is to stay has been touched.
        held.Finish();
        RemoveAll(replaced);
        progress.Finish();
        return held;

        void RemoveAll(int[] items) => site.ForEach(items, site.Files.Fork, (files, i) =>
        {
            held.Remove(files, site.Work[i].Path, site.Work[i].Status);
            progress.AddFile();
        });
    }

    public void RemoveFolders()
    {
        // Removing the folder that the user's shell stands in would strand it.
        var start = workspace.Repository.Layout.Prefix;
        List<List<Folder>> levels = site.Levels.ConvertAll(level =>
            level.FindAll(folder => folder is { LosesFiles: true, GetsFiles: false, Found: FileKind.Folder }
                && folder.Path != start
                && !BecomesSubmodule(folder.Path)));
        foreach (var path in site.OldFolders)
        {
            int depth = path.Span.Count(GitPath.Separator) + 1;
            while (levels.Count <= depth)
            {
                levels.Add([]);
            }

            // A submodule that becomes a plain folder stays for its new files.
            if (path != start && !site.GetsFiles(path))
            {
                levels[depth].Add(new Folder(path, null));
            }
        }

        var held = new HeldFiles(site, workspace.Retry);
        for (int depth = levels.Count - 1; depth > 0; depth--)
        {
            site.ForEach(
                site.OldFolders.Count == 0 ? levels[depth] : [.. levels[depth].DistinctBy(folder => folder.Path)],
                (files, folder) =>
                {
                    if (IsInTheWay(folder.Path))
                    {
                        held.Remove(files, folder.Path, new FileStatus(FileKind.Folder));
                    }
                    else
                    {
                        Remove(files, folder);
                    }
                });
            held.Finish();
        }
    }

    /// <summary>
    /// Takes back a failed checkout into an empty work tree. A file that has changed since it was written stays.
    /// </summary>
    public void RemoveWhatWasWritten()
    {
        site.ForEach(site.Where(i => site.Work[i].Does(Steps.Settled)), site.Files.Fork, (files, i) =>
        {
            ref readonly var work = ref site.Work[i];
            if (work.Target.Mode == EntryMode.Submodule)
            {
                files.RemoveFolder(work.Path);
            }
            else if (StatRules.Matches(
                work.Status.Stat, files.Stat(work.Path).Stat, new StatCheck(TrustCtime: false, Minimal: false)))
            {
                files.Remove(work.Path);
            }
        });
        for (int depth = site.Levels.Count - 1; depth > 0; depth--)
        {
            site.ForEach(site.Levels[depth].FindAll(folder => folder.WasCreated), Remove);
        }
    }

    private bool BecomesSubmodule(GitPath folder) =>
        site.Find(folder) is >= 0 and int at && site.Work[at].Target.Mode == EntryMode.Submodule;

    /// <summary>Whether a file or link is to take the place of the folder, or of one above it.</summary>
    private bool IsInTheWay(GitPath folder)
    {
        for (; !folder.IsRoot; folder = folder.Parent)
        {
            if (site.Find(folder) is >= 0 and int at && site.Work[at].Does(Steps.Write))
            {
                return site.Work[at].Target.Mode != EntryMode.Submodule;
            }
        }

        return false;
    }

    private void Remove(IWorkTree files, Folder folder)
    {
        try
        {
            if (!files.RemoveFolder(folder.Path)
                && site.Find(folder.Path) is >= 0 and int at
                && site.Work[at].Was.Mode == EntryMode.Submodule)
            {
                workspace.Invocation.Feedback.Warn($"the submodule folder '{folder.Path}' is not empty, so it stays.");
            }
        }
        catch (FileSystemException)
        {
            // Git does not track folders, so one that stays does no harm.
        }
    }
}
