using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary>What can be done with a rebase that has stopped, whichever program began it.</summary>
internal static class StoppedRebase
{
    /// <param name="sequel">Null for <c>--edit-todo</c>.</param>
    /// <param name="options">How this run is to talk to the user. The rebase has saved the rest.</param>
    public static Route<CheckoutReport> Choose(Workspace workspace, Sequel? sequel, HistoryOptions options)
    {
        var repository = workspace.Repository;
        bool goesOn = sequel is not (Sequel.Abort or Sequel.Quit);
        if (SequenceFiles.WhyNotOurRebase(repository, goesOn) is { } why)
        {
            return why;
        }

        bool edits = options.Edit == true;
        options = options with { Command = GitInProgress.Rebase };
        if (goesOn)
        {
            options = SequenceFiles.RebaseOptions(repository, options);
            options.RequireStrategy(repository.Config);
        }

        bool reapplies = sequel == Sequel.Abort && SequenceFiles.RebaseAutostash(repository) is not null;
        var whyGits = goesOn ? HistoryOptions.WhyGits(repository) : reapplies ? ObjectMerge.WhyGits(repository) : null;
        return whyGits ?? Route.Ours(() =>
        {
            string flag = sequel?.ToString().ToLowerInvariant() ?? "edit-todo";
            using var sequencer = new Sequencer(workspace, $"rebase --{flag}");
            var sequence = WithAutostash(workspace, sequencer.Begin(options));
            sequence = goesOn ? SequenceFiles.ReadRebase(sequencer, sequence) : sequence;
            return sequel switch
            {
                Sequel.Quit => Quit(sequencer, sequence),
                Sequel.Abort => Abort(sequencer, sequence),
                null => EditList(sequencer, sequence),
                _ => GoOn(sequencer, sequence, skips: sequel == Sequel.Skip, edits),
            };
        });
    }

    /// <summary>A stash that is lost must not keep the rebase from ending.</summary>
    private static Sequence WithAutostash(Workspace workspace, Sequence sequence) =>
        SequenceFiles.RebaseAutostash(workspace.Repository) is not { } text ? sequence
        : ObjectId.TryParse(text, out var id) && !StashList.IfPresent(workspace.Repository, id).IsNone
            ? sequence with { Autostash = id }
        : StoppedMerge.WithLostAutostash(
            sequence, StateFiles.PathOf(workspace.Repository, $"{StateFiles.RebaseFolder}/autostash"));

    private static CheckoutReport EditList(Sequencer sequencer, Sequence sequence)
    {
        if (sequencer.Workspace.Invocation.DryRun)
        {
            throw CheckoutException.Fatal("A dry run opens no editor. Run this without --dry-run.");
        }

        (sequence, bool isEdited) =
            TodoEditor.Edit(sequencer, TodoEditor.WithoutComments(sequence), "The rest of the rebase");
        return sequencer.Run(sequence, isEdited
            ? TodoEditor.Objection(sequencer.Workspace, sequence) ?? new Stop.Wait(HistoryOutcome.Paused)
            : new Stop.Wait(
                HistoryOutcome.Halted, "error: There was a problem with the editor, so the list is as it was."));
    }

    private static CheckoutReport Quit(Sequencer sequencer, Sequence sequence)
    {
        var workspace = sequencer.Workspace;
        sequence = StoppedMerge.Listing(workspace, sequence with { Autostash = default }, sequence.Autostash);
        var report = sequencer.Run(sequence, new Stop.End(HistoryOutcome.Done));

        // The steps remove a folder with its last file, but a crash can leave one that has none.
        var folder = new DirectoryInfo(StateFiles.PathOf(workspace.Repository, StateFiles.RebaseFolder));
        if (!workspace.Invocation.DryRun && folder.Exists && !folder.EnumerateFileSystemInfos().Any())
        {
            folder.Delete();
        }

        return report;
    }

    private static CheckoutReport Abort(Sequencer sequencer, Sequence sequence)
    {
        var repository = sequencer.Workspace.Repository;
        var start = SequenceFiles.RebaseStart(repository);
        string why = $"{sequence.Options.Action} (abort): returning to {start.Branch ?? start.Commit.ToString()}";
        if (start.Branch is { } branch && repository.ReadRef(branch) is var moved && moved != start.Commit)
        {
            // Git would move it back, and drop the commits that another program has made there.
            string began = Revisions.Abbreviate(sequencer.Workspace, start.Commit);
            sequence = sequence.Tell(
                feedback => feedback.Warn($"{branch} has moved from {began} meanwhile, and stays there."));
            start = moved.IsNone ? start with { Branch = null } : start with { Commit = moved };
        }

        sequence = Discard(sequencer, sequence with { Start = start }).Mark(StateFiles.RebaseHead, default)
            .Switch(start, sequencer.Commits.TreeOf(start.Commit), why);
        return sequencer.Run(sequence, new Stop.End(HistoryOutcome.Done));
    }

