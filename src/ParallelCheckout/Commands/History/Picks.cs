using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary><c>cherry-pick</c> and <c>revert</c>.</summary>
internal static class Picks
{
    /// <param name="revisions">Commits, or ranges of them.</param>
    public static Route<CheckoutReport> Choose(
        Workspace workspace, IReadOnlyList<string> revisions, HistoryOptions options)
    {
        var repository = workspace.Repository;
        options.RequireStrategy(repository.Config);
        if (options is { FastForwards: true }
            and ({ NoCommit: true } or { RecordsOrigin: true } or { SignOff: true } or { Edit: true }))
        {
            return CheckoutException.Fatal(
                "--ff takes a commit as it is, so it cannot go with -n, -x, --signoff or --edit.");
        }

        using var commits = new Commits(workspace);
        var verb = options.Reverts ? Verb.Revert : Verb.Pick;
        var lines = List(workspace, revisions, options)
            .Select(commits.Read).Select(commit => new Instruction(verb, commit, commit.Subject)).ToList();
        bool isSeries = revisions.Count > 1 || IsRange(revisions[0]);
        if (isSeries && GitInProgress.Series(repository) is { } command)
        {
            return CheckoutException.Fatal(
                $"{command} is already in progress. "
                + $"Use 'pcheckout {command}' with --continue, --skip, --abort or --quit.");
        }

        bool isPlain = lines is [var only] && IsOneSided(repository, commits, only.Commit!, options);
        return HistoryOptions.WhyGits(repository, needsMergeTree: !isPlain) ?? Route.Ours(() =>
        {
            using var sequencer = new Sequencer(workspace, $"{options.Command} {string.Join(' ', revisions)}");
            var sequence = Clean(sequencer, sequencer.Begin(options), buildsOnIndex: options.NoCommit);
            return sequencer.Run(sequence.WithTodo(lines) with { IsSeries = isSeries });
        });
    }

    /// <param name="options">The command, and how it is to talk to the user. A series has saved the rest.</param>
    public static Route<CheckoutReport> Choose(Workspace workspace, Sequel sequel, HistoryOptions options)
    {
        var repository = workspace.Repository;
        string? series = sequel is Sequel.Continue or Sequel.Skip ? GitInProgress.Series(repository) : null;
        if (series is not null)
        {
            if (series != options.Command)
            {
                return CheckoutException.Fatal(
                    $"A {series} is in progress, not a {options.Command}. Use 'pcheckout {series}' for it.");
            }

            options = SequenceFiles.SeriesOptions(repository, options);
            options.RequireStrategy(repository.Config);
        }

        return (series is null ? null : HistoryOptions.WhyGits(repository)) ?? Route.Ours(() =>
        {
            using var sequencer =
                new Sequencer(workspace, $"{options.Command} --{sequel.ToString().ToLowerInvariant()}");
            var sequence = sequencer.Begin(options);
            sequence = series is null ? sequence : SequenceFiles.ReadSeries(sequencer, sequence);
            return sequel switch
            {
                Sequel.Continue => Continue(sequencer, sequence),
                Sequel.Skip => sequencer.Run(Skip(sequencer, sequence)),
                Sequel.Abort => sequencer.Run(Abort(sequencer, sequence) with { IsSeries = true }),
                _ => sequencer.Run(sequence.Take(MergeState.End(repository)) with { IsSeries = true }),
            };
        });
    }

    private static bool IsRange(string revision) =>
        !revision.StartsWith(':')
        && (revision is ['^', ..] or [.., '^', '!' or '@'] || revision.Contains("..") || revision.Contains("^-"));

    private static List<ObjectId> List(Workspace workspace, IReadOnlyList<string> revisions, HistoryOptions options)
    {
        // Each is looked at, as rev-list would pass over a tree or a blob without a word.
        var repository = workspace.Repository;
        var commits = revisions.Where(name => !IsRange(name))
            .Select(name => repository.Resolve(Revisions.Expand(repository, name)) is { IsNone: false } id
                ? workspace.Reader.PeelToCommit(id)
                : throw CheckoutException.Fatal(
                    $"{GitPhrases.BadRevision(name)}. No branch, tag or commit has that name."))
            .Distinct().ToList();
        if (revisions.Any(IsRange))
        {
            var names = revisions.Select(name => name == "-" ? "@{-1}" : name);
            var git = repository.Git(["rev-list", "--no-walk=unsorted", "--end-of-options", .. names, "--"]);
            commits = [.. ChildProcess.Run(git).OrThrow("list commits").Lines.Select(line => ObjectId.Parse(line))];

            // Only a range is walked, and its commits are copied oldest first but reverted newest first.
            if (!options.Reverts && revisions.Any(name => IsRange(name) && !name.EndsWith('@')))
            {
                commits.Reverse();
            }
        }

        return commits.Count > 0
            ? commits
            : throw CheckoutException.Fatal($"'{string.Join(' ', revisions)}' names no commit.");
    }

