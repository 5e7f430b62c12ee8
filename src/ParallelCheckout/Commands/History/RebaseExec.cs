using ParallelCheckout.Repository;

namespace ParallelCheckout.Commands.History;

/// <summary>
/// The command of an <c>exec</c> line. It may commit, or edit the list, but must leave the files clean.
/// </summary>
internal static class RebaseExec
{
    public static (Sequence, Stop?) Run(Sequencer sequencer, Sequence sequence, Instruction line)
    {
        var (workspace, options) = (sequencer.Workspace, sequence.Options);
        var repository = workspace.Repository;
        if (!options.Quiet)
        {
            workspace.Invocation.Feedback.Note($"Executing: {line.Text}");
        }

        int exitCode = UserPrograms.Run(workspace, options, repository.Shell(line.Text));
        sequence = SequenceFiles.WithListOnDisk(sequencer, sequencer.Reload(sequence));
        GitPath[] changed = sequencer.UnstagedChanges() is [_, ..] unstaged
            ? unstaged
            : sequencer.StagedFiles(sequence);
        if (exitCode == 0 && changed.Length == 0)
        {
            return (sequence, null);
        }

        string problem = $"warning: execution {(exitCode == 0 ? "succeeded" : "failed")}: {line.Text}\n"
            + (changed.Length == 0 ? "" : $"Commit or stash its changes to:\n\t{string.Join("\n\t", changed)}\n");
        return options.ReschedulesExec == true
            ? (sequence with { Todo = sequence.Todo.Push(line) },
                new Stop.Wait(HistoryOutcome.Halted, $"{problem}'pcheckout rebase --continue' runs it again."))
            : (sequence, new Stop.Wait(HistoryOutcome.Halted, $"{problem}'pcheckout rebase --continue' goes on."));
    }
}
