using System.Diagnostics;
using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary>
/// Follows a sequence's instructions up to its next stop. It makes objects, and changes no file or ref.
/// </summary>
internal sealed class Advance(Workspace workspace, Commits commits, Merges merges, HistoryOptions options)
{
    private Picker Picker => field ??= new Picker(workspace, commits, merges, options);

    private IRepository Repository => workspace.Repository;

    public (Sequence, Stop) Run(Sequence sequence)
    {
        int begun = TodoList.Count(Repository, sequence.Done);
        int total = begun + TodoList.Count(Repository, sequence.Todo);
        sequence = sequence with { Pause = null };

        // The program at the last stop may have edited the list.
        if (options.IsRebase && TodoEditor.Objection(workspace, sequence) is { } objection)
        {
            return (sequence, objection);
        }

        while (!sequence.Todo.IsEmpty)
        {
            workspace.Invocation.Cancellation.ThrowIfCancellationRequested();
            var line = sequence.Todo.Peek();
            var (next, stop) = Follow(Begin(sequence, line), line);
            if (stop is Stop.BeforeMerge)
            {
                return (sequence, stop);
            }

            if (options is { IsRebase: true, Quiet: false } && line.Verb != Verb.Text)
            {
                workspace.Invocation.Feedback.Rebasing(++begun, total);
            }

            if (stop is not null)
            {
                return (next, stop);
            }

            sequence = next;
        }

        return options.IsRebase
            ? EndRebase(Settle(sequence).Mark(StateFiles.RebaseHead, default))
            : (sequence, new Stop.End(options.NoCommit ? HistoryOutcome.Staged : HistoryOutcome.Done));
    }

    /// <summary>The rest of the latest instruction, once git has made the commit at which it stopped.</summary>
    public (Sequence, Stop?) After(Sequence sequence, Stop.Commit stop) =>
        Picker.Committed(sequence, sequence.Done.Peek(), stop.Rewords);

    private (Sequence, Stop?) Follow(Sequence sequence, Instruction line) => line.Verb switch
    {
        Verb.Pick or Verb.Revert or Verb.Reword or Verb.Edit or Verb.Squash or Verb.Fixup =>
            Picker.Pick(sequence, line),
        Verb.Merge => line.Merge!.Follow(sequence, commits, merges),
        Verb.Exec => (sequence, workspace.Invocation.DryRun ? null : new Stop.Exec(line)),
        Verb.Break => (sequence, new Stop.Wait(HistoryOutcome.Paused, $"Stopped at {Label(sequence.Head)}")),
        Verb.UpdateRef => (Place(sequence, line.Text), null),
        Verb.Drop or Verb.Noop or Verb.Text => (sequence, null),
        _ => throw new UnreachableException(),
    };

    private Sequence Begin(Sequence sequence, Instruction line)
    {
        sequence = sequence with { Todo = sequence.Todo.Pop(), Done = sequence.Done.Push(line), IsPrelude = false };
        return !options.IsRebase
            ? sequence
            : (line.IsFixup || line.DoesNothing ? sequence : Settle(sequence))
                .Write(StateFiles.MergeHead, null).Mark(StateFiles.AutoMerge, default);
    }

    /// <summary>
    /// Records what HEAD is a copy of. That waits until now, as a fixup or a hook may have amended it.
    /// </summary>
    private static Sequence Settle(Sequence sequence) => sequence with
    {
        Rewritten = sequence.RewrittenAsHead.Aggregate(
            sequence.Rewritten, (lines, old) => lines.Push($"{old} {sequence.Head.Commit}")),
        RewrittenAsHead = [],
    };

    private static Sequence Place(Sequence sequence, string name) => sequence with
    {
        RefUpdates = Array.ConvertAll(
            sequence.RefUpdates, update => update.Name == name ? update with { To = sequence.Head.Commit } : update),
    };

    private string Label(Head head) => Picker.Label(commits.Read(head.Commit));

    private (Sequence, Stop) EndRebase(Sequence sequence)
    {
        var (start, tip) = (sequence.Start, sequence.Head.Commit);

        // It has its branch back already if it was killed in the last hook.
        if (start.Branch is { } branch && !(sequence.Head.Branch == branch && Repository.ReadRef(branch) == tip))
        {
            sequence = sequence
                .Take(
                    new MoveRef(branch, start.Commit, tip, $"{options.Action} (finish): {branch} onto {sequence.Onto}"))
                .Switch(new Head(branch, tip), sequence.HeadTree, $"{options.Action} (finish): returning to {branch}");
        }

        if (!sequence.Rewritten.IsEmpty)
        {
            string copies = string.Join('\n', sequence.Rewritten.Reverse()) + "\n";
            sequence = sequence
                .Take(Picker.CopiesNotes(Repository)
                    ? [new RunGit("notes", "copy", "--for-rewrite=rebase") { Input = copies }]
                    : [])
                .Take(new RunHook("post-rewrite", "rebase") { Input = copies });
        }

        // A ref that another program has moved holds work that the rebase has not seen.
        var updates = sequence.RefUpdates.Where(update => !update.To.IsNone)
            .ToLookup(update => Repository.ReadRef(update.Name) == update.From && update.Name != start.Branch);
        string List(string heading, bool areMade) => updates[areMade].Any()
            ? $"\n{heading} the following refs with --update-refs:"
                + string.Concat(updates[areMade].Select(update => $"\n\t{update.Name}"))
            : "";
        sequence = sequence
            .Take(updates[true].Select(
                update => new MoveRef(update.Name, update.From, update.To, "rewritten during rebase")))
            .Tell(feedback =>
            {
                if (options.IsVerbose)
                {
                    Diffstat.Print(workspace, start.Commit, tip);
                }

                if (!options.Quiet)
                {
                    feedback.Note(GitPhrases.Rebased(start.Branch ?? SequenceFiles.Detached) + List("Updated", true));
                }
            });
        return updates[false].Any()
            ? (sequence.Tell(feedback => feedback.Alert(
                $"{List("Failed to update", false)[1..]}\nThey have moved meanwhile, and stay where they are.")),
                new Stop.End(HistoryOutcome.Halted))
            : (sequence, new Stop.End(HistoryOutcome.Done));
    }
}
