using System.Diagnostics.CodeAnalysis;
using ParallelCheckout.Checkout;
using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Commands.Stashing;
using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Hooks;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary>
/// All that a history command has decided and not yet done: where HEAD and the files go, git's state files, and what
/// the user will be told. However many commits come to pass here, <see cref="Flush"/> makes them one operation.
/// </summary>
internal sealed class PendingCheckout : IDisposable
{
    private readonly string description;
    private readonly ObjectReader reader;
    private readonly List<Action<Feedback>> messages = [];
    private readonly HashSet<ObjectId> storedStashes = [];

    /// <summary>Holds index.lock. Null after a flush, so that hooks and git can have the index.</summary>
    private Operation? operation;
    private ObjectId checkedOut;
    private MergeResult target;
    private Approach approach;

    /// <summary>Local changes that are in a stash commit, and as yet in the files too.</summary>
    private Autostash? freshStash;

    /// <summary>The stash commit to bring back at the end.</summary>
    private ObjectId stash;
    private GitPath[] conflicts = [];

    /// <param name="description">The command in words, for whoever finds it unfinished.</param>
    public PendingCheckout(Workspace workspace, string description)
    {
        (Workspace, this.description) = (workspace, description);
        operation = Operation.Begin(workspace, description);
        reader = workspace.Objects.NewReader();
        Steps = new PendingSteps(Repository);
        try
        {
            Reload();
        }
        catch
        {
            Dispose();
            throw;
        }
    }

    /// <summary>What becomes of local changes on the way to the target.</summary>
    private enum Approach
    {
        Switch,
        ResetMerge,
        ResetHard,
    }

    public Workspace Workspace { get; }

    public PendingSteps Steps { get; }

    public Head Head { get; private set; }

    /// <summary>What the index will hold.</summary>
    public ObjectId Tree => target.Tree;

    /// <summary>Whether the files are not yet those of <see cref="Tree"/>.</summary>
    public bool FilesLag => target.Tree != checkedOut || approach != Approach.Switch;

    public bool IsDryRun => Workspace.Invocation.DryRun;

    /// <summary>The sum of what the flushes did.</summary>
    public CheckoutReport? Report { get; private set; }

    /// <summary>The index before the pending changes, but without the changes that an autostash has taken.</summary>
    public GitIndex Index => freshStash?.CleanIndex ?? Locked.Index;

    private IRepository Repository => Workspace.Repository;

    private Operation Locked => operation ??= Operation.Begin(Workspace, description);

    /// <summary>The empty tree for a commit that is none.</summary>
    public ObjectId TreeOf(ObjectId commit) => commit.IsNone ? Repository.Format.EmptyTree : reader.PeelToTree(commit);

    /// <summary>Whether the commit has the files of its first parent.</summary>
    public bool IsEmpty(CommitInfo commit) => commit.Tree == TreeOf(commit.Parents.FirstOrDefault());

    /// <summary>Takes HEAD as another program has left it.</summary>
    [MemberNotNull(nameof(target))]
    public void Reload()
    {
        Arrive(Repository.ReadHead());
        checkedOut = Tree;
    }

    /// <summary>Starts from what is staged, where that is more than HEAD.</summary>
    public void BuildOnIndex()
    {
        var staged = TrackedChanges.Staged(Workspace, Index, checkedOut);
        checkedOut = new TreeEditor(reader, new ObjectWriter(Workspace.Objects)).Apply(checkedOut, staged);
        target = MergeResult.Clean(checkedOut);
    }

    /// <summary>Gives the index and the files a merge's result.</summary>
    public void Stage(MergeResult merged) => target = merged;

    /// <summary>Moves HEAD, with its branch and the files, to a commit.</summary>
    public void Advance(ObjectId commit, string why)
    {
        Steps.Add(MoveRef.OfHead(Head, commit, why));
        Arrive(Head with { Commit = commit });
    }

    /// <summary>Attaches or detaches HEAD, and takes the files along.</summary>
    public void Switch(Head to, string why)
    {
        Steps.Add(new MoveHead(Head, to, why));
        Arrive(to);
    }

    /// <summary>Throws away every change to a tracked file.</summary>
    public void ResetHard() => approach = Approach.ResetHard;

    /// <summary>Does <c>reset --merge</c> to the commit that the reflog is to call <paramref name="name"/>.</summary>
    public void ResetMerge(ObjectId commit, string name)
    {
        approach = Approach.ResetMerge;
        Steps.Add(commit.IsNone ? [] : HardReset.Steps(Repository, Head, commit, name));
        Arrive(Head with { Commit = commit });
    }

    /// <summary>Sets the local changes aside until <see cref="Finish"/>. None when there are none.</summary>
    public ObjectId StashChanges()
    {
        freshStash = Autostash.Make(Workspace, Locked.Index, Head);
        stash = freshStash?.Commit ?? default;
        if (!stash.IsNone)
        {
            Print($"Created autostash: {Revisions.Abbreviate(Workspace, stash)}", always: true);
        }

        return stash;
    }

