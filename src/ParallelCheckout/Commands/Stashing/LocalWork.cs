using ParallelCheckout.Commands.Merging;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Patterns;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Stashing;

/// <summary>
/// All that a stash saves: how the index differs from HEAD, how the files differ from the index, and untracked files.
/// Finding it stores the blobs, and changes nothing else.
/// </summary>
internal sealed class LocalWork
{
    private readonly Workspace workspace;
    private readonly GitIndex index;
    private readonly ObjectId headTree;
    private readonly ObjectWriter writer;

    /// <summary>All of them: a pathspec narrows what is taken away, but the index is saved whole.</summary>
    private readonly TreeChange[] staged;
    private readonly Dictionary<GitPath, TreeChange> selectedStaged;
    private readonly LocalFile[] changed;

    /// <summary>What is on disk at the paths whose removal is staged.</summary>
    private readonly LocalFile[] unstaged;
    private readonly LocalFile[]? untracked;

    /// <param name="index">Without conflicts.</param>
    /// <param name="untrackedPaths">Sorted; null for a stash that has no part for them.</param>
    public LocalWork(
        Workspace workspace, GitIndex index, ObjectId head, Pathspec? pathspec, IEnumerable<GitPath>? untrackedPaths)
    {
        (this.workspace, this.index, headTree) = (workspace, index, workspace.Reader.PeelToTree(head));
        writer = new ObjectWriter(workspace.Objects);
        using var batch = writer.Together(workspace.Pool);
        staged = TrackedChanges.Staged(workspace, index, headTree);
        selectedStaged = staged
            .Where(
                change => pathspec?.Matches(change.Path, change.New.Exists ? change.New.Mode : change.Old.Mode) ?? true)
            .ToDictionary(change => change.Path);
        changed = TrackedChanges.Find(workspace, index, pathspec, writer);

        // After a rename that changes only the case, the old name leads to the file of the new one.
        var names = new TrackedNames(workspace, index);
        var removed = selectedStaged.Values
            .Where(change => !change.New.Exists && !names.Of(workspace.WorkTree, change.Path).HasFlag(TrackedAs.File))
            .Select(change => change.Path);
        unstaged = LocalFiles.Read(workspace, index, removed.Order(), writer);
        untracked = untrackedPaths is null ? null : LocalFiles.Read(workspace, index, untrackedPaths, writer);
    }

    /// <summary>As in git, changes to submodules alone are not worth a stash.</summary>
    public bool HasTrackedChanges =>
        selectedStaged.Values.Any(change => IsNoSubmodule(change.Old) || IsNoSubmodule(change.New))
        || Array.Exists(changed, file => IsNoSubmodule(index.Entries.At(file.Path).Item()));

    /// <summary>The trees of the stash, which has no commit yet.</summary>
    public StashCommit WriteTrees()
    {
        var intended = changed
            .Where(file => file.Status.Exists && index.Entries.At(file.Path).Has(EntryMarks.IntentToAdd));
        Refusal.ThrowIfAny(
            RefusalKind.LocalChanges,
            "a stash cannot hold the intent to add these files",
            [.. intended.Select(file => file.Path)],
            "Stage them with 'git add' first.");

        var editor = new TreeEditor(workspace.Reader, writer);
        var indexTree = editor.Apply(headTree, staged);

        // Git passes over a folder, and over a new file that is gone again.
        var differing = changed.Concat(unstaged)
            .Where(file => file.Status.Kind != FileKind.Folder && (file.Item.Exists || InHead(file.Path).Exists));
        var untrackedTree = untracked is null ? default : editor.Apply(default, AsChanges(untracked));
        return new StashCommit(
            default, headTree, indexTree, editor.Apply(indexTree, AsChanges(differing)), untrackedTree);
    }