    private static Sequence Discard(Sequencer sequencer, Sequence sequence)
    {
        // Rerere finds what to forget in MERGE_RR, and then removes that itself.
        var repository = sequencer.Workspace.Repository;
        var forgetting = Rerere.Clear(repository);
        var ending = MergeState.End(repository);
        ending.RemoveAll(step => forgetting.Length > 0 && step is WriteStateFile { Name: StateFiles.RerereRecord });
        return sequence.Resetting(Approach.ResetHard).Take([.. forgetting, .. ending]);
    }

    /// <param name="edits">Whether an editor may open.</param>
    private static CheckoutReport GoOn(Sequencer sequencer, Sequence sequence, bool skips, bool edits)
    {
        var (workspace, pause) = (sequencer.Workspace, sequence.Pause!);
        bool isAtStart = sequence.Head.Branch is not null
            || (sequence.Head == sequence.Start && sequence.Head.Commit != sequence.Onto);
        if (sequence.Done.IsEmpty && isAtStart)
        {
            throw CheckoutException.Refused(
                "The rebase ended while its list was being edited, and had not begun. "
                + "'pcheckout rebase --abort' clears it away.");
        }

        if (TodoEditor.Objection(workspace, sequence) is { } objection)
        {
            return sequencer.Run(sequence, objection);
        }

        string[]? arguments = null;
        sequence = sequence with { MayLackCommits = false };
        if (!skips && HasResolution(sequencer, sequence))
        {
            string file = StateFiles.PathOf(workspace.Repository, SequenceFiles.PausedMessage);
            arguments = [.. pause.Amends.IsNone ? [] : new[] { "--amend" }, "--edit", "--file", file];
        }
        else
        {
            sequence = (skips ? Discard(sequencer, sequence) : sequence)
                .Mark(StateFiles.PickHead, default).Write(StateFiles.MergeMessage, null);
            (sequence, arguments) = WithoutLastFixup(sequencer, sequence);
        }

        if (arguments is not null)
        {
            var (options, action) = (sequence.Options, $"{sequence.Options.Action} (continue)");
            var git = GitCommit.For(
                workspace.Repository, options, action, ["--no-verify", "--allow-empty", .. arguments]);
            (sequence, var halt) = sequencer.Commit(
                sequence, git with { Author = pause.Amends.IsNone ? pause.Author : null, SkipsEditor = !edits });
            if (halt is not null)
            {
                return sequencer.Run(sequence, halt with { HaltedWith = null });
            }

            sequence = sequence with { Fixups = null };
        }

        return sequencer.Run(pause.Commit.IsNone ? sequence : sequence.Rewrote(pause.Commit));
    }

    /// <summary>Whether something is staged, and so to be committed in place of the commit that stopped.</summary>
    private static bool HasResolution(Sequencer sequencer, Sequence sequence)
    {
        var (workspace, pause) = (sequencer.Workspace, sequence.Pause!);
        if (sequencer.UnstagedChanges() is [_, ..] unstaged)
        {
            workspace.Invocation.Feedback.Print(GitPhrases.EditConflicts, always: true);
            Refusal.ThrowIfAny(
                RefusalKind.UnresolvedConflicts,
                "these files have unresolved conflicts or unstaged changes",
                unstaged,
                "Mark each as resolved with 'git add'.");
        }

        bool belongs = pause.Message is not null
            && (pause.Amends.IsNone ? pause.Author is not null : pause.Amends == sequence.Head.Commit);
        return sequencer.StagedChanges(sequence).Length > 0 && (belongs
            ? true
            : throw CheckoutException.Refused(
                "There are staged changes that belong to no commit of the rebase. Commit them first."));
    }

    /// <summary>
    /// Takes a fixup that was left out off its run. If that ends the run, HEAD still has the headings in its message,
    /// and the arguments are those of the commit that mends it.
    /// </summary>
    private static (Sequence, string[]?) WithoutLastFixup(Sequencer sequencer, Sequence sequence)
    {
        if (sequence is not { Fixups: { } fixups, Pause: { Amends.IsNone: false } pause })
        {
            return (sequence, null);
        }

        if (pause.Amends != sequence.Head.Commit || pause.Commit.IsNone)
        {
            // The user has committed it.
            return (sequence.IsFixupNext ? sequence : sequence with { Fixups = null }, null);
        }

        fixups = fixups with { Lines = fixups.Lines[..^1], Combined = sequencer.Commits.Read(pause.Amends).Message };
        sequence = sequence with { Fixups = fixups.Lines is [] ? null : fixups };
        return (sequence, sequence.Fixups is null || sequence.IsFixupNext ? null
            : fixups.NeedsEditor ? ["--amend", "--edit"]
            : ["--amend", "--no-edit", "--cleanup=strip", "--allow-empty-message"]);
    }
}