    /// <summary>Has <see cref="Finish"/> bring back the autostash of an earlier run, which may be none.</summary>
    public void AdoptStash(ObjectId commit) => stash = commit;

    /// <summary>Puts an autostash on the stash list, unless it is none or about to be brought back.</summary>
    public void StoreStash(ObjectId commit)
    {
        if (!commit.IsNone && commit != stash && storedStashes.Add(commit))
        {
            Include(Autostash.Store(Workspace, commit));
        }
    }

    /// <summary>Says something once it has come true.</summary>
    public void Tell(Action<Feedback> message) => messages.Add(message);

    public void Print(string line, bool always = false) => Tell(feedback => feedback.Print(line, always));

    public void Alert(string line) => Tell(feedback => feedback.Alert(line));

    public bool HasHook(string name) => !IsDryRun && HookRunner.Exist(Repository, name);

    /// <summary>Carries out all that is pending, and lets go of the index.</summary>
    public void Flush()
    {
        var edits = EditsToTarget();
        Run(freshStash is null ? edits : Include(freshStash.SetAside(edits)));
    }

    /// <summary>Flushes so that a hook can run, which may itself move HEAD.</summary>
    public void FlushFor(Step hook)
    {
        Steps.Add(hook);
        Flush();
        Reload();
    }

    /// <summary>Ends a run after which the command waits for the user.</summary>
    public HistoryResult Stop(HistoryOutcome outcome)
    {
        Flush();
        return new HistoryResult(outcome, Head.Commit, conflicts, Report!);
    }

    /// <summary>Ends the command, and brings back its autostash.</summary>
    public HistoryResult Finish(HistoryOutcome outcome)
    {
        if (stash.IsNone)
        {
            return Stop(outcome);
        }

        var edits = EditsToTarget();
        var reapplied = freshStash?.Reapply(edits, Tree) ?? Autostash.Reapply(Workspace, Index, stash, edits, Tree);
        Run(Include(reapplied));
        return new HistoryResult(outcome, Head.Commit, reapplied.Conflicts, Report!);
    }

    public void Dispose()
    {
        operation?.Dispose();
        reader.Dispose();
    }

    [MemberNotNull(nameof(target))]
    private void Arrive(Head head) => (Head, target) = (head, MergeResult.Clean(TreeOf(head.Commit)));

    private Edits Include(StashedRun run)
    {
        Steps.Add(run.Steps);
        Tell(run.Tell);
        return run.Edits;
    }

    private Edits EditsToTarget()
    {
        if (!FilesLag && target.IsClean)
        {
            return Edits.Nothing;
        }

        var (objects, pool) = (Workspace.Objects, Workspace.Pool);
        var edits = approach switch
        {
            Approach.ResetHard => Locked.OneWay(Tree) with { ProtectsUntracked = true },
            Approach.ResetMerge => ResetEdits.Merge(Index.Entries, TreeDiff.List(objects, Tree, pool)),
            _ when freshStash is null => Locked.TwoWay(checkedOut, Tree),
            _ => TreeEdits.TwoWay(Index.Entries, TreeDiff.Compare(objects, checkedOut, Tree, pool)),
        };
        string? switchedTo = Steps.SwitchesBranch ? Head.Branch : null;
        bool isCommitted = !Head.Commit.IsNone && TreeOf(Head.Commit) == Tree;
        var origin = isCommitted ? new ContentOrigin(switchedTo, Head.Commit) : null;
        return MergeEdits.WithConflicts(edits with { Verb = "merge", Origin = origin }, target, Index);
    }

    private CheckoutReport Operate(Edits edits, List<Step> steps)
    {
        // A merge that is up to date only sets ORIG_HEAD, which needs neither a journal nor a new index.
        bool onlyMarks = ReferenceEquals(edits, Edits.Nothing)
            && steps.TrueForAll(step => step is MoveRef { IsGuarded: false });
        try
        {
            return onlyMarks ? Locked.RunSteps(steps) : Locked.Run(edits, steps);
        }
        catch (CheckoutException refusal) when (refusal.Kind == FailureKind.Refused && Report is not null)
        {
            throw CheckoutException.Refused(
                $"{refusal.Message}\nThat is said of the last checkout: '{description}' had come part of the way. "
                    + "'git status' shows how far, and --continue or --abort ends it.",
                refusal);
        }
    }

    private void Run(Edits edits)
    {
        var feedback = Workspace.Invocation.Feedback;
        var report = Operate(edits, Steps.Drain());
        Locked.Dispose();
        Report?.Include(default, report);
        Report ??= report;
        messages.ForEach(message => message(feedback));
        MergeEdits.Advise(report, target, feedback);

        messages.Clear();
        (operation, freshStash, approach) = (null, null, Approach.Switch);
        (checkedOut, conflicts, target) = (Tree, target.ConflictedPaths, MergeResult.Clean(Tree));
    }
}
