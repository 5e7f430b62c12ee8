using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Hooks;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary>Follows the instructions that apply a commit's changes, or take them back.</summary>
internal sealed class Picker(Workspace workspace, Commits commits, Merges merges, HistoryOptions options)
{
    private readonly IRepository repository = workspace.Repository;
    private readonly PickMessages messages = new(workspace.Repository, commits, options);
    private readonly bool isReal = !workspace.Invocation.DryRun;
    private readonly Dictionary<string, bool> hooks = [];

    /// <summary>Git copies notes only from the refs that are named for it.</summary>
    public static bool CopiesNotes(IRepository repository) =>
        (Environment.GetEnvironmentVariable("GIT_NOTES_REWRITE_REF") ?? repository.Config.Get("notes.rewriteRef"))
            is not null;

    /// <summary>The parent that the commit is compared with; none for a root.</summary>
    public static ObjectId ParentOf(CommitInfo commit, int? mainline)
    {
        if (commit.Parents.Length > 1 && mainline is null)
        {
            throw CheckoutException.Refused(
                $"{GitPhrases.NeedsMainline($"{commit.Id}")}\nName the parent to compare it with, as in -m 1.");
        }

        int number = mainline ?? 1;
        return number <= commit.Parents.Length || commit.Parents.Length == 0
            ? commit.Parents.ElementAtOrDefault(number - 1)
            : throw CheckoutException.Fatal($"commit {commit.Id} does not have parent {number}.");
    }

    public string Label(CommitInfo commit) => $"{Revisions.Abbreviate(workspace, commit.Id)} ({commit.Subject})";

    public (Sequence, Stop?) Pick(Sequence sequence, Instruction line)
    {
        var commit = line.Commit!;
        var parent = ParentOf(commit, options.Mainline);
        bool reverts = line.Verb == Verb.Revert;
        if (options.FastForwards && !line.IsFixup && !reverts && parent == sequence.Head.Commit)
        {
            return Committed(sequence.MoveTo(commit.Id, commit.Tree, $"{options.Command}: fast-forward"), line);
        }

        if (Apply(sequence, commit, parent, reverts) is not { } merged)
        {
            return (sequence, new Stop.BeforeMerge());
        }

        sequence = line.IsFixup ? Gather(sequence.Stage(merged), line) : sequence.Stage(merged);
        string message = line.IsFixup ? sequence.Fixups!.Combined : messages.Draft(line, parent);
        bool isMarked = reverts
            ? options.NoCommit || !merged.IsClean
            : !options.NoCommit && !line.IsFixup && (merged.IsClean || !options.IsRebase);
        if (isMarked)
        {
            sequence = sequence.Mark(reverts ? StateFiles.RevertHead : StateFiles.PickHead, commit.Id);
        }

        if (!merged.IsClean)
        {
            return Conflict(sequence, line, message);
        }

        sequence = (options.IsRebase ? sequence : sequence.Tell(merged.Tell)).Write(StateFiles.MergeMessage, message);
        var treatment = merged.Tree != sequence.HeadTree ? (Redundant?)null
            : !commits.IsEmpty(commit) ? options.Redundant ?? Redundant.Stop
            : options.AllowsEmpty || options.Redundant == Redundant.Keep ? Redundant.Keep
            : Redundant.Stop;
        if (treatment == Redundant.Drop)
        {
            sequence = Forget(sequence).Mark(StateFiles.AutoMerge, default).Tell(feedback =>
                feedback.Alert($"dropping {commit.Id} {commit.Subject} -- patch contents already upstream"));
            return line.Verb == Verb.Edit ? Edit(sequence, line, amends: false) : (EndFixups(sequence), null);
        }

        return options.NoCommit ? (sequence, null) : Commit(sequence, line, message, treatment == Redundant.Keep);
    }

    /// <summary>What an instruction does once HEAD is its commit.</summary>
    public (Sequence, Stop?) Committed(Sequence sequence, Instruction line, bool isReworded = false)
    {
        var commit = line.Commit!;
        if (line.Verb == Verb.Reword && !isReworded && isReal)
        {
            var git = GitCommit.For(repository, options, ActionOf(line), "--amend", "--edit", "--allow-empty");
            return (Pausing(sequence, line, messages.Draft(line, default), amends: sequence.Head.Commit == commit.Id),
                new Stop.Commit(git, Rewords: true));
        }

        sequence = EndFixups(sequence with { Pause = null });
        return line.Verb == Verb.Edit
            ? Edit(sequence, line, amends: true)
            : (options.IsRebase ? sequence.Rewrote(commit.Id) : sequence, null);
    }

    private static Sequence Forget(Sequence sequence) =>
        sequence.Mark(StateFiles.PickHead, default).Write(StateFiles.MergeMessage, null);

    private static Sequence EndFixups(Sequence sequence) =>
        sequence.Fixups is null || sequence.IsFixupNext ? sequence : sequence with { Fixups = null };

    private static Sequence Pausing(Sequence sequence, Instruction line, string message, bool amends) => sequence with
    {
        Pause = new Pause(line.Commit!.Id, message, line.Commit.Author, amends ? sequence.Head.Commit : default),
    };

    private string ActionOf(Instruction line) =>
        options.IsRebase ? $"{options.Action} ({TodoList.Word(line.Verb)})" : options.Action;

    private bool HasHook(string name) =>
        isReal
            && (hooks.TryGetValue(name, out bool exists) ? exists : hooks[name] = HookRunner.Exist(repository, name));

