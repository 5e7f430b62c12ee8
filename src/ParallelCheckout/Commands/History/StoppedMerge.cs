using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Commands.Stashing;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary><c>merge --continue</c>, <c>--abort</c> and <c>--quit</c>, whichever program began it.</summary>
internal static class StoppedMerge
{
    public static Route<CheckoutReport> Choose(Workspace workspace, Sequel sequel, HistoryOptions options)
    {
        var repository = workspace.Repository;
        return sequel != Sequel.Quit && !MergeState.ReadAutostash(repository).IsNone
            && ObjectMerge.WhyGits(repository) is { } why
            ? why
            : Route.Ours(() => Run(workspace, sequel, options));
    }

    /// <summary>Drops a merge's state. An autostash that is not about to come back goes to the stash list.</summary>
    public static Sequence Forget(Workspace workspace, Sequence sequence)
    {
        sequence = sequence.Autostash.IsNone ? ListAutostash(workspace, sequence) : sequence;
        sequence = StateFiles.RefsOfMerge.Aggregate(sequence, (earlier, name) => earlier.Mark(name, default));
        return StateFiles.OfMerge.Aggregate(sequence, (earlier, name) => earlier.Write(name, null));
    }

    /// <summary>Moves the autostash that an earlier merge has left, if any, to the stash list.</summary>
    public static Sequence ListAutostash(Workspace workspace, Sequence sequence) =>
        Listing(workspace, sequence, MergeState.ReadAutostash(workspace.Repository));

    public static Sequence Listing(Workspace workspace, Sequence sequence, ObjectId stash) =>
        !stash.IsNone && Autostash.Store(workspace, stash) is var stored
            ? sequence.Take(stored.Steps).Tell(stored.Tell)
            : sequence;

    /// <summary>A stopped command's autostash is on no ref's log, so git may have pruned it by the end.</summary>
    public static Sequence WithLostAutostash(Sequence sequence, string keptIn) =>
        sequence.Tell(feedback => feedback.Warn(
            $"'{keptIn}' named no commit, so the autostash is not applied. "
            + "If git has not pruned it, 'git fsck --unreachable' lists it."));

    private static CheckoutReport Run(Workspace workspace, Sequel sequel, HistoryOptions options)
    {
        var repository = workspace.Repository;
        using var sequencer = new Sequencer(workspace, $"merge --{sequel.ToString().ToLowerInvariant()}");
        var sequence = sequencer.Begin(options);
        if (sequel != Sequel.Quit && !StateFiles.Exists(repository, StateFiles.MergeHead))
        {
            throw CheckoutException.Fatal(
                sequel == Sequel.Abort
                    ? GitPhrases.NoMergeToAbort
                    : "There is no merge in progress (MERGE_HEAD missing).");
        }

        var stash = MergeState.ReadAutostash(repository);
        if (stash.IsNone && !repository.ReadRef(StateFiles.Autostash).IsNone)
        {
            sequence = WithLostAutostash(sequence, StateFiles.Autostash).Mark(StateFiles.Autostash, default);
        }

        if (sequel == Sequel.Continue)
        {
            return Continue(sequencer, sequence, stash);
        }

        if (sequel == Sequel.Abort)
        {
            sequence = (sequence with { Autostash = stash }).Resetting(Approach.ResetMerge)
                .Take(Reset.Steps(repository, sequence.Head, sequence.Head.Commit))
                .Write(StateFiles.SquashMessage, null);
        }

        return sequencer.Run(Forget(workspace, sequence), new Stop.End(HistoryOutcome.Done));
    }

    private static CheckoutReport Continue(Sequencer sequencer, Sequence sequence, ObjectId stash)
    {
        CleanState.RefuseConflicts(sequencer.Index, "Committing");
        var (workspace, options) = (sequencer.Workspace, sequence.Options);

        // Git's commit applies the autostash itself, and would drop skipped names in doing so.
        bool hides = !stash.IsNone && SkipList.Read(workspace.Repository.Layout.GitDirectory).Count > 0;
        sequence = hides
            ? sequence.Mark(StateFiles.HiddenAutostash, stash).Mark(StateFiles.Autostash, default)
            : sequence;
        (sequence, var halt) =
            sequencer.Commit(sequence, new GitCommit([], options.Quiet) { SkipsEditor = options.Edit != true });
        sequence = hides ? sequence.Mark(StateFiles.HiddenAutostash, default) with { Autostash = stash } : sequence;
        var report = sequencer.Run(sequence, (Stop?)halt ?? new Stop.End(HistoryOutcome.Done));
        if (!stash.IsNone && !hides)
        {
            report.Conflicts = [.. workspace.ReadIndex().Unmerged.Select(entry => entry.Path.ToText()).Distinct()];
        }

        return report;
    }
}
