using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Hooks;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary>The start of <c>rebase</c>.</summary>
internal static class Rebase
{
    public static HistoryResult Run(Workspace workspace, RebaseRequest request) =>
        Run(workspace, request, "rebase", []);

    /// <param name="action">What the reflogs call the command.</param>
    /// <param name="further">Steps that follow if the rebase comes to its end.</param>
    public static HistoryResult Run(Workspace workspace, RebaseRequest request, string action, Step[] further)
    {
        var repository = workspace.Repository;
        request.RefuseGitsOwn(repository.Config);
        GitInProgress.RefuseRebase(repository);
        using var reader = workspace.Objects.NewReader();
        var range = new RebaseRange(repository, reader, request);
        var rules = new PickRules(PickKind.Rebase)
        {
            Options = request.Options with { Edit = false },
            FastForwards = !request.Forces && request.Options.SignOff != true,
            AllowsEmpty = true,
            Redundant = request.Redundant,
            ReflogAction = Reflog.Action ?? action,
        };
        if (request.Branch is not null
            && range.Original.Branch is { } branch
            && repository.OtherWorktreeHolding(branch) is { } folder)
        {
            throw CheckoutException.Fatal(
                $"'{request.Branch}' is in use by the worktree at '{folder}'. Rebase it there.");
        }

        // Git compares the patches while the files are looked at. The hook comes before the lock, as it may run git.
        var listing = Task.Factory.StartNew(range.List, TaskCreationOptions.LongRunning);
        List<CommitInfo> Commits() => listing.GetAwaiter().GetResult();
        bool StaysAsItIs() => rules.FastForwards && range.IsUpToDate(Commits());
        if (!request.SkipsVerification
            && !workspace.Invocation.DryRun
            && HookRunner.Exist(repository, "pre-rebase")
            && !StaysAsItIs())
        {
            AskHook(workspace, range, request);
        }

        using var pending = new PendingCheckout(workspace, $"rebase onto {range.OntoName}");
        if (request.Branch is null && pending.Head != range.Original)
        {
            throw CheckoutException.Refused(
                "HEAD moved while the rebase was being prepared. Nothing was changed; run it again.");
        }

        ClearTheWay(pending, request.Autostash ?? repository.Config.GetBool("rebase.autoStash") ?? false);
        if (StaysAsItIs())
        {
            return Stay(pending, range, request, rules.ReflogAction, further);
        }

        if (request.ShowsStat ?? repository.Config.GetBool("rebase.stat") ?? false)
        {
            var fork = repository.MergeBases(range.Onto, range.Original.Commit) is [var only]
                ? only
                : repository.Format.EmptyTree;
            pending.Tell(_ => Diffstat.Print(workspace, fork, range.Onto, null));
        }

        var state =
            new RebaseState(range.Original, range.Onto, rules) { Todo = new(Choose(pending, Commits(), request)) };
        return new RebaseRun(pending, state, further).Start(range.OntoName);
    }

    private static void AskHook(Workspace workspace, RebaseRange range, RebaseRequest request)
    {
        string[] arguments = request.Branch is null ? [range.UpstreamName] : [range.UpstreamName, request.Branch];
        if (HookRunner.Run(
            workspace.Repository, new RunHook("pre-rebase", arguments), workspace.Invocation.Feedback) != 0)
        {
            throw CheckoutException.Refused("The pre-rebase hook refused to rebase.");
        }
    }

    private static void ClearTheWay(PendingCheckout pending, bool stashes)
    {
        if (!stashes)
        {
            pending.RefuseLocalChanges("rebase", FailureKind.Refused);
            return;
        }

        pending.RefuseConflicts();
        if (pending.StashChanges() is { IsNone: false } stash)
        {
            pending.Steps.Write(RebaseState.AutostashFile, $"{stash}\n");
        }
    }

    private static HistoryResult Stay(
        PendingCheckout pending, RebaseRange range, RebaseRequest request, string action, Step[] further)
    {
        if (request.Branch is not null)
        {
            var before = pending.Head.Commit;
            string why = $"{action}: checkout {request.Branch}";
            if (pending.Head is { Branch: not null } && pending.Head == range.Original)
            {
                // Git sets the branch before it attaches HEAD, and HEAD's log shows both.
                pending.Advance(before, why);
            }

            pending.Switch(range.Original, why);
            pending.Steps.Add(PostCheckout.OfBranch(pending.Workspace.Repository, before, range.Original.Commit));
        }

        pending.Print(range.BranchName == RefNames.Head
            ? "HEAD is up to date."
            : $"Current branch {range.BranchName} is up to date.");
        pending.Steps.Add(further);
        return RebaseRun.End(pending, HistoryOutcome.UpToDate);
    }

    /// <summary>A rebase flattens merges away, and leaves out what the upstream has in a commit of its own.</summary>
    private static List<CommitInfo> Choose(PendingCheckout pending, List<CommitInfo> commits, RebaseRequest request)
    {
        List<CommitInfo> chosen = [];
        foreach (var commit in commits.Where(commit => commit.Parents.Length <= 1))
        {
            bool isEmpty = pending.IsEmpty(commit);
            if (!isEmpty && commit.HasEquivalent)
            {
                pending.Tell(feedback => feedback.Note($"warning: skipped previously applied commit {commit.ShortId}"));
            }
            else if (!isEmpty || request.KeepsEmpty)
            {
                chosen.Add(commit);
            }
        }

        Picker.RequireIntact(chosen);
        return chosen;
    }
}
