using System.Collections.Concurrent;
using ParallelCheckout.FileSystem;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Cleaning;

/// <summary>
/// Removes untracked files and folders in parallel. What cannot go is noted, and the rest still goes.
/// </summary>
internal sealed class Sweeper(Workspace workspace)
{
    private const int PathsPerBatch = 64;

    private readonly ConcurrentDictionary<GitPath, FileSystemException> failures = [];

    /// <summary>The folders above all that stays.</summary>
    private readonly HashSet<GitPath> occupied = [];

    public List<FileSystemException> Failures => [.. failures.Values];

    /// <summary>Leaves the path, and so each folder above it.</summary>
    public void Spare(GitPath path)
    {
        while (!path.IsRoot && occupied.Add(path))
        {
            path = path.Parent;
        }
    }

    public bool Stays(GitPath path) => occupied.Contains(path);

    public FileSystemException? FailureAt(GitPath path) => failures.GetValueOrDefault(path);

    /// <summary>
    /// Files first, then folders from the deepest up. A folder's content is not removed unless it is given.
    /// </summary>
    public void Remove(IReadOnlyList<DiskEntry> entries)
    {
        RemoveTogether([.. entries.Where(entry => !entry.IsFolder)]);
        var levels = entries.Where(entry => entry.IsFolder)
            .GroupBy(folder => folder.Path.Span.Count(GitPath.Separator));
        foreach (var level in levels.OrderByDescending(level => level.Key))
        {
            RemoveTogether([.. level.Where(folder => !Stays(folder.Path))]);
        }
    }

    /// <summary>Those that another program holds share one wait.</summary>
    private void RemoveTogether(List<DiskEntry> entries)
    {
        var pending = entries;
        long waited = 0;
        do
        {
            workspace.Pool.Run(
                pending.Count,
                workspace.WorkTree.Fork,
                (files, i) => Try(files, pending[i]),
                PathsPerBatch,
                inOrder: 0);
            pending = pending.FindAll(entry => FailureAt(entry.Path) is { } failure && HeldFileRetry.MayPass(failure));
        }
        while (pending.Count > 0 && workspace.Retry.Pause(ref waited));

        foreach (var path in failures.Keys)
        {
            Spare(path);
        }
    }

    private void Try(IWorkTree files, DiskEntry entry)
    {
        try
        {
            if (!entry.IsFolder)
            {
                files.Remove(entry.Path);
            }
            else if (!files.RemoveFolder(entry.Path))
            {
                throw new FileSystemException(FileError.Other, "remove", entry.Path, "the folder is not empty");
            }

            failures.TryRemove(entry.Path, out _);
        }
        catch (FileSystemException failure)
        {
            failures[entry.Path] = failure;
        }
    }
}
