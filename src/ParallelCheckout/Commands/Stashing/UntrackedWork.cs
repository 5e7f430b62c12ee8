using ParallelCheckout.Commands.Cleaning;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Patterns;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Stashing;

/// <summary>The untracked part of a work tree, as a stash sees it.</summary>
/// <param name="Files">What it takes, sorted.</param>
/// <param name="Folders">Those that go if that leaves them empty.</param>
/// <param name="Unfit">What it would take but cannot hold, and so leaves where it is.</param>
internal sealed record UntrackedWork(List<DiskEntry> Files, List<DiskEntry> Folders, List<DiskEntry> Unfit)
{
    public bool IsEmpty => Files.Count + Unfit.Count == 0;

    /// <param name="hits">Gets the flag of each pathspec that names something.</param>
    public static UntrackedWork Find(
        Workspace workspace, GitIndex index, Pathspec pathspec, bool[] hits, UntrackedFiles scope)
    {
        var found = new UntrackedWork([], [], []);
        if (scope == UntrackedFiles.None)
        {
            return found;
        }

        var repository = workspace.Repository;
        var ignored = scope == UntrackedFiles.All
            ? null
            : new IgnoreRules(repository, UntrackedScan.IgnoreFiles(workspace, index));
        var top = new UntrackedScan(workspace, index, ignored).Run(folder =>
            folder is { Role: DiskRole.TrackedFolder or DiskRole.Untracked, IsIgnored: false }
            && pathspec.MayMatchInside(folder.Path));

        var names = new NameSettings(workspace, workspace.WorkTree).Rules;

        // A junction could not be made again, and nor could a symlink by one who may not make them.
        bool takesLinks = !OperatingSystem.IsWindows() || repository.Config.GetBool("core.symlinks") == true;
        foreach (var entry in top.Flatten())
        {
            var mode = entry.Kind switch
            {
                FileKind.Folder => EntryMode.Tree,
                FileKind.Link => EntryMode.Symlink,
                _ => EntryMode.File,
            };
            if (entry is { Role: DiskRole.Untracked, IsFolder: true, IsIgnored: false })
            {
                found.Folders.Add(entry);
            }
            else if (entry is { Role: DiskRole.Untracked or DiskRole.Repository, IsIgnored: false }
                && pathspec.Matches(entry.Path, hits, mode))
            {
                bool fits = !entry.IsFolder
                    && (takesLinks || entry.Kind != FileKind.Link)
                    && PathSafety.Fault(entry.Path, mode, names) is null;
                (fits ? found.Files : found.Unfit).Add(entry);
            }
        }

        return found;
    }

    /// <summary>A stash cannot hold an empty folder, but as in git it goes all the same.</summary>
    /// <param name="edits">What has been done, which may have made such a folder a submodule's.</param>
    public void RemoveEmptyFolders(Workspace workspace, Edits edits)
    {
        var sweeper = new Sweeper(workspace);
        sweeper.Spare(workspace.Repository.Layout.ShellFolder);
        foreach (var edit in edits.Paths.Where(edit => edit.Item.Exists))
        {
            sweeper.Spare(edit.Path);
        }

        // The checkout has seen to the folders whose last content was a file.
        var empty = Folders.Where(folder => folder.Children is []).Select(folder => folder.Path.Child([]));
        var gone = edits.Paths.Where(edit => edit is { Item.Exists: false, Saved.Item.Exists: false });
        var folders = empty.Concat(gone.Select(edit => edit.Path)).SelectMany(path => path.Folders()).Distinct();
        sweeper.Remove(
            [.. folders.Select(path => new DiskEntry(path, FileKind.Folder, DiskRole.Untracked, IsIgnored: false))]);
    }

    public void WarnOfUnfit(Feedback feedback)
    {
        if (Unfit.Count > 0)
        {
            feedback.Warn(
                $"a stash cannot hold these, so they stay:{string.Concat(Unfit.Select(entry => $"\n\t{entry.Path}"))}");
        }
    }
}
