using System.Diagnostics;
using ParallelCheckout.Checkout;
using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Commands.Stashing;
using ParallelCheckout.Index;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Hooks;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary>
/// Runs a sequence: it advances to a stop, gives all that was decided on the way to one operation, and starts the
/// program that the stop is for. Between stops it holds no lock, so that those programs can use git.
/// </summary>
/// <param name="description">The command in words, for whoever finds it unfinished.</param>
internal sealed class Sequencer(Workspace workspace, string description) : IDisposable
{
    private readonly IRepository repository = workspace.Repository;
    private Operation? operation;
    private CheckoutReport? report;

    /// <summary>Local changes that are in a stash commit, and as yet in the files too.</summary>
    private Autostash? freshStash;

    /// <summary>The sequence as the latest stop left it on disk.</summary>
    private Sequence? saved;

    public Workspace Workspace => workspace;

    public Commits Commits { get; } = new(workspace);

    /// <summary>Under the lock, and without the changes that an autostash has taken.</summary>
    public GitIndex Index => freshStash?.CleanIndex ?? Locked.Index;

    private Operation Locked => operation ??= Operation.Begin(workspace, description);

    private Merges Merges => field ??= new Merges(workspace, Commits.Objects);

    /// <summary>Takes the lock, and then HEAD.</summary>
    public Sequence Begin(HistoryOptions options)
    {
        _ = Locked;
        var head = repository.ReadHead();
        return new Sequence(options, head, Commits.TreeOf(head.Commit));
    }

    /// <summary>Sets the local changes aside, if there are any, until the sequence ends.</summary>
    public Sequence StashChanges(Sequence sequence)
    {
        freshStash = Autostash.Make(workspace, Locked.Index, sequence.Head);
        if (freshStash?.Commit is not { } stash)
        {
            return sequence;
        }

        var told = sequence.Print($"Created autostash: {Revisions.Abbreviate(workspace, stash)}", always: true);
        return told with { Autostash = stash, OnDisk = Commits.TreeOf(stash) };
    }

    /// <param name="stop">Where the sequence stands; null if it is to advance first.</param>
    public CheckoutReport Run(Sequence sequence, Stop? stop = null)
    {
        var advance = new Advance(workspace, Commits, Merges, sequence.Options);
        try
        {
            while (stop is not (Stop.End or Stop.Wait))
            {
                (sequence, stop) = stop switch
                {
                    null => advance.Run(sequence),
                    Stop.BeforeMerge or Stop.Hook => (CheckOut(sequence), null),
                    Stop.Exec exec => RebaseExec.Run(this, CheckOut(sequence), exec.Instruction),
                    Stop.Review review => review.Committer.Review(CheckOut(sequence)),
                    Stop.Commit commit => Commit(sequence, commit.Git) switch
                    {
                        // A series notes where it left HEAD, for --abort, before its next pick can be refused.
                        ({ IsSeries: true, Todo.IsEmpty: false } made, null) => advance.After(CheckOut(made), commit),
                        (var made, null) => advance.After(made, commit),
                        (var halted, var wait) => (halted, wait with { HaltedWith = null }),
                    },
                    _ => throw new UnreachableException(),
                };
            }

            return stop is Stop.End end ? End(sequence, end.Outcome) : Wait(sequence, (Stop.Wait)stop);
        }
        catch (CheckoutException) when (saved is { IsPrelude: true } && !Transaction.HasJournal(repository))
        {
            End(saved, HistoryOutcome.Halted);
            throw;
        }
        catch (Exception failure) when (saved is not null && WithWayOn(failure, saved) is { } explained)
        {
            throw explained;
        }
    }

    /// <summary>Makes the sequence come true, with its state files, and takes HEAD as hooks have left it.</summary>
    public Sequence CheckOut(Sequence sequence) => Reload(saved = Save(sequence, goesOn: true));

    /// <summary>Checks out, and has git commit the index. With the stop to make if it does not.</summary>
    public (Sequence, Stop.Wait?) Commit(Sequence sequence, GitCommit git)
    {
        sequence = workspace.Invocation.DryRun
            ? throw CheckoutException.Fatal(
                "A dry run cannot make the commit that comes next. Run this without --dry-run.")
            : CheckOut(sequence);
        int exitCode = UserPrograms.Run(workspace, sequence.Options, git.Program(repository));
        sequence = sequence.Options.IsRebase ? SequenceFiles.WithListOnDisk(this, sequence) : sequence;
        return exitCode == 0
            ? (Reload(sequence), null)
            : (sequence, new Stop.Wait(HistoryOutcome.Halted) { HaltedWith = exitCode });
    }

