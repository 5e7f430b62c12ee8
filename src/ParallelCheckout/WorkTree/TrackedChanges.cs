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

    /// <summary>From <paramref name="tree"/> to the index, which has no conflicts.</summary>
    public static TreeChange[] Staged(Workspace workspace, GitIndex index, ObjectId tree)
    {
        if (index.Tree is { IsValid: true } cached && cached.Id == tree && cached.EntryCount == index.Entries.Length)
        {
            return [];
        }

        var toTree = ResetEdits.Differences(index.Entries, TreeDiff.List(workspace.Objects, tree, workspace.Pool));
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
        var entries = index.Entries;
        bool[] isInDoubt = new bool[entries.Length];
        using var detector = new ChangeDetector(workspace, index.Written, () => throw new UnreachableException());
        workspace.Pool.Run(entries.Length, workspace.WorkTree.Fork, (files, i) =>
        {
            ref readonly var entry = ref entries[i];
            bool isWatched = !entry.Has(EntryMarks.SkipWorktree | EntryMarks.AssumeUnchanged)
                && passOver?.Invoke(entry.Path) != true;
            if (isWatched && (pathspec is null || pathspec.Matches(entry.Path, entry.Mode)))
            {
                isInDoubt[i] = detector.LookAt(entry, files.Stat(entry.Path)) != Look.Clean;
            }
        }, EntriesPerBatch, inOrder: 0);

        var paths =
            Enumerable.Range(0, entries.Length).Where(i => isInDoubt[i]).Select(i => entries[i].Path).Distinct();
        return Array.FindAll(LocalFiles.Read(workspace, index, paths, writer), file => file.IsChanged);
    }
}