    /// <summary>The edits that take the saved work out of the index and the files.</summary>
    public PathEdit[] Removal(bool keepsIndex)
    {
        Dictionary<GitPath, PathEdit> edits = [];
        foreach (var change in keepsIndex ? [] : selectedStaged.Values.AsEnumerable())
        {
            edits[change.Path] = new PathEdit(change.Path, change.Old);
        }

        foreach (var file in changed.Concat(unstaged.Where(file => file.Item.Exists)))
        {
            edits[file.Path] = Removing(file);
        }

        // Untracked files are sorted already, and may be a great many.
        var others = Array.ConvertAll(Array.FindAll(untracked ?? [], file => file.Item.Exists), Removing);
        return edits.Count == 0 ? others : EditSequence.Join([.. edits.Values.OrderBy(edit => edit.Path)], others);

        PathEdit Removing(LocalFile file)
        {
            var entry = index.Entries.At(file.Path);
            var target = keepsIndex && !entry.Has(EntryMarks.IntentToAdd) ? entry.Item() : InHead(file.Path);
            var scope = target.Exists || entry.Item().Exists ? EditScope.Both : EditScope.WorkTreeOnly;
            return new PathEdit(file.Path, target, scope) { Saved = new SavedFile(file.Item, file.Status.Stat) };
        }
    }

    /// <summary>Takes only what is staged out of the files, and out of the index unless that is kept.</summary>
    public PathEdit[] StagedRemoval(ObjectId indexTree, bool keepsIndex)
    {
        var edited = changed.Concat(unstaged).Where(file => selectedStaged.ContainsKey(file.Path))
            .ToDictionary(file => file.Path);
        var files = new TreeEditor(workspace.Reader, writer).Apply(indexTree, AsChanges(edited.Values));
        var merged = new ObjectMerge(workspace).Trees(new(indexTree, ""), new(files, ""), new(headTree, ""));
        Refusal.ThrowIfAny(
            RefusalKind.LocalChanges,
            "Cannot remove worktree changes. In these files what is staged has been edited again",
            merged.ConflictedPaths,
            "Stage those edits too, or stash everything.");

        var onDisk = workspace.CompareTrees(files, merged.Tree).Select(change =>
            new PathEdit(change.Path, change.New, EditScope.WorkTreeOnly)
            {
                Saved = edited.TryGetValue(change.Path, out var file) ? new(file.Item, file.Status.Stat) : null
            });
        var inIndex = staged.Where(change => !keepsIndex && selectedStaged.ContainsKey(change.Path))
            .Select(change => new PathEdit(change.Path, change.Old, EditScope.IndexOnly));
        return EditSequence.Join([.. onDisk], [.. inIndex]);
    }

    /// <summary>The index as it is once all of the work is taken away.</summary>
    public GitIndex CleanIndex()
    {
        var kept = index.Entries.Where(
            entry => !entry.Has(EntryMarks.IntentToAdd) && !selectedStaged.ContainsKey(entry.Path));
        var restored = staged.SelectMany(change => EditSequence.Staging(change.Path, change.Old));
        bool isClean = staged.Length == 0
            && !Array.Exists(changed, file => index.Entries.At(file.Path).Has(EntryMarks.IntentToAdd));
        return isClean ? index : new GitIndex
        {
            Entries = [.. kept.Concat(restored).OrderBy(entry => entry.Path)],
            Version = index.Version,
            Written = index.Written,
        };
    }

    private static bool IsNoSubmodule(TreeItem item) => item.Exists && item.Mode != EntryMode.Submodule;

    private static TreeChange[] AsChanges(IEnumerable<LocalFile> files) => Array.ConvertAll(
        [.. files.OrderBy(file => file.Path)], file => new TreeChange { Path = file.Path, New = file.Item });

    private TreeItem InHead(GitPath path)
    {
        if (selectedStaged.TryGetValue(path, out var change))
        {
            return change.Old;
        }

        var entry = index.Entries.At(path);
        return entry.Has(EntryMarks.IntentToAdd) ? default : entry.Item();
    }
}
