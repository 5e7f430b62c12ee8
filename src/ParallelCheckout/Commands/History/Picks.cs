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
    public static Route<CheckoutReport> Choose(Workspace workspace, IReadOnlyList<string> revisions, PickRules rules)
    {
        var repository = workspace.Repository;
        rules.Options.RequireStrategy(repository.Config);
        if (rules is { FastForwards: true }
            and ({ NoCommit: true } or { RecordsOrigin: true } or { Options.SignOff: true } or { Options.Edit: true }))
        {
            return CheckoutException.Fatal(
                "--ff takes a commit as it is, so it cannot go with -n, -x, --signoff or --edit.");
        }

        using var commits = new Commits(workspace);
        var lines = List(workspace, revisions, rules.Kind)
            .Select(commits.Read).Select(commit => new Instruction(rules.Verb, commit, commit.Subject)).ToList();
        bool isSeries = revisions.Count > 1 || IsRange(revisions[0]);
        if (isSeries && SequenceFiles.SeriesKind(repository) is { } running)
        {
            string command = new PickRules(running).Command;
            return CheckoutException.Fatal(
                $"{command} is already in progress. "
                + $"Use 'pcheckout {command}' with --continue, --skip, --abort or --quit.");
        }

        bool isPlain = lines is [var only] && IsOneSided(repository, commits, only.Commit!, rules);
        return HistoryOptions.WhyGits(repository, needsMergeTree: !isPlain) ?? Route.Ours(() =>
        {
            using var sequencer = new Sequencer(workspace, $"{rules.Command} {string.Join(' ', revisions)}");
            var sequence = Clean(sequencer, sequencer.Begin(rules), buildsOnIndex: rules.NoCommit);
            return sequencer.Run(sequence.WithTodo(lines) with { IsSeries = isSeries });
        });
    }

    /// <param name="rules">The command, and how it is to talk to the user. A series has saved the rest.</param>
    public static Route<CheckoutReport> Choose(Workspace workspace, Sequel sequel, PickRules rules)
    {
        var repository = workspace.Repository;
        var series = sequel is Sequel.Continue or Sequel.Skip ? SequenceFiles.SeriesKind(repository) : null;
        if (series is { } kind)
        {
            if (kind != rules.Kind)
            {
                string other = new PickRules(kind).Command;
                return CheckoutException.Fatal(
                    $"A {other} is in progress, not a {rules.Command}. Use 'pcheckout {other}' for it.");
            }

            rules = SequenceFiles.SeriesRules(repository, rules);
            rules.Options.RequireStrategy(repository.Config);
        }

        return (series is null ? null : HistoryOptions.WhyGits(repository)) ?? Route.Ours(() =>
        {
            using var sequencer = new Sequencer(workspace, $"{rules.Command} --{sequel.ToString().ToLowerInvariant()}");
            var sequence = sequencer.Begin(rules);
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

    private static List<ObjectId> List(Workspace workspace, IReadOnlyList<string> revisions, PickKind kind)
    {
        // Each is looked at, as rev-list would pass over a tree or a blob without a word.
        var repository = workspace.Repository;
        using var reader = workspace.Objects.NewReader();
        var commits = revisions.Where(name => !IsRange(name))
            .Select(name => repository.Resolve(Revisions.Expand(repository, name)) is { IsNone: false } id
                ? reader.PeelToCommit(id)
                : throw CheckoutException.Fatal(
                    $"{GitPhrases.BadRevision(name)}. No branch, tag or commit has that name."))
            .Distinct().ToList();
        if (revisions.Any(IsRange))
        {
            var names = revisions.Select(name => name == "-" ? "@{-1}" : name);
            var git = repository.Git(["rev-list", "--no-walk=unsorted", "--end-of-options", .. names, "--"]);
            commits = [.. ChildProcess.Run(git).OrThrow("list commits").Lines.Select(line => ObjectId.Parse(line))];

            // Only a range is walked, and its commits are copied oldest first but reverted newest first.
            if (kind == PickKind.CherryPick && revisions.Any(name => IsRange(name) && !name.EndsWith('@')))
            {
                commits.Reverse();
            }
        }

        return commits.Count > 0
            ? commits
            : throw CheckoutException.Fatal($"'{string.Join(' ', revisions)}' names no commit.");
    }

    /// <summary>Whether the pick needs no git, and so need not ask which git there is.</summary>
    private static bool IsOneSided(IRepository repository, Commits commits, CommitInfo commit, PickRules rules)
    {
        var before = commits.TreeOf(Picker.ParentOf(commit, rules.Mainline));
        var head = commits.TreeOf(repository.ReadHead().Commit);
        var (ancestor, theirs) = rules.Kind == PickKind.Revert ? (commit.Tree, before) : (before, commit.Tree);
        return rules is { NoCommit: false, Options.StrategyOptions: [] }
            && !OneSidedMerge.Of(commits.Objects, ancestor, head, theirs).IsNone;
    }

    /// <param name="buildsOnIndex">Whether what is staged is the start of the picks, and refuses nothing.</param>
    private static Sequence Clean(Sequencer sequencer, Sequence sequence, bool buildsOnIndex)
    {
        var (objects, rules) = (sequencer.Workspace.Objects, sequence.Rules);
        CleanState.RefuseConflicts(sequencer.Index, rules.Kind == PickKind.Revert ? "Reverting" : "Cherry-picking");
        if (!buildsOnIndex)
        {
            sequencer.RefuseStagedChanges(sequence, $"your local changes would be overwritten by {rules.Command}");
            return sequence;
        }

        using var reader = objects.NewReader();
        var staged = new TreeEditor(reader, new ObjectWriter(objects))
            .Apply(sequence.HeadTree, sequencer.StagedChanges(sequence));
        return sequence with { Files = MergeResult.Clean(staged), CheckedOut = staged, OnDisk = staged };
    }

    private static CheckoutReport Continue(Sequencer sequencer, Sequence sequence)
    {
        var options = sequence.Rules.Options;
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
        var (repository, rules) = (sequencer.Workspace.Repository, sequence.Rules);
        if (repository.ReadRef(rules.StopRef).IsNone)
        {
            if (!sequence.IsSeries)
            {
                throw CheckoutException.Fatal($"no {rules.Command} in progress");
            }

            if (SequenceFiles.SeriesHeads(repository)?.Last != sequence.Head.Commit)
            {
                throw CheckoutException.Fatal(
                    $"there is nothing to skip. If you have committed, run 'pcheckout {rules.Command} --continue'.");
            }
        }

        return Reset(sequencer, sequence, sequence.Head.Commit);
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
            : Reset(sequencer, sequence, start);
    }

    private static Sequence Reset(Sequencer sequencer, Sequence sequence, ObjectId commit)
    {
        var repository = sequencer.Workspace.Repository;
        return sequence.Resetting(Approach.ResetMerge)
            .Take(commit.IsNone ? [] : HardReset.Steps(repository, sequence.Head, commit, commit.ToString()))
            .Take(MergeState.End(repository))
            .At(sequence.Head with { Commit = commit }, sequencer.Commits.TreeOf(commit));
    }

    private static bool IsStopped(IRepository repository) =>
        !repository.ReadRef(StateFiles.PickHead).IsNone || !repository.ReadRef(StateFiles.RevertHead).IsNone;

    private static CheckoutException NotInProgress() => CheckoutException.Fatal("no cherry-pick or revert in progress");
}