    /// <summary>Whether the pick needs no git, and so need not ask which git there is.</summary>
    private static bool IsOneSided(IRepository repository, Commits commits, CommitInfo commit, HistoryOptions options)
    {
        var before = commits.TreeOf(Picker.ParentOf(commit, options.Mainline));
        var head = commits.TreeOf(repository.ReadHead().Commit);
        var (ancestor, theirs) = options.Reverts ? (commit.Tree, before) : (before, commit.Tree);
        return options is { NoCommit: false, StrategyOptions: [] }
            && !OneSidedMerge.Of(commits.Objects, ancestor, head, theirs, onlyAsks: true).IsNone;
    }

    /// <param name="buildsOnIndex">Whether what is staged is the start of the picks, and refuses nothing.</param>
    private static Sequence Clean(Sequencer sequencer, Sequence sequence, bool buildsOnIndex)
    {
        var options = sequence.Options;
        CleanState.RefuseConflicts(sequencer.Index, options.Reverts ? "Reverting" : "Cherry-picking");
        if (!buildsOnIndex)
        {
            sequencer.RefuseStagedChanges(sequence, $"your local changes would be overwritten by {options.Command}");
            return sequence;
        }

        var staged = sequencer.Workspace.EditTree(sequence.HeadTree, sequencer.StagedChanges(sequence));
        return sequence with { Files = MergeResult.Clean(staged), CheckedOut = staged, OnDisk = staged };
    }

    private static CheckoutReport Continue(Sequencer sequencer, Sequence sequence)
    {
        var options = sequence.Options;
        if (IsStopped(sequencer.Workspace.Repository))
        {
            CleanState.RefuseConflicts(sequencer.Index, "Committing");
            string[] arguments = options.Edit ?? options.AtTerminal ? [] : ["--no-edit", "--cleanup=strip"];
            (sequence, var halt) = sequencer.Commit(sequence, new GitCommit(arguments, options.Quiet));
            if (halt is not null)
            {
                return sequencer.Run(sequence, halt);
            }
        }
        else if (!sequence.IsSeries)
        {
            throw NotInProgress();
        }

        // The commit is part of the series, so --abort must undo it even if the next one is refused.
        return sequence.Todo.IsEmpty
            ? sequencer.Run(sequence, new Stop.End(HistoryOutcome.Done))
            : sequencer.Run(sequencer.CheckOut(Clean(sequencer, sequence, buildsOnIndex: false)));
    }

    private static Sequence Skip(Sequencer sequencer, Sequence sequence)
    {
        var (repository, options) = (sequencer.Workspace.Repository, sequence.Options);
        if (GitInProgress.Picking(repository) != options.Command)
        {
            if (!sequence.IsSeries)
            {
                throw CheckoutException.Fatal($"no {options.Command} in progress");
            }

            if (SequenceFiles.SeriesHeads(repository)?.Last != sequence.Head.Commit)
            {
                throw CheckoutException.Fatal(
                    $"there is nothing to skip. If you have committed, run 'pcheckout {options.Command} --continue'.");
            }
        }

        return ResetTo(sequencer, sequence, sequence.Head.Commit);
    }

    private static Sequence Abort(Sequencer sequencer, Sequence sequence)
    {
        var (repository, head) = (sequencer.Workspace.Repository, sequence.Head.Commit);
        var (start, last) = SequenceFiles.SeriesHeads(repository)
            ?? (IsStopped(repository) ? (head, head) : throw NotInProgress());
        if (last != head)
        {
            return sequence.Tell(
                feedback => feedback.Warn("HEAD has moved since the series stopped, so it stays where it is."));
        }

        return start.IsNone
            ? throw CheckoutException.Fatal("The branch had no commit to go back to. --quit forgets the command.")
            : ResetTo(sequencer, sequence, start);
    }

    private static Sequence ResetTo(Sequencer sequencer, Sequence sequence, ObjectId commit)
    {
        var repository = sequencer.Workspace.Repository;
        return sequence.Resetting(Approach.ResetMerge)
            .Take(Reset.Steps(repository, sequence.Head, commit, commit.ToString()))
            .Take(MergeState.End(repository))
            .At(sequence.Head with { Commit = commit }, sequencer.Commits.TreeOf(commit));
    }

    private static bool IsStopped(IRepository repository) => GitInProgress.Picking(repository) is not null;

    private static CheckoutException NotInProgress() => CheckoutException.Fatal("no cherry-pick or revert in progress");
}
