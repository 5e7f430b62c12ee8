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

/// <summary>
/// Local changes that step aside for a command. Git stashes them, runs the command and applies them: three checkouts.
/// Here that is done in objects and joined to the command's own edits, so one journal covers it all.
/// </summary>
internal sealed class Autostash
{
    private const string DefaultMessage = "autostash";

    private readonly Workspace workspace;
    private readonly GitIndex index;
    private readonly StashCommit stash;
    private readonly PathEdit[] removal;
    private readonly string message;

    private Autostash(Workspace workspace, GitIndex index, StashCommit stash, PathEdit[] removal, string message)
    {
        (this.workspace, this.index, this.stash, this.removal, this.message) =
            (workspace, index, stash, removal, message);
        CleanIndex = index;
    }

    public ObjectId Commit => stash.Id;

    /// <summary>The index without the local changes, which the command's edits are to start from.</summary>
    public GitIndex CleanIndex { get; private init; }

    /// <summary>Null when no tracked file has changed. It writes nothing but objects.</summary>
    public static Autostash? Make(Workspace workspace, GitIndex index, Head head, string message = DefaultMessage)
    {
        if (head.Commit.IsNone)
        {
            return null;
        }

        Operation.RefuseConflicts(index, FailureKind.Fatal);
        using var reader = workspace.Objects.NewReader();
        var work = new LocalWork(
            workspace, index, reader.PeelToTree(head.Commit), pathspec: null, untrackedPaths: null);
        if (!work.HasTrackedChanges)
        {
            return null;
        }

        var (stash, _) = work.WriteTrees().Write(workspace, head, message);
        return new Autostash(workspace, index, stash, work.Removal(keepsIndex: false), message)
        {
            CleanIndex = work.CleanIndex()
        };
    }

    /// <summary>
    /// Like <see cref="Reapply(Edits, ObjectId, StashLabels?, string?)"/>, for the stash of a command that had stopped.
    /// </summary>
    public static StashedRun Reapply(Workspace workspace, GitIndex index, ObjectId commit, Edits edits, ObjectId tree)
    {
        using var reader = workspace.Objects.NewReader();
        var stash = StashCommit.Read(reader, commit, commit.ToString());
        return new Autostash(workspace, index, stash, [], DefaultMessage).Reapply(edits, tree);
    }

    /// <summary>Moves the stash of a command that is given up to the list of stashes.</summary>
    public static StashedRun Store(Workspace workspace, ObjectId commit) =>
        new(Edits.Nothing, PushStash.For(workspace.Repository, commit, DefaultMessage), AutostashOutcome.Stored);

    /// <summary>For a command that stops half-way. It is for the caller to record <see cref="Commit"/>.</summary>
    public StashedRun SetAside(Edits edits) => new(Around(edits, []), HoldMeanwhile(), AutostashOutcome.SetAside);

    /// <summary>For a command that ends: the changes come back unstaged, as far as they can.</summary>
    /// <param name="tree">What <paramref name="edits"/> make of the index.</param>
    /// <param name="conflictStyle">In place of merge.conflictStyle.</param>
    public StashedRun Reapply(Edits edits, ObjectId tree, StashLabels? labels = null, string? conflictStyle = null)
    {
        var repository = workspace.Repository;
        var engine = new ObjectMerge(workspace) { ConflictStyle = conflictStyle, AttributeSource = tree };
        var back = new StashEdits(workspace, engine, stash, tree);
        var merged = back.MergeFiles(labels ?? new StashLabels());
        var after = back.For(merged, indexTree: default, index);
        var keep = PushStash.For(repository, Commit, message);
        if (IsAnythingInTheWay(EditSequence.Join(removal, edits.Paths), after))
        {
            return new(Around(edits, []), keep, AutostashOutcome.Stored);
        }

        var mark = MoveRef.FromCurrent(repository, "AUTO_MERGE", merged.Tree);
        return merged.IsClean
            ? new(Around(edits, after), HoldMeanwhile(), AutostashOutcome.Applied)
            : new(
                Around(edits, after),
                [.. keep, mark, .. Rerere.AfterConflict(repository, autoUpdate: null)],
                AutostashOutcome.Conflicted)
            {
                Conflicts = merged.ConflictedPaths,
            };
    }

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
