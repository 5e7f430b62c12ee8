using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>The first phase: files go, but for <see cref="Replacements"/>, then emptied folders.</summary>
internal sealed class Remover(CheckedPlan plan, WriteState state)
{
    private readonly FileActions actions = plan.Actions;
    private readonly TargetFolder target = plan.Target;

    /// <summary>Removes those of the folders that are empty, the deepest first.</summary>
    public static void RemoveEmpty(TargetFolder target, List<Folder> folders) =>
        DeepestFirst(folders.ConvertAll(folder => folder.Path))
            .ForEach(level => target.ForEach(level, (files, folder) => TryRemove(files, folder)));

    public void Run()
    {
        RemoveFiles();
        RemoveFolders();
        foreach (var (from, to) in plan.Respellings)
        {
            using var files = target.Files.Fork();
            if (files.Stat(from).Kind == FileKind.Folder)
            {
                files.Rename(from, to);
            }
        }
    }

    private static List<List<GitPath>> DeepestFirst(List<GitPath> folders)
    {
        List<List<GitPath>> levels = [];
        foreach (var folder in folders)
        {
            int depth = folder.Span.Count(GitPath.Separator);
            while (levels.Count <= depth)
            {
                levels.Add([]);
            }

            levels[depth].Add(folder);
        }

        levels.Reverse();
        return levels;
    }

    /// <summary>False if the folder is not empty. Git does not track folders, so one that stays does no harm.</summary>
    private static bool TryRemove(IWorkTree files, GitPath folder)
    {
        try
        {
            return files.RemoveFolder(folder);
        }
        catch (FileSystemException)
        {
            return true;
        }
    }

    private void RemoveFiles()
    {
        var (held, later) = (state.Held, state.Replacements);
        int[] all = actions.Items(FileAction.Remove);
        if (all.Length > 0)
        {
            target.Pool.ExpectShortWaits();
        }

        int count = all.Count(item => !later.Includes(item));
        var progress = new ProgressMeter(plan.Workspace.Invocation.Feedback, "Removing old files", count);
        RemoveAll(FileAction.Remove);
        target.ForEach(plan.InTheWay.Files, (files, obstacle) => held.Remove(files, obstacle.Path, obstacle.Status));

        // Anything may need these names. Should the wait be in vain, no file that is to stay has been touched.
        held.Finish();
        RemoveAll(FileAction.Remove | FileAction.Write);
        progress.Finish();

        void RemoveAll(FileAction action) =>
            plan.Survey.ForEach(
                item => actions[item] == action && !later.Includes(item), target.Files.Fork, (files, item) =>
                {
                    held.Remove(files, actions.Tree.Paths[item], plan.Survey[item]);
                    progress.AddFile();
                });
    }

    private void RemoveFolders()
    {
        var held = new HeldFiles(target);
        foreach (var level in DeepestFirst(OldFolders()))
        {
            target.ForEach(level, (files, folder) =>
            {
                if (IsInTheWay(folder))
                {
                    held.Remove(files, folder, new FileStatus(FileKind.Folder));
                }
                else if (!TryRemove(files, folder) && WorkAt(folder).Was.Mode == EntryMode.Submodule)
                {
                    plan.Workspace.Invocation.Feedback.Warn(
                        $"the submodule folder '{folder}' is not empty, so it stays.");
                }
            });
            held.Finish();
        }
    }

    private List<GitPath> OldFolders()
    {
        var folders = actions.Tree.Folders.FindAll(IsEmptied).ConvertAll(folder => folder.Path);
        var submodules = Array.ConvertAll(actions.Items(FileAction.RemoveFolder), item => actions.Tree.Paths[item]);
        if (submodules.Length + plan.InTheWay.Folders.Count > 0)
        {
            // A submodule that becomes a plain folder stays for its new files.
            folders = [.. folders.Union(plan.InTheWay.Folders.Concat(submodules).Where(path => !GetsFiles(path)))];
        }

        // Removing the folder that the user's shell stands in would strand it.
        var start = plan.Workspace.Repository.Layout.ShellFolder;
        return folders.FindAll(folder => !folder.IsRoot && folder != start);
    }

    private bool IsEmptied(Folder folder) => actions.LosesFiles(folder) && !actions.GetsFiles(folder)
        && plan.Survey.Has(folder) && WorkAt(folder.Path).Target.Mode != EntryMode.Submodule;

    private bool GetsFiles(GitPath folder) =>
        actions.Tree.Inside(folder).Any(item => actions.Does(item, FileAction.Write));

    private PathWork WorkAt(GitPath path) =>
        actions.Tree.Find(path) is >= 0 and int item ? plan.Plan.Work[item] : default;

    /// <summary>Whether a file or link is to take the place of the folder, or of one above it.</summary>
    private bool IsInTheWay(GitPath folder)
    {
        for (; !folder.IsRoot; folder = folder.Parent)
        {
            if (actions.Find(folder, FileAction.Write) is { } work)
            {
                return work.Target.Mode != EntryMode.Submodule;
            }
        }

        return false;
    }
}
