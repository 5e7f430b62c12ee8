using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary><c>merge</c> of one commit.</summary>
internal sealed class Merge
{
    /// <summary>The ref that holds an autostash while a merge is stopped.</summary>
    public const string AutostashRef = "MERGE_AUTOSTASH";

    private readonly Workspace workspace;
    private readonly PendingCheckout pending;
    private readonly MergeTarget target;
    private readonly MergeRequest request;
    private readonly ObjectId start;
    private readonly string action;
    private readonly Step[] further;

    private Merge(PendingCheckout pending, MergeTarget target, MergeRequest request, string action, Step[] further)
    {
        (this.pending, this.target, this.request, this.action, this.further) =
            (pending, target, request, action, further);
        (workspace, start) = (pending.Workspace, pending.Head.Commit);
    }

    private IRepository Repository => workspace.Repository;

    public static HistoryResult Run(Workspace workspace, MergeRequest request)
    {
        request = request.WithSettings(workspace.Repository);
        GitInProgress.RefuseMerge(workspace.Repository);
        using var reader = workspace.Objects.NewReader();
        var target = MergeTarget.Find(workspace.Repository, reader, request.Revision);
        return Run(workspace, request, target, $"merge {target.Name}", []);
    }

    /// <param name="request">With the settings filled in.</param>
    /// <param name="action">What the reflogs call the command.</param>
    /// <param name="further">Steps that follow unless the merge fails.</param>
    public static HistoryResult Run(
        Workspace workspace, MergeRequest request, MergeTarget target, string action, Step[] further)
    {
        if (request is { Squash: true } and ({ FastForward: FastForward.Never } or { Commit: true }))
        {
            throw CheckoutException.Fatal("--squash makes no commit, so it cannot go with --no-ff or --commit.");
        }

        using var pending = new PendingCheckout(workspace, action);
        GitInProgress.RefuseMerge(workspace.Repository);
        pending.RefuseConflicts();
        request = request with { Options = request.Options with { Edit = Edits(request) } };
        if (request.FastForward == FastForward.Allowed && target.IsPassingTag(workspace.Repository))
        {
            request = request with { FastForward = FastForward.Never };
        }

        return new Merge(pending, target, request, Reflog.Action ?? action, further).Run();
    }

    public static CheckoutException Octopus() => GitsOwn.Form("An octopus merge, of several branches at once,");

    private CheckoutException Diverged(ObjectId commit) => CheckoutException.Fatal(
        "Not possible to fast-forward, aborting.\n"
        + $"HEAD has commits that {Revisions.Abbreviate(workspace, commit)} lacks, "
        + "so this is no fast-forward. Merge or rebase instead.");

    private static bool Edits(MergeRequest request)
    {
        const string Variable = "GIT_MERGE_AUTOEDIT";
        bool byDefault = Environment.GetEnvironmentVariable(Variable) is null
            ? request.Options.AtTerminal
            : GitConfig.IsVariableOn(Variable);
        return request.Options.Edit ?? (request.Message is null && byDefault);
    }

    private HistoryResult Run()
    {
        if (start.IsNone)
        {
            return IntoUnborn();
        }

        IReadOnlyList<ObjectId> bases = start == target.Commit ? [start] : Repository.MergeBases(start, target.Commit);
        pending.Steps.SetRef("ORIG_HEAD", start);
        if (bases.Contains(target.Commit))
        {
            pending.Print(request.Squash == true ? "Already up to date. (nothing to squash)" : "Already up to date.");
            StoppedMerge.Forget(pending);
            pending.Steps.Add(further);
            return pending.Finish(HistoryOutcome.UpToDate);
        }

        if (bases.Count == 0 && !request.AllowsUnrelatedHistories)
        {
            throw CheckoutException.Fatal(
                "refusing to merge unrelated histories; --allow-unrelated-histories allows it.");
        }

        if (bases.Contains(start) && request.FastForward != FastForward.Never)
        {
            return MoveForward();
        }

        try
        {
            return request.FastForward == FastForward.Only ? throw Diverged(target.Commit) : Combine();
        }
        catch (CheckoutException refusal) when (refusal.Kind == FailureKind.Refused)
        {
            throw new CheckoutException(refusal.Kind, refusal.Message, refusal) { IsFailedMerge = true };
        }
    }

