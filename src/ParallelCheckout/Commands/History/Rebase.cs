using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Hooks;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.Threading;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary>The start of <c>rebase</c>.</summary>
internal sealed class Rebase
{
    private readonly Workspace workspace;
    private readonly IRepository repository;
    private readonly RebaseRequest request;
    private readonly RebaseRange range;
    private readonly HistoryOptions options;
    private readonly Task<List<(CommitInfo Commit, bool HasEquivalent, string Remark)>> listing;

    private Rebase(Workspace workspace, RebaseRequest request)
    {
        (this.workspace, repository, this.request) = (workspace, workspace.Repository, request);
        range = new RebaseRange(repository, workspace.Reader, request);
        var given = request.Options;
        options = given with
        {
            Command = GitInProgress.Rebase,
            Edit = false,
            FastForwards = !request.Forces && !given.SignOff,
            AllowsEmpty = true,
            Redundant = given.Redundant ?? (request.IsInteractive ? Redundant.Stop
                : request.Commands.Count > 0 ? Redundant.Keep
                : Redundant.Drop),
            ReschedulesExec = given.ReschedulesExec ?? repository.Config.GetBool("rebase.rescheduleFailedExec"),
        };

        // Git compares the patches while the files are looked at.
        listing = Background.Run(() =>
        {
            using var commits = new Commits(workspace);
            return range.List().ConvertAll(listed => (commits.Read(listed.Id), listed.HasEquivalent, listed.Remark));
        });
    }

    private List<(CommitInfo Commit, bool HasEquivalent, string Remark)> Listed => listing.GetAwaiter().GetResult();

    private bool StaysAsItIs =>
        options.FastForwards && !request.HasScript && range.IsUpToDate(Listed.Select(listed => listed.Commit));

    private bool Stashes => options.Autostash ?? repository.Config.GetBool("rebase.autoStash") ?? false;

    public static Route<CheckoutReport> Choose(Workspace workspace, RebaseRequest request)
    {
        var repository = workspace.Repository;
        if (request.WhyGits(repository.Config) is { } setting)
        {
            return setting;
        }

        GitInProgress.RefuseRebase(repository);
        if (request.Commands.Any(command => command.Contains('\n') || command.Trim() == ""))
        {
            return CheckoutException.Refused("The command of --exec must be one line, and not empty.");
        }

        if (request.IsInteractive && workspace.Invocation.DryRun)
        {
            return CheckoutException.Fatal("A dry run opens no editor. Run this without --dry-run or --interactive.");
        }

        var rebase = new Rebase(workspace, request);
        return HistoryOptions.WhyGits(repository) is { } why
            && ((rebase.Listed.Count > 0 && !rebase.StaysAsItIs) || rebase.Stashes || request.IsInteractive)
                ? why
                : Route.Ours(rebase.Run);
    }

    private CheckoutReport Run()
    {
        try
        {
            // The hook comes before the lock, as it may run git.
            RequireLeave();
            using var sequencer = new Sequencer(workspace, $"rebase onto {range.OntoName}");
            return Run(sequencer, sequencer.Begin(options) with { Start = range.Original, Onto = range.Onto });
        }
        finally
        {
            // It reads objects, which go with the workspace.
            Task.WaitAny(listing);
        }
    }

    private void RequireLeave()
    {
        if (request.Branch is not null
            && range.Original.Branch is { } branch
            && repository.OtherWorktreeHolding(branch) is { } folder)
        {
            throw CheckoutException.Fatal($"{GitPhrases.BranchInUse(request.Branch, folder)}. Rebase it there.");
        }

        var hook = new RunHook(
            "pre-rebase", request.Branch is null ? [range.UpstreamName] : [range.UpstreamName, request.Branch]);
        if (!options.SkipsVerification && HasHook(hook.Name) && !StaysAsItIs
            && HookRunner.Run(repository, hook, workspace.Invocation.Feedback) != 0)
        {
            throw CheckoutException.Refused("The pre-rebase hook refused to rebase.");
        }
    }

    private bool HasHook(string name) => !workspace.Invocation.DryRun && HookRunner.Exist(repository, name);

