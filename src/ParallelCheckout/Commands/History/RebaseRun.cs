using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Commands.History;

/// <summary>Works through a rebase's list of commits, up to its end or its next stop.</summary>
/// <param name="further">Steps that follow if the rebase comes to its end.</param>
internal sealed class RebaseRun(PendingCheckout pending, RebaseState state, Step[] further)
{
    private readonly Picker picker = new(pending, state.Rules, () => state.Save(pending));
    private readonly string action = Reflog.Action ?? state.Rules.ReflogAction ?? "rebase";

    private IRepository Repository => pending.Workspace.Repository;

    /// <summary>Forgets the rebase, and brings back its autostash.</summary>
    public static HistoryResult End(PendingCheckout pending, HistoryOutcome outcome)
    {
        pending.Steps.SetRef("REBASE_HEAD", default);
        pending.Steps.SetRef("AUTO_MERGE", default);
        pending.Steps.RemoveFolder(RebaseState.Folder);
        return pending.Finish(outcome);
    }

    public HistoryResult Start(string ontoName)
    {
        // The first commits may stand on the new base already.
        var (before, start) = (pending.Head.Commit, state.Onto);
        while (state.Rules.FastForwards
            && state.Todo.TryPeek(out var next)
            && next.Parents is [var parent]
            && parent == start)
        {
            state.Done.Add(RebaseState.Instruction(pending, state.Todo.Dequeue()));
            start = next.Id;
        }

        pending.Steps.SetRef("ORIG_HEAD", state.Original.Commit);
        pending.Switch(new Head(null, start), $"{action} (start): checkout {ontoName}");
        if (pending.HasHook("post-checkout"))
        {
            state.Save(pending);
            pending.FlushFor(PostCheckout.OfBranch(Repository, before, start));
        }

        return Replay();
    }

    public HistoryResult Replay()
    {
        RebaseState.ForgetStop(pending);
        while (state.Todo.TryDequeue(out var commit))
        {
            state.Done.Add(RebaseState.Instruction(pending, commit));
            pending.Steps.Write("MERGE_HEAD", null);
            pending.Steps.SetRef("REBASE_HEAD", default);
            pending.Workspace.Invocation.Feedback.Progress(
                new("Rebasing", state.Done.Count, state.Done.Count + state.Todo.Count, 0));
            var outcome = picker.Pick(commit);
            if (outcome is PickOutcome.Conflicted or PickOutcome.Halted)
            {
                state.Save(pending);
                RebaseState.SaveStop(pending, commit, picker.Message);
                return pending.Stop(
                    outcome == PickOutcome.Conflicted ? HistoryOutcome.Conflicted : HistoryOutcome.Halted);
            }

            if (outcome == PickOutcome.Applied)
            {
                RecordCopy(commit.Id);
            }
        }

        return Finish();
    }

    /// <summary>Notes that HEAD now stands for this commit.</summary>
    public void RecordCopy(ObjectId original) =>
        state.Rewritten.Append(original).Append(' ').Append(pending.Head.Commit).Append('\n');

    private HistoryResult Finish()
    {
        var tip = pending.Head.Commit;
        if (state.Original.Branch is { } branch)
        {
            pending.Steps.Add(
                new MoveRef(branch, state.Original.Commit, tip, $"{action} (finish): {branch} onto {state.Onto}"));
            pending.Switch(new Head(branch, tip), $"{action} (finish): returning to {branch}");
        }

        if (state.Rewritten.ToString() is { Length: > 0 } copies)
        {
            // Git copies notes only from the refs that are named for it.
            if ((Environment.GetEnvironmentVariable("GIT_NOTES_REWRITE_REF")
                ?? Repository.Config.Get("notes.rewriteRef")) is not null)
            {
                pending.Steps.Add(new RunGit(["notes", "copy", "--for-rewrite=rebase"]) { Input = copies });
            }

            pending.Steps.Add(new RunHook("post-rewrite", "rebase") { Input = copies });
        }

        pending.Steps.Add(further);
        var result = End(pending, HistoryOutcome.Done);
        if (!state.Rules.Options.Quiet)
        {
            pending.Workspace.Invocation.Feedback.Note($"Successfully rebased and updated {state.HeadName}.");
        }

        return result;
    }
}
