using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary><c>merge --continue</c>, <c>--abort</c> and <c>--quit</c>, whichever program began it.</summary>
internal static class StoppedMerge
{
    public static HistoryResult Run(Workspace workspace, Sequel sequel, HistoryOptions options)
    {
        ArgumentOutOfRangeException.ThrowIfEqual((int)sequel, (int)Sequel.Skip, nameof(sequel));
        var repository = workspace.Repository;
        using var pending = new PendingCheckout(workspace, $"merge --{sequel.ToString().ToLowerInvariant()}");
        if (sequel != Sequel.Quit && !StateFiles.Exists(repository, "MERGE_HEAD"))
        {
            throw CheckoutException.Fatal("There is no merge in progress (MERGE_HEAD missing).");
        }

        if (!repository.ReadRef(Merge.AutostashRef).IsNone && MergeState.ReadAutostash(repository).IsNone)
        {
            LostAutostash.Report(pending, Merge.AutostashRef);
        }

        if (sequel == Sequel.Continue)
        {
            return Continue(pending, options);
        }

        if (sequel == Sequel.Abort)
        {
            pending.AdoptStash(MergeState.ReadAutostash(repository));
            pending.ResetMerge(pending.Head.Commit, RefNames.Head);
            pending.Steps.Write("SQUASH_MSG", null);
        }

        Forget(pending);
        return pending.Finish(HistoryOutcome.Done);
    }

    /// <summary>
    /// Drops a merge's state. An autostash that nothing is about to bring back goes to the stash list.
    /// </summary>
    public static void Forget(PendingCheckout pending)
    {
        pending.StoreStash(MergeState.ReadAutostash(pending.Workspace.Repository));
        pending.Steps.SetRef(Merge.AutostashRef, default);
        pending.Steps.SetRef("AUTO_MERGE", default);
        foreach (string name in new[] { "MERGE_HEAD", "MERGE_MODE", "MERGE_MSG", "MERGE_RR" })
        {
            pending.Steps.Write(name, null);
        }
    }

    private static HistoryResult Continue(PendingCheckout pending, HistoryOptions options)
    {
        pending.RefuseConflicts();
        var repository = pending.Workspace.Repository;
        var stash = MergeState.ReadAutostash(repository);
        List<Step> afterwards = [];
        if (!stash.IsNone)
        {
            // Git would apply the autostash itself, and drop skipped names in doing so. So it waits in the list.
            afterwards.Add(new DropStash(stash, DropStash.Copies(repository, stash)));
            afterwards.Add(MoveRef.FromCurrent(repository, Merge.AutostashRef, stash));
            pending.Steps.Add(PushStash.For(repository, stash, "autostash"));
            pending.Steps.SetRef(Merge.AutostashRef, default);
        }

        int exitCode = new GitCommit([]) { SkipsEditor = options.Edit != true }.Run(pending, options);
        pending.Steps.Add(afterwards);
        if (exitCode != 0)
        {
            return pending.Stop(HistoryOutcome.Halted) with { HaltedWith = exitCode };
        }

        pending.Flush();
        pending.AdoptStash(stash);
        pending.Steps.SetRef(Merge.AutostashRef, default);
        return pending.Finish(HistoryOutcome.Done);
    }
}