    private CheckoutReport Run(Sequencer sequencer, Sequence sequence)
    {
        GitInProgress.RefuseRebase(repository);
        CleanState.RefuseMovedHead(request.Branch is null && sequence.Head != range.Original);
        if (Stashes)
        {
            CleanState.RefuseConflicts(sequencer.Index, "Rebasing");
            sequence = sequencer.StashChanges(sequence);
        }
        else
        {
            sequencer.RefuseLocalChanges(sequence, "rebase", FailureKind.Refused);
        }

        if (StaysAsItIs)
        {
            return sequencer.Run(Stay(sequence, sequencer.Commits), new Stop.End(HistoryOutcome.UpToDate));
        }

        if (options.ShowsStat ?? (options.IsVerbose || repository.Config.GetBool("rebase.stat") == true))
        {
            var fork = repository.MergeBases(range.Onto, range.Original.Commit) is [var only]
                ? only
                : repository.Format.EmptyTree;
            sequence = sequence.Tell(_ => Diffstat.Print(workspace, fork, range.Onto));
        }

        sequence = TodoEditor.WithRefUpdates(repository, WithScript(sequence, sequencer.Commits));
        if (request.IsInteractive)
        {
            var before = sequence.Head;
            string title = $"Rebase {range.BranchName} onto {Revisions.Abbreviate(workspace, range.Onto)}";
            (sequence, bool isEdited) = TodoEditor.Edit(sequencer, sequence with { IsPrelude = true }, title);
            string? problem = !isEdited ? "There was a problem with the editor"
                : sequence.Head != before ? "HEAD moved while the list was being edited"
                : sequence.Todo.IsEmpty ? "nothing to do"
                : null;
            if (problem is not null)
            {
                return sequencer.Run(
                    sequence.Tell(feedback => feedback.Alert($"error: {problem}, so nothing is rebased.")),
                    new Stop.End(HistoryOutcome.Halted));
            }
        }

        return Start(sequencer, sequence);
    }

    /// <summary>Detaches HEAD at the new base, and goes on from there unless the list is wrong.</summary>
    private CheckoutReport Start(Sequencer sequencer, Sequence sequence)
    {
        Stop? objection = TodoEditor.Objection(workspace, sequence);
        var (left, start) = (sequence.Head.Commit, range.Onto);
        sequence = TodoEditor.WithoutComments(sequence) with { IsPrelude = false };

        // The first commits may stand on the new base already.
        while (objection is null && options.FastForwards && sequence.Todo.FirstOrDefault() is { } line
            && (line.DoesNothing || (line is { Verb: Verb.Pick, Commit.Parents: [var parent] } && parent == start)))
        {
            sequence = sequence with { Todo = sequence.Todo.Pop(), Done = sequence.Done.Push(line) };
            start = line.DoesNothing ? start : line.Commit!.Id;
        }

        string why = $"{options.Action} (start): checkout {range.OntoName}";
        sequence = (sequence is { Done.IsEmpty: false, IsFixupNext: true } ? sequence.Rewrote(start) : sequence)
            .Mark(StateFiles.OriginalHead, range.Original.Commit)
            .Switch(new Head(null, start), sequencer.Commits.TreeOf(start), why);
        return HasHook("post-checkout")
            ? sequencer.Run(sequence.Take(PostCheckout.OfBranch(repository, left, start)), objection ?? new Stop.Hook())
            : sequencer.Run(sequence, objection);
    }

    private Sequence Stay(Sequence sequence, Commits commits)
    {
        if (request.Branch is not null)
        {
            var (before, to) = (sequence.Head, range.Original);
            string why = $"{options.Action}: checkout {request.Branch}";

            // Git sets the branch before it attaches HEAD, and HEAD's log shows both.
            bool isOnIt = before.Branch is not null && before == to;
            sequence = (isOnIt ? sequence.MoveTo(to.Commit, sequence.HeadTree, why) : sequence)
                .Switch(to, commits.TreeOf(to.Commit), why)
                .Take(PostCheckout.OfBranch(repository, before.Commit, to.Commit));
        }

        return sequence.Mark(StateFiles.AutoMerge, default).Print(
            range.BranchName == RefNames.Head ? "HEAD is up to date." : GitPhrases.BranchUpToDate(range.BranchName));
    }

    /// <summary>A rebase flattens merges away, and leaves out what the upstream has in a commit of its own.</summary>
    private Sequence WithScript(Sequence sequence, Commits commits)
    {
        List<Instruction> picks = [];
        foreach (var (commit, hasEquivalent, remark) in Listed.Where(listed => listed.Commit.Parents.Length <= 1))
        {
            bool isEmpty = commits.IsEmpty(commit);
            if (!isEmpty && hasEquivalent)
            {
                sequence = sequence.Tell(feedback => feedback.Note(
                    $"warning: skipped previously applied commit {Revisions.Abbreviate(workspace, commit.Id)}"));
            }
            else if (!isEmpty || request.KeepsEmpty)
            {
                string text = isEmpty ? $"{remark} {MessageRules.CommentOf(repository.Config)} empty" : remark;
                picks.Add(new Instruction(Verb.Pick, commit, text));
            }
        }

        return sequence.WithTodo(RebaseScript.Of(repository, request, range.Original, picks));
    }
}