    /// <summary>Takes HEAD as another program has left it.</summary>
    public Sequence Reload(Sequence sequence)
    {
        var head = repository.ReadHead();
        var tree = head.Commit == sequence.Head.Commit ? default : Commits.TreeOf(head.Commit);
        return tree.IsNone
            ? sequence with { Head = head }
            : sequence.At(head, tree) with { CheckedOut = tree, OnDisk = tree };
    }

    public void Dispose()
    {
        operation?.Dispose();
        Merges.Dispose();
        Commits.Dispose();
    }

    /// <summary>Null unless the command can go on from an earlier stop, which the failure does not know.</summary>
    private Exception? WithWayOn(Exception failure, Sequence stopped)
    {
        string command = $"pcheckout {stopped.Options.Command}";
        string advice = stopped.IsPrelude
            ? $"'{description}' had not begun. '{command} --abort' clears it away."
            : $"'{description}' had come part of the way. '{command} --continue' goes on, and --abort goes back.";
        return Transaction.HasJournal(repository) || GitInProgress.Command(repository) is null ? null : failure switch
        {
            OperationCanceledException interruption => new InterruptedException(advice, interruption),
            CheckoutException { Kind: FailureKind.Refused } refusal =>
                CheckoutException.Refused($"{refusal.Message}\nThat is said of the last step: {advice}", refusal),
            _ => null,
        };
    }

    private CheckoutReport Wait(Sequence sequence, Stop.Wait stop)
    {
        Save(sequence.Take(stop.Verdict).Tell(stop.Verdict.Tell), goesOn: false);
        (report!.Outcome, report.HaltedWith) = (stop.Verdict.Outcome, stop.HaltedWith);
        return report;
    }

    private CheckoutReport End(Sequence sequence, HistoryOutcome outcome)
    {
        // A hook must not see or overwrite the local changes, and a driver must see the files that they come back to.
        if (!sequence.Autostash.IsNone && !workspace.Invocation.DryRun
            && (Merges.HasDrivers
                || sequence.Steps.OfType<RunHook>().Any(hook => HookRunner.Exist(repository, hook.Name))))
        {
            sequence = Reload(Save(sequence, goesOn: true));

            // A hook's own commit or reset deals with a merge's autostash.
            bool isGone = !sequence.Options.IsRebase && repository.ReadRef(StateFiles.Autostash).IsNone;
            sequence = isGone ? sequence with { Autostash = default } : sequence;
        }

        sequence = SequenceFiles.Remove(repository, sequence);
        var (edits, tree) = (EditsOf(sequence), sequence.Files.Tree);
        var stash = sequence.Autostash.IsNone
            ? null
            : freshStash?.Reapply(edits, tree) ?? Autostash.Reapply(workspace, Index, sequence.Autostash, edits, tree);
        Carry(sequence.Take(new Release(Hold.OfResult(repository))), edits, stash);
        report!.Outcome = outcome;
        return report;
    }

    private Sequence Save(Sequence sequence, bool goesOn)
    {
        // No ref of git's holds an autostash, so ours stays for as long as the command runs.
        sequence = goesOn && !sequence.Autostash.IsNone
            ? sequence
            : sequence.Take(new Release(Hold.OfResult(repository)));
        var edits = EditsOf(sequence);
        Carry(SequenceFiles.Write(workspace, sequence), edits, freshStash?.SetAside(edits));
        var tree = sequence.Files.Tree;
        return sequence with
        {
            Files = MergeResult.Clean(tree),
            CheckedOut = tree,
            OnDisk = tree,
            Approach = Approach.Switch,
            Steps = [],
            Remarks = [],
        };
    }

    private Edits EditsOf(Sequence sequence)
    {
        Commits.Objects.StoreAll();
        return SequenceChanges.Edits(workspace, sequence, Index);
    }

    private void Carry(Sequence sequence, Edits edits, StashedRun? stash)
    {
        Merges.Dispose();
        edits = stash?.Edits ?? edits;
        var steps = SequenceChanges.Steps(repository, sequence.Take(stash?.Steps ?? []));

        // A merge that is up to date only sets ORIG_HEAD, which needs neither a journal nor a new index.
        var done = ReferenceEquals(edits, Edits.Nothing)
            && steps.TrueForAll(step => step is MoveRef { IsGuarded: false } or Verdict or Release)
            ? Locked.RunSteps(steps)
            : Locked.Run(edits, [.. SequenceChanges.Holding(workspace, Commits.Objects, sequence), .. steps]);
        Locked.Dispose();
        (operation, freshStash) = (null, null);
        report?.Include(default, done);
        report ??= done;
        (report.Skipped, report.Conflicts) = ([.. report.Skipped.DistinctBy(skipped => skipped.Path)], done.Conflicts);

        var feedback = workspace.Invocation.Feedback;
        foreach (var remark in sequence.Remarks.Reverse())
        {
            remark(feedback);
        }

        stash?.Tell(feedback);
        MergeEdits.Advise(done, sequence.Files, feedback);
    }
}