    private MergeResult? Apply(Sequence sequence, CommitInfo commit, ObjectId parent, bool reverts)
    {
        var before = commits.TreeOf(parent);
        var (ancestor, theirs) = reverts ? (commit.Tree, before) : (before, commit.Tree);
        if (merges.WithoutGit(sequence, ancestor, theirs) is { } plain)
        {
            return plain;
        }

        string own = Label(commit), older = parent.IsNone ? "(empty tree)" : $"parent of {own}";
        return merges.Trees(sequence, new(ancestor, reverts ? own : older), new(theirs, reverts ? older : own));
    }

    private Sequence Gather(Sequence sequence, Instruction line)
    {
        var earlier = sequence.Fixups ?? Fixups.Into(commits.Read(sequence.Head.Commit).Message, messages.Rules);
        var fixups = earlier.With(line, messages.Rules, messages.SignedOff);
        bool edits = fixups.Final is null && !sequence.IsFixupNext && isReal;
        return (edits ? sequence.Write(StateFiles.SquashMessage, fixups.Combined) : sequence) with { Fixups = fixups };
    }

    private (Sequence, Stop?) Commit(Sequence sequence, Instruction line, string message, bool allowsEmpty)
    {
        var (head, tree) = (sequence.Head.Commit, sequence.Files.Tree);
        var amended = line.IsFixup ? commits.Read(head) : null;
        ObjectId[] parents = amended?.Parents ?? (head.IsNone ? [] : [head]);
        var halted = Pausing(sequence, line, message, amends: line.IsFixup);
        if (!allowsEmpty && tree == (amended is null ? sequence.HeadTree : commits.TreeOf(parents.FirstOrDefault())))
        {
            var verdict = new Verdict(HistoryOutcome.Halted, GitPhrases.NothingToCommit, messages.OfEmpty(line));
            return (halted, new Stop.Wait(verdict));
        }

        bool endsFixups = line.IsFixup && !sequence.IsFixupNext;
        message = endsFixups ? sequence.Fixups!.Final ?? message : message;
        bool edits = isReal && (endsFixups
            ? sequence.Fixups!.Final is null
            : options.Edit ?? (options.Reverts && options.AtTerminal));
        var author = line.Verb == Verb.Revert ? null : (amended ?? line.Commit!).Author;
        bool isWatched = HasHook("prepare-commit-msg") || (amended is not null && isReal
            && (amended.HasOtherHeaders || HasHook("post-rewrite") || CopiesNotes(repository)));
        if (edits || isWatched)
        {
            return (halted, new Stop.Commit(ByGit(line, endsFixups, edits, allowsEmpty) with { Author = author }));
        }

        message = messages.Rules.Clean(message, messages.Mode);
        string subject = message.Split('\n', 2)[0];
        var made = commits.Make(new NewCommit(tree, parents, message)
        {
            Author = author,
            SigningKey = isReal ? options.SigningKey(repository.Config) : null,
        });
        sequence = Forget(sequence.MoveTo(made, tree, $"{ActionOf(line)}: {subject}"));
        if (!options.IsRebase)
        {
            string branch = sequence.Head.Branch is { } name ? RefNames.Short(name) : SequenceFiles.Detached;
            sequence = sequence.Tell(
                feedback => feedback.Print($"[{branch} {Revisions.Abbreviate(workspace, made)}] {subject}"));
        }

        bool hasHook = HasHook("post-commit");
        var (next, stop) = Committed(hasHook ? sequence.Take(new RunHook("post-commit")) : sequence, line);
        return (next, stop ?? (hasHook ? new Stop.Hook() : null));
    }

    private GitCommit ByGit(Instruction line, bool endsFixups, bool edits, bool allowsEmpty)
    {
        string file = !endsFixups ? StateFiles.MergeMessage
            : edits ? StateFiles.SquashMessage
            : SequenceFiles.FinalFixup;
        string?[] arguments =
        [
            "--no-verify",
            line.IsFixup ? "--amend" : null,
            allowsEmpty ? "--allow-empty" : null,
            edits && !line.IsFixup ? null : $"--file={StateFiles.PathOf(repository, file)}",
            edits ? "--edit" : $"--cleanup={messages.Mode}".ToLowerInvariant(),
            edits ? null : "--allow-empty-message",
            options.IsRebase && !edits ? "--quiet" : null,
        ];
        return GitCommit.For(repository, options, ActionOf(line), [.. arguments.OfType<string>()]);
    }

    private (Sequence, Stop) Conflict(Sequence sequence, Instruction line, string message)
    {
        var merged = sequence.Files;
        message += line.IsFixup ? "" : messages.Rules.ConflictList(merged.ConflictedPaths);
        sequence = Pausing(sequence, line, message, amends: line.IsFixup)
            .Write(StateFiles.MergeMessage, message)
            .Take(Rerere.AfterConflict(repository, options.RerereAutoUpdate));
        string advice = messages.OfConflict(line, Revisions.Abbreviate(workspace, line.Commit!.Id));
        var verdict = new Verdict(HistoryOutcome.Conflicted, string.Join('\n', merged.Messages), advice);
        return (sequence, new Stop.Wait(verdict));
    }

    private (Sequence, Stop) Edit(Sequence sequence, Instruction line, bool amends)
    {
        string advice = $"Stopped at {Revisions.Abbreviate(workspace, line.Commit!.Id)}...  {line.Text}\n"
            + $"{(amends ? "'git commit --amend' changes this commit. " : "")}'pcheckout rebase --continue' goes on.";
        sequence = Pausing(sequence, line, messages.Draft(line, default), amends);
        return (sequence, new Stop.Wait(HistoryOutcome.Paused, advice));
    }
}
