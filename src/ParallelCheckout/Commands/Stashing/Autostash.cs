using ParallelCheckout.Checkout;
using ParallelCheckout.Commands.Merging;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Stashing;

/// <summary>A command's edits with an autostash joined to them, and the steps to add to the command's own.</summary>
/// <param name="Tell">Says what has become of the changes.</param>
internal sealed record StashedRun(Edits Edits, Step[] Steps, Action<Feedback> Tell);

/// <summary>
/// Local changes that step aside for a command. Git stashes them, runs the command and applies them: three checkouts.
/// Here that is done in objects and joined to the command's own edits, so one journal covers it all.
/// </summary>
internal sealed class Autostash(
    Workspace workspace, GitIndex index, StashCommit stash, PathEdit[] removal, string message)
{
    private const string DefaultMessage = "autostash";

    private GitIndex? cleanIndex;

    public ObjectId Commit => stash.Id;

    /// <summary>The index without the local changes, which the command's edits are to start from.</summary>
    public GitIndex CleanIndex => cleanIndex ?? index;

    /// <summary>Null when no tracked file has changed. It writes nothing but objects.</summary>
    public static Autostash? Make(Workspace workspace, GitIndex index, Head head, string message = DefaultMessage)
    {
        if (head.Commit.IsNone)
        {
            return null;
        }

        Operation.RefuseConflicts(index, FailureKind.Fatal);
        var work = new LocalWork(workspace, index, head.Commit, pathspec: null, untrackedPaths: null);
        if (!work.HasTrackedChanges)
        {
            return null;
        }

        var (stash, _) = work.WriteTrees().Write(workspace, head, message);
        return new Autostash(workspace, index, stash, work.Removal(keepsIndex: false), message)
        {
            cleanIndex = work.CleanIndex()
        };
    }

    /// <summary>
    /// Like <see cref="Reapply(Edits, ObjectId, StashLabels?, string?)"/>, for the stash of a command that had stopped.
    /// </summary>
    public static StashedRun Reapply(Workspace workspace, GitIndex index, ObjectId commit, Edits edits, ObjectId tree)
    {
        var stash = StashCommit.Read(workspace.Reader, commit, commit.ToString());
        return new Autostash(workspace, index, stash, [], DefaultMessage).Reapply(edits, tree);
    }

    /// <summary>Moves the stash of a command that is given up to the list of stashes.</summary>
    public static StashedRun Store(Workspace workspace, ObjectId commit) =>
        new(Edits.Nothing, PushStash.For(workspace.Repository, commit, DefaultMessage), TellOfStoring);

    /// <summary>For a command that stops half-way. It is for the caller to record <see cref="Commit"/>.</summary>
    public StashedRun SetAside(Edits edits) => new(Around(edits, []), HoldMeanwhile(), _ => { });

    /// <summary>For a command that ends: the changes come back unstaged, as far as they can.</summary>
    /// <param name="tree">What <paramref name="edits"/> make of the index.</param>
    /// <param name="conflictStyle">In place of merge.conflictStyle.</param>
    public StashedRun Reapply(Edits edits, ObjectId tree, StashLabels? labels = null, string? conflictStyle = null)
    {
        var repository = workspace.Repository;
        var engine = new ObjectMerge(workspace) { ConflictStyle = conflictStyle, AttributeSource = tree };
        var back = new StashEdits(workspace, engine, stash, tree);
        var merged = back.Merge(stash.Files, labels);
        var after = back.For(merged, indexTree: default, index);
        var keep = PushStash.For(repository, Commit, message);
        if (IsAnythingInTheWay(EditSequence.Join(removal, edits.Paths), after))
        {
            return new(Around(edits, []), keep, TellOfStoring);
        }

        var mark = MoveRef.FromCurrent(repository, "AUTO_MERGE", merged.Tree);
        return merged.IsClean
            ? new(Around(edits, after), HoldMeanwhile(), feedback => feedback.Note("Applied autostash."))
            : new(
                Around(edits, after),
                [.. keep, mark, .. Rerere.AfterConflict(repository, autoUpdate: null)],
                feedback => feedback.Warn(
                    "your local changes came back with conflicts:\n"
                    + string.Concat(merged.ConflictedPaths.Select(path => $"\t{path}\n"))
                    + "They are also in a stash. Resolve the conflicts and run 'git stash drop', "
                    + "or put it off with 'git reset --hard' and a later 'git stash pop'."));
    }

    private static void TellOfStoring(Feedback feedback) =>
        feedback.Warn("Your changes are safe in the stash. 'git stash pop' brings them back.");

    private Step[] HoldMeanwhile()
    {
        string name = Hold.OfAutostash(workspace.Repository);
        return [new Hold(name, Commit, message), new Release(name)];
    }

    private Edits Around(Edits edits, PathEdit[] after)
    {
        var joined = EditSequence.Join(EditSequence.Join(removal, edits.Paths), after);
        return edits with
        {
            Paths = EditSequence.SpareUnchanged(joined, index, [.. removal.Select(edit => edit.Path)]),
            IsWholeTree = true,
        };
    }

    /// <summary>Whether the changes would come back over newer work. That stops them, and not the command.</summary>
    private bool IsAnythingInTheWay(PathEdit[] before, PathEdit[] after)
    {
        var settled = before.Where(edit => edit.Scope != EditScope.IndexOnly).Select(edit => edit.Path).ToHashSet();
        var paths = after.Where(edit => edit.Scope != EditScope.IndexOnly && !settled.Contains(edit.Path))
            .Select(edit => edit.Path);
        var names = new TrackedNames(workspace, index);
        return Array.Exists(LocalFiles.Read(workspace, index, paths, writer: null), file => file.Status.Kind switch
        {
            FileKind.Missing => false,
            FileKind.Folder => Known(file.Path) is TrackedAs.Nothing or TrackedAs.File,
            FileKind.Blocked => !file.Path.Folders().Any(folder => Known(folder).HasFlag(TrackedAs.File)),
            _ => index.Find(file.Path) is >= 0 and int at
                ? !index.Entries[at].IsSkipped && file.IsChanged
                : Known(file.Path) == TrackedAs.Nothing,
        });

        TrackedAs Known(GitPath path) => names.Of(workspace.WorkTree, path);
    }
}
