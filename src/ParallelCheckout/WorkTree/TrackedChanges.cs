using System.Diagnostics;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Patterns;
using ParallelCheckout.Planning;

namespace ParallelCheckout.WorkTree;

/// <summary>Finds how the index differs from a tree, and the files from the index.</summary>
internal static class TrackedChanges
{
    private const int EntriesPerBatch = 256;

    /// <summary>Whether the index's own cache says that nothing is staged against the tree.</summary>
    public static bool IsKnownToEqual(GitIndex index, ObjectId tree) =>
        index.Tree is { IsValid: true } cached && cached.Id == tree && cached.EntryCount == index.Entries.Length;

    /// <summary>From <paramref name="tree"/> to the index, which has no conflicts.</summary>
    public static TreeChange[] Staged(Workspace workspace, GitIndex index, ObjectId tree)
    {
        if (IsKnownToEqual(index, tree))
        {
            return [];
        }

        var toTree = ResetEdits.Differences(index.Entries, workspace.ListTree(tree));
        return
        [
            .. toTree.Where(change => change.Old != change.New)
                .Select(change => change with { Old = change.New, New = change.Old })
        ];
    }

    /// <summary>
    /// The files that are not what the index says, sorted. As in git, those marked skip-worktree or assume-unchanged
    /// are not looked at. Nor is the inside of a submodule.
    /// </summary>
    /// <param name="writer">Stores their blobs; without one they are only hashed.</param>
    /// <param name="passOver">Paths that are known to be unchanged.</param>
    public static LocalFile[] Find(
        Workspace workspace,
        GitIndex index,
        Pathspec? pathspec = null,
        ObjectWriter? writer = null,
        Func<GitPath, bool>? passOver = null)
    {
        var paths = InDoubt(workspace, index, at => index.Entries[at] is var entry
            && passOver?.Invoke(entry.Path) != true
            && (pathspec is null || pathspec.Matches(entry.Path, entry.Mode)));
        return Array.FindAll(LocalFiles.Read(workspace, index, paths, writer), file => file.IsChanged);
    }

    /// <summary>The sorted paths whose stat data alone does not show them to be unchanged.</summary>
    /// <param name="isWanted">Takes a place in the index.</param>
    public static GitPath[] InDoubt(
        Workspace workspace, GitIndex index, Func<int, bool> isWanted, CancellationToken stop = default)
    {
        var entries = index.Entries;
        int[] watched =
        [
            .. Enumerable.Range(0, entries.Length)
                .Where(at => !entries[at].Has(EntryMarks.SkipWorktree | EntryMarks.AssumeUnchanged) && isWanted(at)),
        ];
        var listed = workspace.WorkTree.ListsStatus
            ? Survey.Glance(TargetFolder.WorkTreeOf(workspace), Array.ConvertAll(watched, at => entries[at].Path))
            : null;
        bool[] isInDoubt = new bool[entries.Length];
        using var detector = new ChangeDetector(workspace, index.Written, () => throw new UnreachableException());
        workspace.Pool.Run(watched.Length, workspace.WorkTree.Fork, (files, i) =>
        {
            stop.ThrowIfCancellationRequested();
            ref readonly var entry = ref entries[watched[i]];
            isInDoubt[watched[i]] = detector.LookAt(entry, listed?[i] ?? files.Stat(entry.Path)) != Look.Clean;
        }, EntriesPerBatch, inOrder: 0);
        return [.. watched.Where(at => isInDoubt[at]).Select(at => entries[at].Path).Distinct()];
    }
}
