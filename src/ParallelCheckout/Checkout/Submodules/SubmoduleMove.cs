using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.Submodules;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Submodules;

/// <summary>
/// Takes one submodule from the commit that its superproject recorded to another, by a checkout of its own.
/// </summary>
/// <param name="from">None when the submodule is new.</param>
/// <param name="to">None when it goes.</param>
/// <param name="asking">
/// The superproject's step that asked for this, which goes on to the submodule's own submodules.
/// </param>
internal sealed class SubmoduleMove(
    Workspace parent,
    SubmoduleMap map,
    Submodule submodule,
    ObjectId from,
    ObjectId to,
    LocalChanges local,
    UpdateSubmodules asking)
{
    public GitPath Path => submodule.Path;

    public bool Leaves => to.IsNone;

    /// <summary>Refuses what <see cref="Run"/> would refuse, and downloads what it would need.</summary>
    /// <param name="leaving">Gets the paths that the move frees.</param>
    public CheckoutReport Rehearse(HashSet<GitPath> leaving)
    {
        using var present = SubmoduleFolders.TryOpen(parent, Path);
        if (present is not null)
        {
            if (Leaves)
            {
                SubmoduleFolders.AddTracked(present, Path, leaving);
            }

            return Leaves && SubmoduleFolders.DotGitKind(parent, Path) == FileKind.Folder
                ? throw CheckoutException.Refused(
                    "its folder is to go, but holds its whole repository. Run 'git submodule absorbgitdirs' first.")
                    .LeftToGit()
                : Rehearse(present);
        }

        if (Leaves || Stored() is not { } stored)
        {
            return new CheckoutReport();
        }

        // A folder that is there already may hold the user's files. Any other is the superproject's to clear.
        using var scratch = NewFolder.Temporary();
        using var files = parent.WorkTree.Fork();
        string folder = !from.IsNone && files.Stat(Path).Kind == FileKind.Folder
            ? SubmoduleFolders.Folder(parent, Path)
            : scratch.Path;
        using var absent = SubmoduleFolders.Open(parent, Repositories.Rehearsal(stored, folder, scratch.Path));
        return Rehearse(absent);
    }

    /// <param name="recovery">Given when the superproject's operation was interrupted.</param>
    public CheckoutReport Run(Direction? recovery)
    {
        var report = new CheckoutReport();
        using (var workspace = SubmoduleFolders.TryOpen(parent, Path) ?? (Leaves ? null : Populate()))
        {
            if (workspace is null || (recovery is { } direction && !NeedsMoreAfter(workspace, direction, out report)))
            {
                return report;
            }

            using var operation = Operation.Begin(workspace, $"update the submodule {Path}", local);
            report.Include(default, operation.Run(EditsOf(workspace, operation), Steps(workspace)));
            if (Leaves && SubmoduleFolders.DotGitKind(parent, Path) == FileKind.File)
            {
                workspace.Repository.SetConfig("core.worktree", null);
                using var files = parent.WorkTree.Fork();
                files.Remove(SubmoduleFolders.DotGit(Path));
            }
        }

        return report;
    }

    /// <summary>
    /// A pull leaves a submodule that is at its commit already on its branch, with whatever is staged.
    /// </summary>
    private bool Stays(Workspace workspace) =>
        asking.CatchesUp
        && !Leaves
        && workspace.Repository.ReadHead().Commit == to
        && File.Exists(workspace.Repository.Layout.IndexFile);

    private Step[] Steps(Workspace workspace) =>
        Leaves || Stays(workspace)
            ? [asking]
            : [asking, new MoveHead(workspace.Repository.ReadHead(), new Head(null, to), asking.Why)];

    private CheckoutReport Rehearse(Workspace workspace)
    {
        using var operation = Operation.Begin(workspace, $"update the submodule {Path}", local);
        using var reader = workspace.Objects.NewReader();
        var edits = EditsOf(workspace, operation);
        var head = workspace.Repository.ReadHead();
        if (local == LocalChanges.Protect && operation.Index.Entries.Length > 0 && !Stays(workspace))
        {
            var staged = TreeDiff.List(
                workspace.Objects, head.Commit.IsNone ? default : reader.PeelToTree(head.Commit), workspace.Pool);
            if (!staged.Select(file => (file.Path, file.New))
                .SequenceEqual(operation.Index.Entries.Select(entry => (entry.Path, entry.Item()))))
            {
                throw CheckoutException.Refused("it has staged changes. Commit or stash them first.");
            }

            if (head.Branch is null
                && head.Commit != from
                && workspace.Repository.IsStranded(head.Commit, Leaves ? from : to))
            {
                throw CheckoutException.Refused(
                    $"nothing but its HEAD holds commit {head.Commit}. Run 'git branch NAME' in it first.");
            }
        }

        return operation.Rehearse(edits, Steps(workspace));
    }

    /// <summary>Settles the submodule's own unfinished operation, if it has one.</summary>
    private bool NeedsMoreAfter(Workspace workspace, Direction direction, out CheckoutReport report)
    {
        report = !Transaction.HasJournal(workspace.Repository) ? new()
            : direction == Direction.Forward ? Recovery.Resume(workspace)
            : Recovery.Abort(workspace);

        // Going back leaves alone a submodule that the operation never got to.
        return direction == Direction.Forward
            || Leaves
            || !File.Exists(workspace.Repository.Layout.IndexFile)
            || (from != to && workspace.Repository.ReadHead().Commit == from);
    }

    private Edits EditsOf(Workspace workspace, Operation operation)
    {
        if (Stays(workspace))
        {
            return Edits.Nothing;
        }

        using var reader = workspace.Objects.NewReader();
        if (!Leaves && !workspace.Objects.Contains(to))
        {
            workspace.Objects.Recover([to]);
        }

        var tree = Leaves ? default
            : workspace.Objects.Contains(to) ? reader.PeelToTree(to)
            : throw CheckoutException.Refused($"it lacks commit {to}. Run 'git fetch' in it first.");
        var head = workspace.Repository.ReadHead().Commit;
        return local == LocalChanges.Discard
            ? operation.OneWay(tree)
            : operation.TwoWay(
                head.IsNone || operation.Index.Entries.Length == 0 ? default : reader.PeelToTree(head), tree);
    }

    private IRepository? Stored() => Repositories.TryOpenAt(map.GitDirectory(submodule), parent.Invocation);

    private Workspace? Populate()
    {
        if (Stored() is not { } stored)
        {
            parent.Invocation.Feedback.Warn(
                $"the submodule '{Path}' has never been cloned, so it stays empty; "
                + "'pcheckout submodule update --init' fills it.");
            return null;
        }

        return SubmoduleFolders.TryReconnect(parent, submodule, stored) ? SubmoduleFolders.TryOpen(parent, Path) : null;
    }
}