    private HistoryResult IntoUnborn()
    {
        if (request is { Squash: true } or { FastForward: FastForward.Never } && target.Tag is null)
        {
            throw CheckoutException.Fatal("This branch has no commit yet, so it can only be fast-forwarded.");
        }

        pending.Advance(target.Commit, "initial pull");
        return pending.Finish(HistoryOutcome.FastForwarded);
    }

    private HistoryResult MoveForward()
    {
        string how = request.Message is null ? "Fast-forward" : "Fast-forward (no commit created; -m option ignored)";
        pending.Print(
            $"Updating {Revisions.Abbreviate(workspace, start)}..{Revisions.Abbreviate(workspace, target.Commit)}");
        Stash();
        pending.Print(how);
        if (request.Squash != true)
        {
            pending.Advance(target.Commit, $"{action}: {how}");
            return Conclude(HistoryOutcome.FastForwarded);
        }

        pending.Stage(MergeResult.Clean(pending.TreeOf(target.Commit)));
        WriteSquashMessage();
        return Conclude(HistoryOutcome.Staged);
    }

    private HistoryResult Combine()
    {
        var committer = new MergeCommitter(pending, request, target);
        Stash();
        pending.RefuseStagedChanges(FailureKind.Refused);
        var merged = new ObjectMerge(workspace) { StrategyOptions = request.Options.StrategyOptions }
            .Commits(new MergeSide(start, RefNames.Head), new MergeSide(target.Commit, target.Name));
        pending.Stage(merged);
        pending.Steps.SetRef("AUTO_MERGE", merged.Tree);
        pending.Tell(merged.Tell);
        if (!merged.IsClean || request is { Squash: true } or { Commit: false })
        {
            return Stop(merged, committer);
        }

        if (committer.Commit(merged.Tree) is not { IsNone: false } commit)
        {
            pending.Alert("Not committing merge; use 'pcheckout merge --continue' to complete the merge.");
            return pending.Stop(HistoryOutcome.Halted);
        }

        string how = $"Merge made by the '{request.Options.Strategy}' strategy.";
        pending.Advance(commit, $"{action}: {how}");
        pending.Print(how);
        return Conclude(HistoryOutcome.Done);
    }

    private HistoryResult Stop(MergeResult merged, MergeCommitter committer)
    {
        string? conflicts = merged.IsClean ? null : committer.Rules.ConflictList(merged.ConflictedPaths);
        if (request.Squash == true)
        {
            WriteSquashMessage();
            pending.Steps.Write("MERGE_MSG", conflicts);
            pending.Steps.Add(PostMerge());
        }
        else
        {
            committer.LeaveState(conflicts);
        }

        if (merged.IsClean)
        {
            pending.Steps.Add(further);
            pending.Alert("Automatic merge went well; stopped before committing as requested");
            return pending.Stop(HistoryOutcome.Staged);
        }

        pending.Steps.Add(Rerere.AfterConflict(Repository, request.Options.RerereAutoUpdate));
        pending.Print("Automatic merge failed; fix conflicts and then commit the result.", always: true);
        return pending.Stop(HistoryOutcome.Conflicted);
    }

    private HistoryResult Conclude(HistoryOutcome outcome)
    {
        var end = outcome == HistoryOutcome.Staged ? target.Commit : pending.Head.Commit;
        if (!request.Options.Quiet && request.ShowsStat != false)
        {
            pending.Tell(_ => Diffstat.Print(workspace, start, end, request.ShowsStat == true ? null : pending.Report));
        }

        StoppedMerge.Forget(pending);
        pending.Steps.Add([PostMerge(), .. further]);
        return pending.Finish(outcome);
    }

    private void Stash()
    {
        if (request.Autostash == true && pending.StashChanges() is { IsNone: false } stash)
        {
            // A squash that has not been committed may still keep its own there.
            pending.StoreStash(MergeState.ReadAutostash(Repository));
            pending.Steps.SetRef(AutostashRef, stash);
        }
    }

    private void WriteSquashMessage()
    {
        pending.Steps.Write("SQUASH_MSG", MergeMessages.OfSquash(Repository, start, target.Commit));
        pending.Print("Squash commit -- not updating HEAD", always: true);
    }

    private RunHook PostMerge() => new("post-merge", request.Squash == true ? "1" : "0") { ReflogAction = action };
}
