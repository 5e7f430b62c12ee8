using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary><c>cherry-pick</c> and <c>revert</c>.</summary>
internal static class Picks
{
    /// <param name="revisions">Commits, or ranges of them.</param>
    public static HistoryResult Run(Workspace workspace, IReadOnlyList<string> revisions, PickRules rules)
    {
        var repository = workspace.Repository;
        rules.Options.RequireStrategy(repository.Config);
        if (rules is { FastForwards: true }
            and ({ NoCommit: true } or { RecordsOrigin: true } or { Options.SignOff: true } or { Options.Edit: true }))
        {
            throw CheckoutException.Fatal(
                "--ff takes a commit as it is, so it cannot go with -n, -x, --signoff or --edit.");
        }

        // One commit makes no series, so it can be picked while another series has stopped.
        bool isSeries = revisions.Count > 1 || IsRange(revisions[0]);
        RequireCommits(workspace, revisions);
        var commits = List(repository, revisions, rules.Kind);
        if (isSeries && PickSeries.KindOf(repository) is { } running)
        {
            string command = new PickRules(running).Command;
            throw CheckoutException.Fatal(
                $"{command} is already in progress. "
                + $"Use 'pcheckout {command}' with --continue, --skip, --abort or --quit.");
        }

        using var pending = new PendingCheckout(workspace, $"{rules.Command} {string.Join(' ', revisions)}");
        pending.RefuseConflicts();
        if (rules.NoCommit)
        {
            pending.BuildOnIndex();
        }
        else
        {
            pending.RefuseStagedChanges(FailureKind.Fatal);
        }

        return Replay(pending, new PickSeries(rules, pending.Head.Commit, new(commits)), isSeries);
    }

    /// <param name="rules">The command, and how it is to talk to the user. A series has saved the rest.</param>
    public static HistoryResult Run(Workspace workspace, Sequel sequel, PickRules rules)
    {
        var repository = workspace.Repository;
        var series = sequel is Sequel.Continue or Sequel.Skip ? PickSeries.Read(repository, rules) : null;
        series?.Rules.Options.RequireStrategy(repository.Config);
        using var pending = new PendingCheckout(workspace, $"{rules.Command} --{sequel.ToString().ToLowerInvariant()}");
        return sequel switch
        {
            Sequel.Continue => Continue(pending, series, series?.Rules ?? rules),
            Sequel.Skip => Skip(pending, series, rules),
            Sequel.Abort => Abort(pending),
            _ => Quit(pending),
        };
    }

    private static bool IsRange(string revision) =>
        !revision.StartsWith(':')
        && (revision is ['^', ..] or [.., '^', '!' or '@'] || revision.Contains("..") || revision.Contains("^-"));

    /// <summary>rev-list would pass over a tree or a blob without a word.</summary>
    private static void RequireCommits(Workspace workspace, IReadOnlyList<string> revisions)
    {
        var repository = workspace.Repository;
        using var reader = workspace.Objects.NewReader();
        foreach (string name in revisions.Where(revision => !IsRange(revision)))
        {
            reader.PeelToCommit(Revisions.Known(repository.Resolve(Revisions.Expand(repository, name)), name));
        }
    }

    private static List<CommitInfo> List(IRepository repository, IReadOnlyList<string> revisions, PickKind kind)
    {
        // Only a range is walked, and its commits are copied oldest first but reverted newest first.
        bool walks = revisions.Any(revision => IsRange(revision) && !revision.EndsWith('@'));
        var commits = CommitInfo.List(
            repository,
            [
                "--no-walk=unsorted",
                "--end-of-options",
                .. revisions.Select(revision => revision == "-" ? "@{-1}" : revision)
            ]);
        if (walks && kind == PickKind.CherryPick)
        {
            commits.Reverse();
        }

        Picker.RequireIntact(commits);
        return commits.Count > 0
            ? commits
            : throw CheckoutException.Fatal($"'{string.Join(' ', revisions)}' names no commit.");
    }

