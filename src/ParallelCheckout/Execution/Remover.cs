using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;

namespace ParallelCheckout.Execution;

/// <summary>The first two phases of a checkout: files go, then the folders that this emptied.</summary>
internal sealed class Remover(Workspace workspace, Site site)
{
    public void RemoveFiles()
    {
        int[] items = site.Where(i => site.Work[i].Does(Steps.Remove));
        var progress = new ProgressMeter(workspace.Invocation.Feedback, "Removing old files", items.Length);
        site.ForEach(items, site.Files.Fork, (files, i) =>
        {
            files.Remove(site.Work[i].Path);
            progress.AddFile();
        });
        site.ForEach(site.Debris, (files, path) => files.Remove(path));
        progress.Finish();
    }

    public void RemoveFolders()
    {
        // Removing the folder that the user's shell stands in would strand it.
        var start = workspace.Repository.Layout.Prefix;
        List<List<Folder>> levels = site.Levels.ConvertAll(level =>
            level.FindAll(folder => folder is { LosesFiles: true, GetsFiles: false, Found: FileKind.Folder } && folder.Path != start));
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

        for (int depth = levels.Count - 1; depth > 0; depth--)
        {
            site.ForEach(site.OldFolders.Count == 0 ? levels[depth] : [.. levels[depth].DistinctBy(folder => folder.Path)], Remove);
        }
    }

    /// <summary>Takes back a failed checkout into an empty work tree. A file that has changed since it was written stays.</summary>
    public void RemoveWhatWasWritten()
    {
        site.ForEach(site.Where(i => site.Work[i].Does(Steps.Settled)), site.Files.Fork, (files, i) =>
        {
            ref readonly var work = ref site.Work[i];
            if (work.Target.Mode == EntryMode.Submodule)
            {
                files.RemoveFolder(work.Path);
            }
            else if (StatRules.Matches(work.Status.Stat, files.Stat(work.Path).Stat, new StatCheck(TrustCtime: false, Minimal: false)))
            {
                files.Remove(work.Path);
            }
        });
        for (int depth = site.Levels.Count - 1; depth > 0; depth--)
        {
            site.ForEach(site.Levels[depth].FindAll(folder => folder.WasCreated), Remove);
        }
    }

    private void Remove(IWorkTree files, Folder folder)
    {
        try
        {
            if (!files.RemoveFolder(folder.Path) && site.Find(folder.Path) is >= 0 and int at && site.Work[at].Was.Mode == EntryMode.Submodule)
            {
                workspace.Invocation.Feedback.Warn($"the submodule folder '{folder.Path}' is not empty, so it stays.");
            }
        }
        catch (FileSystemException)
        {
            // Git does not track folders, so one that stays does no harm. If a file needs its place, that write fails.
        }
    }
}
