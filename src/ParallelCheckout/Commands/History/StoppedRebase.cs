using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary>
/// <c>rebase --continue</c>, <c>--skip</c>, <c>--abort</c> and <c>--quit</c>, whichever program began it.
/// </summary>
internal static class StoppedRebase
{
    private static string Action => Reflog.Action ?? "rebase";

    /// <param name="options">How this run is to talk to the user. The rebase has saved the rest.</param>
    public static HistoryResult Run(Workspace workspace, Sequel sequel, HistoryOptions options)
    {
        var repository = workspace.Repository;
        RebaseState.RequireStopped(repository);
        var state = sequel is Sequel.Continue or Sequel.Skip ? RebaseState.Read(repository, options) : null;
        using var pending = new PendingCheckout(workspace, $"rebase --{sequel.ToString().ToLowerInvariant()}");
        var stash = ReadAutostash(pending);
        if (sequel == Sequel.Quit)
        {
            return Quit(pending, stash);
        }

        pending.AdoptStash(stash);
        if (state is null)
        {
            return Abort(pending);
        }

        var run = new RebaseRun(pending, state, []);
        if (sequel == Sequel.Skip)
        {
            Discard(pending);
        }
        else if (!CommitResolution(pending, state.Rules.Options with { Edit = options.Edit }))
        {
            return pending.Stop(HistoryOutcome.Halted);
        }

        if (RebaseState.ReadStoppedAt(repository) is { IsNone: false } stoppedAt)
        {
            run.RecordCopy(stoppedAt);
        }

        return run.Replay();
    }

    /// <summary>A stash that is lost must not keep the rebase from ending.</summary>
    private static ObjectId ReadAutostash(PendingCheckout pending)
    {
        var repository = pending.Workspace.Repository;
        if (StateFiles.ReadLine(repository, RebaseState.AutostashFile) is not { Length: > 0 } text)
        {
            return default;
        }

        var stash = ObjectId.TryParse(text, out var id) ? StashList.IfPresent(repository, id) : default;
        if (stash.IsNone)
        {
            LostAutostash.Report(pending, StateFiles.PathOf(repository, RebaseState.AutostashFile));
        }

        return stash;
    }

    private static HistoryResult Quit(PendingCheckout pending, ObjectId stash)
    {
        pending.StoreStash(stash);
        pending.Steps.RemoveFolder(RebaseState.Folder);
        var result = pending.Finish(HistoryOutcome.Done);

        // The steps remove a folder with its last file, but a crash can leave one that has none.
        var folder = new DirectoryInfo(StateFiles.PathOf(pending.Workspace.Repository, RebaseState.Folder));
        if (!pending.IsDryRun && folder.Exists && !folder.EnumerateFileSystemInfos().Any())
        {
            folder.Delete();
        }

        return result;
    }

    private static HistoryResult Abort(PendingCheckout pending)
    {
        var repository = pending.Workspace.Repository;
        var original = RebaseState.ReadOriginal(repository);
        string why = $"{Action} (abort): returning to {original.Branch ?? original.Commit.ToString()}";
        Discard(pending);
        if (original.Branch is { } branch && repository.ReadRef(branch) is var moved && moved != original.Commit)
        {
            // Git would move it back, and drop the commits that another program has made there.
            string began = Revisions.Abbreviate(pending.Workspace, original.Commit);
            pending.Tell(feedback => feedback.Warn($"{branch} has moved from {began} meanwhile, and stays there."));
            original = moved.IsNone ? original with { Branch = null } : original with { Commit = moved };
        }

        pending.Switch(original, why);
        return RebaseRun.End(pending, HistoryOutcome.Done);
    }

    private static void Discard(PendingCheckout pending)
    {
        var repository = pending.Workspace.Repository;
        pending.ResetHard();

        // Rerere finds what to forget in MERGE_RR, and then removes that itself.
        var forgetting = Rerere.Clear(repository);
        var ending = MergeState.End(repository);
        ending.RemoveAll(step => forgetting.Length > 0 && step is WriteStateFile { Name: "MERGE_RR" });
        pending.Steps.Add([.. forgetting, .. ending]);
    }

    /// <returns>False when the commit was refused.</returns>
    private static bool CommitResolution(PendingCheckout pending, HistoryOptions options)
    {
        var repository = pending.Workspace.Repository;
        var refusal = new Refusal();
        refusal.Add(
            RefusalKind.UnresolvedConflicts,
            "these files have unresolved conflicts or unstaged changes",
            pending.UnstagedChanges(),
            "Edit all merge conflicts, then mark them as resolved with 'git add'.");
        refusal.ThrowIfAny();
        if (pending.StagedChanges().Length == 0)
        {
            pending.Steps.SetRef("CHERRY_PICK_HEAD", default);
            pending.Steps.Write("MERGE_MSG", null);
            return true;
        }

        if (!StateFiles.Exists(repository, RebaseState.MessageFile))
        {
            throw CheckoutException.Refused(
                "There are staged changes that belong to no commit of the rebase. Commit them first.");
        }

        string message = StateFiles.PathOf(repository, RebaseState.MessageFile);
        string signing = Commits.SigningOption(options.SigningKey(repository.Config));
        var commit = new GitCommit(["--no-verify", signing, "--allow-empty", "--edit", "--file", message])
        {
            Action = $"{Action} (continue)",
            Author = RebaseState.ReadAuthor(repository),
            SkipsEditor = options.Edit != true,
        };
        return commit.Run(pending, options) == 0;
    }
}
