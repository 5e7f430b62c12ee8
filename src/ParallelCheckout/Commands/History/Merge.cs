using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary><c>merge</c> of one commit: a sequence of one instruction.</summary>
/// <param name="Request">With the settings filled in.</param>
/// <param name="Start">HEAD's commit, and <paramref name="Bases"/> what it has in common with the target.</param>
internal sealed record Merge(
    Workspace Workspace, MergeRequest Request, MergeTarget Target, ObjectId Start, IReadOnlyList<ObjectId> Bases)
{
    private IRepository Repository => Workspace.Repository;

    private bool IsUpToDate => Bases.Contains(Target.Commit);

    private bool IsTrueMerge =>
        !Start.IsNone && !IsUpToDate && (!Bases.Contains(Start) || Request.FastForward == FastForward.Never);

    public static Route<CheckoutReport> Choose(Workspace workspace, MergeRequest request)
    {
        request = request.WithSettings(workspace.Repository);
        CleanState.RefuseOpenMerge(workspace, "Merging");
        var repository = workspace.Repository;
        var targets = request.Revisions.DefaultIfEmpty().Select(name => MergeTarget.Find(workspace, name))
            .DistinctBy(target => target.Commit).ToList();

        // As in git, one that HEAD or another of them holds is dropped.
        var tips = targets.Select(target => target.Commit).Append(repository.ReadHead().Commit);
        var needed = targets.Count == 1 ? targets : targets.FindAll(target => target.Commit != tips.Last()
            && !tips.Any(tip => !tip.IsNone && tip != target.Commit && repository.IsAncestor(target.Commit, tip)));
        var only = needed.FirstOrDefault(targets[0]);
        return needed.Count > 1 ? Octopus() : Choose(workspace, request, only, $"merge {only.Name}");
    }

    /// <param name="request">With the settings filled in.</param>
    /// <param name="action">What the reflogs call the command.</param>
    public static Route<CheckoutReport> Choose(
        Workspace workspace, MergeRequest request, MergeTarget target, string action)
    {
        var repository = workspace.Repository;
        if (request is { Squash: true } and ({ FastForward: FastForward.Never } or { Commit: true }))
        {
            return CheckoutException.Fatal("--squash makes no commit, so it cannot go with --no-ff or --commit.");
        }

        request = request with { Options = request.Options with { Edit = Edits(request), Action = action } };
        if (request.FastForward == FastForward.Allowed && target.IsPassingTag(repository))
        {
            request = request with { FastForward = FastForward.Never };
        }

        var start = repository.ReadHead().Commit;
        var bases = start.IsNone ? [] : start == target.Commit ? [start] : repository.MergeBases(start, target.Commit);
        var merge = new Merge(workspace, request, target, start, bases);
        return merge.WhyNot() ?? Route.Ours(() => merge.Run(action));
    }

    public static CheckoutException Octopus() => Route.Gits("An octopus merge, of several branches at once,");

    public (Sequence, Stop) Follow(Sequence sequence, Commits commits, Merges merges)
    {
        var tree = commits.TreeOf(Target.Commit);
        if (Start.IsNone)
        {
            return (sequence.MoveTo(Target.Commit, tree, "initial pull"), new Stop.End(HistoryOutcome.FastForwarded));
        }

        sequence = sequence.Mark(StateFiles.OriginalHead, Start);
        if (IsUpToDate)
        {
            sequence =
                sequence.Print(GitPhrases.AlreadyUpToDate + (Request.Squash == true ? " (nothing to squash)" : ""));
            return (StoppedMerge.Forget(Workspace, sequence), new Stop.End(HistoryOutcome.UpToDate));
        }

        if (!IsTrueMerge)
        {
            return MoveForward(sequence, tree);
        }

        var merged = (Bases is [var only] ? merges.WithoutGit(sequence, commits.TreeOf(only), tree) : null)
            ?? merges.Commits(sequence, new MergeSide(Target.Commit, Target.Name));
        if (merged is null)
        {
            return (sequence, new Stop.BeforeMerge());
        }

        var committer = new MergeCommitter(Workspace, commits, this);
        sequence = merged.IsClean ? sequence.Stage(merged).Tell(merged.Tell) : sequence.Stage(merged);
        return merged.IsClean && Request is not ({ Squash: true } or { Commit: false })
            ? committer.Commit(sequence)
            : Wait(sequence, committer);
    }

    /// <param name="end">The commit whose files the merge has led to.</param>
    public (Sequence, Stop) Conclude(Sequence sequence, ObjectId end, HistoryOutcome outcome)
    {
        if (!Request.Options.Quiet && Request.Options.ShowsStat != false)
        {
            sequence = sequence.Tell(_ => Diffstat.Print(Workspace, Start, end));
        }

        return (StoppedMerge.Forget(Workspace, sequence).Take(PostMerge(sequence)), new Stop.End(outcome));
    }

    private static bool Edits(MergeRequest request)
    {
        const string Variable = "GIT_MERGE_AUTOEDIT";
        bool byDefault = Environment.GetEnvironmentVariable(Variable) is null
            ? request.Options.AtTerminal
            : GitConfig.IsVariableOn(Variable);
        return request.Options.Edit ?? (request.Message is null && byDefault);
    }

    /// <summary>Null unless the merge is refused, or is git's.</summary>
    private CheckoutException? WhyNot()
    {
        if (Start.IsNone)
        {
            return Request is { Squash: true } or { FastForward: FastForward.Never } && Target.Tag is null
                ? CheckoutException.Fatal($"{GitPhrases.EmptyHead}. This branch can only be fast-forwarded.")
                : null;
        }

        if (!IsTrueMerge)
        {
            return Request.Options.Autostash == true && !IsUpToDate ? ObjectMerge.WhyGits(Repository) : null;
        }

        if (Bases.Count == 0 && !Request.AllowsUnrelatedHistories)
        {
            return CheckoutException.Fatal($"{GitPhrases.UnrelatedHistories}\n--allow-unrelated-histories allows it.");
        }

        if (Request.FastForward == FastForward.Only)
        {
            return CheckoutException.Fatal(
                "Not possible to fast-forward, aborting.\n"
                + $"HEAD has commits that {Revisions.Abbreviate(Workspace, Target.Commit)} lacks, "
                + "so this is no fast-forward. Merge or rebase instead.");
        }

        bool signs = Request is not ({ Squash: true } or { Commit: false })
            && Request.Options.SigningKey(Repository.Config) is not null;
        bool isPlain = Bases.Contains(Start) && Request.Options is { Autostash: not true, StrategyOptions: [] };
        return signs && Target.IsSignedTag
            ? Route.Gits("A signed merge of a signed tag")
            : HistoryOptions.WhyGits(Repository, needsMergeTree: !isPlain);
    }

    private CheckoutReport Run(string action)
    {
        using var sequencer = new Sequencer(Workspace, action);
        var sequence = sequencer.Begin(Request.Options);
        bool isPull = action.StartsWith("pull", StringComparison.Ordinal);
        CleanState.RefuseConflicts(sequencer.Index, isPull ? "Pulling" : "Merging");
        GitInProgress.RefuseMerge(Repository);
        CleanState.RefuseMovedHead(sequence.Head.Commit != Start);
        try
        {
            if (Request.Options.Autostash == true && !IsUpToDate)
            {
                // A squash that has not been committed may still keep its own in that place.
                sequence = sequencer.StashChanges(sequence);
                sequence = sequence.Autostash.IsNone ? sequence : StoppedMerge.ListAutostash(Workspace, sequence);
            }

            if (IsTrueMerge)
            {
                sequencer.RefuseStagedChanges(sequence, GitPhrases.LocalChanges("merge"));
            }

            return sequencer.Run(sequence with { Todo = [new(Verb.Merge) { Merge = this }], IsPrelude = true });
        }
        catch (CheckoutException failure) when (IsTrueMerge)
        {
            throw new CheckoutException(failure.Kind, failure.Message, failure) { IsFailedMerge = true };
        }
    }

    private (Sequence, Stop) MoveForward(Sequence sequence, ObjectId tree)
    {
        string how = GitPhrases.FastForward
            + (Request.Message is null ? "" : " (no commit created; -m option ignored)");
        var (end, why) = (Target.Commit, $"{sequence.Options.Action}: {how}");
        sequence = sequence.Print(
            $"Updating {Revisions.Abbreviate(Workspace, Start)}..{Revisions.Abbreviate(Workspace, end)}\n{how}");
        return Request.Squash == true
            ? Conclude(Squashed(sequence with { Files = MergeResult.Clean(tree) }), end, HistoryOutcome.Staged)
            : Conclude(sequence.MoveTo(end, tree, why), end, HistoryOutcome.FastForwarded);
    }

    private (Sequence, Stop) Wait(Sequence sequence, MergeCommitter committer)
    {
        var merged = sequence.Files;
        string? conflicts = merged.IsClean ? null : committer.Rules.ConflictList(merged.ConflictedPaths);
        sequence = Request.Squash == true
            ? Squashed(sequence).Write(StateFiles.MergeMessage, conflicts).Take(PostMerge(sequence))
            : committer.LeaveState(sequence, conflicts);
        if (merged.IsClean)
        {
            const string Done = "Automatic merge went well; stopped before committing as requested";
            return (sequence, new Stop.Wait(HistoryOutcome.Staged, Done));
        }

        string output = string.Join('\n', [.. merged.Messages, GitPhrases.MergeFailed]);
        return (sequence.Take(Rerere.AfterConflict(Repository, Request.Options.RerereAutoUpdate)),
            new Stop.Wait(new Verdict(HistoryOutcome.Conflicted, output, "")));
    }

    private Sequence Squashed(Sequence sequence) => sequence
        .Write(StateFiles.SquashMessage, MergeMessages.OfSquash(Repository, Start, Target.Commit))
        .Print("Squash commit -- not updating HEAD", always: true);

    private RunHook PostMerge(Sequence sequence) =>
        new("post-merge", Request.Squash == true ? "1" : "0") { ReflogAction = sequence.Options.Action };
}
