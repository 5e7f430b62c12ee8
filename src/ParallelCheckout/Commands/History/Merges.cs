using System.Text;
using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary>
/// The merges of a sequence, by as few programs as can be. Git's read the work tree, for attributes and in drivers,
/// so an answer of null means that the files must first catch up with the sequence.
/// </summary>
internal sealed class Merges(Workspace workspace, NewObjects objects) : IDisposable
{
    private MergeTreeProcess? server;

    /// <summary>The latest tree that is known to have the attributes that are on disk.</summary>
    private ObjectId likeDisk;

    public bool HasDrivers => ObjectMerge.Drivers(workspace.Repository.Config).Any();

    /// <summary>Null unless the merge into the sequence's files is one-sided.</summary>
    public MergeResult? WithoutGit(Sequence sequence, ObjectId ancestor, ObjectId theirs) =>
        Engine(sequence).WithoutGit(objects, ancestor, sequence.Files.Tree, theirs);

    public MergeResult? Trees(Sequence sequence, MergeSide ancestor, MergeSide theirs)
    {
        if (!AreFilesReady(sequence))
        {
            return null;
        }

        var (engine, ours) = (Engine(sequence), new MergeSide(sequence.Files.Tree, RefNames.Head));
        server ??= sequence.Todo.IsEmpty ? null : engine.Serve();
        var merged = engine.Trees(ancestor, ours, theirs, server);
        var changes = workspace.CompareTrees(ours.Id, merged.Tree);
        objects.Stored.AddRange(
        [
            merged.Tree,
            .. changes.Where(change => change.New.Mode.IsFile()).Select(change => change.New.Id)
                .Where(id => workspace.Objects.Locate(id).LoosePath is not null),
        ]);
        return merged;
    }

    public MergeResult? Commits(Sequence sequence, MergeSide theirs) =>
        AreFilesReady(sequence) ? Engine(sequence).Commits(new(sequence.Head.Commit, RefNames.Head), theirs) : null;

    /// <summary>Forgets what was known of the files, as a running git has to.</summary>
    public void Dispose()
    {
        server?.Dispose();
        (server, likeDisk) = (null, default);
    }

    private ObjectMerge Engine(Sequence sequence) => new(workspace)
    {
        StrategyOptions = sequence.Options.StrategyOptions,
        AttributeSource = workspace.Invocation.DryRun && sequence.OnDisk != sequence.Files.Tree
            ? sequence.Files.Tree
            : default,
    };

    /// <summary>Also stores our side, for git to read.</summary>
    private bool AreFilesReady(Sequence sequence)
    {
        var (known, tree) = (likeDisk.IsNone ? sequence.OnDisk : likeDisk, sequence.Files.Tree);
        objects.Store(tree);
        if (workspace.Invocation.DryRun || sequence.OnDisk == tree)
        {
            return true;
        }

        likeDisk = tree;
        return !known.IsNone && !HasDrivers && !Array.Exists(
            workspace.CompareTrees(known, tree),
            change => Ascii.EqualsIgnoreCase(change.Path.Name, ".gitattributes"u8));
    }
}