    private static HistoryResult Replay(PendingCheckout pending, PickSeries series, bool isSeries)
    {
        Action saveState = isSeries ? () => series.Save(pending) : () => { };
        var picker = new Picker(pending, series.Rules, saveState);
        for (; series.Todo.TryPeek(out var commit); series.Todo.Dequeue())
        {
            if (picker.Pick(commit) is (PickOutcome.Conflicted or PickOutcome.Halted) and var stop)
            {
                saveState();
                return pending.Stop(
                    stop == PickOutcome.Conflicted ? HistoryOutcome.Conflicted : HistoryOutcome.Halted);
            }
        }

        if (isSeries)
        {
            pending.Steps.RemoveFolder(PickSeries.Folder);
        }

        return pending.Finish(series.Rules.NoCommit ? HistoryOutcome.Staged : HistoryOutcome.Done);
    }

    private static HistoryResult Continue(PendingCheckout pending, PickSeries? series, PickRules rules)
    {
        if (IsStopped(pending.Workspace.Repository))
        {
            pending.RefuseConflicts();
            bool edits = rules.Options.Edit ?? rules.Options.AtTerminal;
            var commit = new GitCommit(edits ? [] : ["--no-edit", "--cleanup=strip"]);
            if (commit.Run(pending, rules.Options) is not 0 and var exitCode)
            {
                return pending.Stop(HistoryOutcome.Halted) with { HaltedWith = exitCode };
            }
        }
        else if (series is null)
        {
            throw NotInProgress();
        }

        if (series is null)
        {
            return pending.Finish(HistoryOutcome.Done);
        }

        pending.RefuseConflicts();
        pending.RefuseStagedChanges(FailureKind.Fatal);

        // The commit is part of the series, so --abort must undo it even if the next one is refused.
        PickSeries.SaveLastHead(pending);
        pending.Flush();
        return GoOn(pending, series);
    }

    private static HistoryResult Skip(PendingCheckout pending, PickSeries? series, PickRules rules)
    {
        var repository = pending.Workspace.Repository;
        if (repository.ReadRef(rules.StopRef).IsNone)
        {
            if (series is null)
            {
                throw CheckoutException.Fatal($"no {rules.Command} in progress");
            }

            if (PickSeries.LastHeadOf(repository) != pending.Head.Commit)
            {
                throw CheckoutException.Fatal(
                    $"there is nothing to skip. If you have committed, run 'pcheckout {rules.Command} --continue'.");
            }
        }

        Reset(pending, pending.Head.Commit);
        return series is null ? pending.Finish(HistoryOutcome.Done) : GoOn(pending, series);
    }

    private static HistoryResult GoOn(PendingCheckout pending, PickSeries series)
    {
        series.Todo.TryDequeue(out _);
        return Replay(pending, series, isSeries: true);
    }

    private static HistoryResult Abort(PendingCheckout pending)
    {
        var repository = pending.Workspace.Repository;
        if (!StateFiles.Exists(repository, $"{PickSeries.Folder}/head"))
        {
            Reset(pending, Born(IsStopped(repository) ? pending.Head.Commit : throw NotInProgress()));
        }
        else if (PickSeries.LastHeadOf(repository) == pending.Head.Commit)
        {
            Reset(pending, Born(PickSeries.StartOf(repository)));
        }
        else
        {
            pending.Tell(
                feedback => feedback.Warn("HEAD has moved since the series stopped, so it stays where it is."));
        }

        pending.Steps.RemoveFolder(PickSeries.Folder);
        return pending.Finish(HistoryOutcome.Done);
    }

    private static HistoryResult Quit(PendingCheckout pending)
    {
        pending.Steps.Add(MergeState.End(pending.Workspace.Repository));
        pending.Steps.RemoveFolder(PickSeries.Folder);
        return pending.Finish(HistoryOutcome.Done);
    }

    private static ObjectId Born(ObjectId commit) => commit.IsNone
        ? throw CheckoutException.Fatal("The branch had no commit to go back to. --quit forgets the command.")
        : commit;

    private static void Reset(PendingCheckout pending, ObjectId commit)
    {
        pending.ResetMerge(commit, commit.ToString());
        pending.Steps.Add(MergeState.End(pending.Workspace.Repository));
    }

    private static bool IsStopped(IRepository repository) =>
        !repository.ReadRef("CHERRY_PICK_HEAD").IsNone || !repository.ReadRef("REVERT_HEAD").IsNone;

    private static CheckoutException NotInProgress() => CheckoutException.Fatal("no cherry-pick or revert in progress");
}
