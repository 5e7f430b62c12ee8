using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Threading;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>Removes old files, but for <see cref="Replacements"/>, and then the folders that are emptied.</summary>
internal sealed class Remover(CheckedPlan plan, WriteState state)
{
    private readonly FileActions actions = plan.Actions;
    private readonly TargetFolder target = plan.Target;

    /// <summary>Removes those of the folders that are empty, the deepest first.</summary>
    public static void RemoveEmpty(TargetFolder target, List<Folder> folders) =>
        DeepestFirst(folders.ConvertAll(folder => folder.Path))
            .ForEach(level => target.ForEach(level, (files, folder) => TryRemove(files, folder)));

    /// <summary>
    /// Frees every name that a write may need. The task is the rest, which goes on beside the writing, so that its
    /// waits for the disk or a scanner leave no core idle.
    /// </summary>
    public Task Start()
    {
        if (!CanOverlap())
        {
            RemoveLeaving();
            RemoveFiles(FileAction.Remove | FileAction.Write, state.Held);
            RemoveFolders();
            Respell();
            return Task.CompletedTask;
        }

        RemoveFiles(FileAction.Remove | FileAction.Write, state.Held);
        return Background.Run(() =>
        {
            RemoveLeaving();
            RemoveFolders();
        });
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

    /// <summary>The volume itself has told whether each new name is free, in any spelling.</summary>
    private bool CanOverlap() =>
        target.Pool.Size > 1
        && plan.Workspace.FileStorage != StorageKind.Rotating
        && actions.Tree.Where(item => actions[item] == FileAction.Remove).Length > 0
        && plan is { InTheWay.Found: [], InTheWay.Folders: [], Respellings: [], Survey.HidesAliases: false }
        && !state.Replacements.CreatesShortName
        && actions.Items(FileAction.Write)
            .All(item => actions.Does(item, FileAction.Remove) || plan.Survey[item].Kind == FileKind.Missing);

    private void RemoveLeaving()
    {
        var held = new HeldFiles(target);
        RemoveFiles(FileAction.Remove, held);
        target.ForEach(plan.InTheWay.Files, (files, obstacle) => held.Remove(files, obstacle.Path, obstacle.Status));
        held.Finish();
    }

    private void RemoveFiles(FileAction action, HeldFiles held) => plan.Survey.ForEach(
        item => actions[item] == action && !state.Replacements.Includes(item), target.Files.Fork, (files, item) =>
        {
            held.Remove(files, actions.Tree.Paths[item], plan.Survey[item]);
            if (action == FileAction.Remove)
            {
                state.Progress.AddFile();
            }
        });

    private void Respell()
    {
        foreach (var (from, to) in plan.Respellings)
        {
            using var files = target.Files.Fork();
            if (files.Stat(from).Kind == FileKind.Folder)
            {
                files.Rename(from, to);
            }
        }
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
