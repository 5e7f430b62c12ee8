using ParallelCheckout.Checkout;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary>What the history commands demand of the index and the files before they begin.</summary>
internal static class CleanState
{
    /// <param name="doing">As <see cref="GitPhrases.Unmerged"/> takes it.</param>
    public static void RefuseConflicts(GitIndex index, string doing) =>
        Operation.RefuseConflicts(index, FailureKind.Fatal, GitPhrases.Unmerged(doing));

    /// <summary>Refuses while a merge or a pick waits to be committed: as in git, first for its conflicts.</summary>
    public static void RefuseOpenMerge(Workspace workspace, string doing)
    {
        if (GitInProgress.Command(workspace.Repository) is not null)
        {
            RefuseConflicts(workspace.ReadIndex(), doing);
            GitInProgress.RefuseMerge(workspace.Repository);
        }
    }

    /// <summary>A command chooses its route before it has the lock.</summary>
    public static void RefuseMovedHead(bool hasMoved)
    {
        if (hasMoved)
        {
            throw CheckoutException.Refused(
                "HEAD moved while the command was being prepared. Nothing was changed; run it again.");
        }
    }

    /// <summary>They would become part of the new commit.</summary>
    public static void RefuseStagedChanges(this Sequencer sequencer, Sequence sequence, string problem) => Refuse(
        sequence.Options.Command == GitInProgress.Merge ? FailureKind.Refused : FailureKind.Fatal,
        problem,
        [
            .. sequencer.StagedChanges(sequence).Select(change => change.Path),
            .. sequencer.Index.Entries.Where(entry => entry.Has(EntryMarks.IntentToAdd)).Select(entry => entry.Path),
        ],
        "These changes are staged. Commit them, or stash them.");

    /// <summary>As in git, submodules do not count.</summary>
    public static void RefuseLocalChanges(this Sequencer sequencer, Sequence sequence, string command, FailureKind kind)
    {
        const string Cure = "Commit or stash them, or use --autostash.";
        Refuse(kind, $"{GitPhrases.Unstaged(command)} They are in", sequencer.UnstagedChanges(), Cure);
        Refuse(
            kind, $"cannot {command}: Your index contains uncommitted changes", sequencer.StagedFiles(sequence), Cure);
    }

    public static TreeChange[] StagedChanges(this Sequencer sequencer, Sequence sequence) =>
        TrackedChanges.Staged(sequencer.Workspace, sequencer.Index, sequence.HeadTree);

    /// <summary>Without submodules that have only moved.</summary>
    public static GitPath[] StagedFiles(this Sequencer sequencer, Sequence sequence) =>
    [
        .. sequencer.StagedChanges(sequence)
            .Where(change => change.Old.Mode != EntryMode.Submodule || change.New.Mode != EntryMode.Submodule)
            .Select(change => change.Path),
    ];

    /// <summary>With the paths that have conflicts, and without submodules.</summary>
    public static GitPath[] UnstagedChanges(this Sequencer sequencer)
    {
        var index = sequencer.Index;
        var changed = TrackedChanges.Find(sequencer.Workspace, index).Select(file => file.Path)
            .Where(path => index.Entries[index.Find(path)].Mode != EntryMode.Submodule);
        return [.. changed.Union(index.Unmerged.Select(entry => entry.Path))];
    }

    private static void Refuse(FailureKind kind, string problem, GitPath[] paths, string cure) =>
        Refusal.ThrowIfAny(RefusalKind.LocalChanges, problem, paths, cure, kind);
}
