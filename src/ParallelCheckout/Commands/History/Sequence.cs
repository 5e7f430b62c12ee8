using System.Collections.Immutable;
using System.Text;
using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Commands.History;

/// <summary>What becomes of local changes on the way to a sequence's files.</summary>
internal enum Approach
{
    Switch,
    ResetMerge,
    ResetHard,
}

/// <summary>The commit at which a rebase waits, and what committing the index in its place takes.</summary>
/// <param name="Amends">HEAD, if the index is to be added to that commit; else none.</param>
internal sealed record Pause(ObjectId Commit, string? Message, Author? Author, ObjectId Amends);

/// <summary>A ref that moves when the rebase ends. It has no new place until its instruction is reached.</summary>
internal sealed record RefUpdate(string Name, ObjectId From, ObjectId To);

/// <summary>
/// A merge, rebase, cherry-pick or revert at one moment: how far it has come, and what it has decided since the files
/// were last written. <see cref="Advance"/> makes the next one, and <see cref="Sequencer"/> makes one come true.
/// </summary>
internal sealed record Sequence(HistoryOptions Options, Head Head, ObjectId HeadTree)
{
    /// <summary>Where HEAD was at first. A rebase moves that branch only at its end.</summary>
    public Head Start { get; init; } = Head;

    public ObjectId Onto { get; init; }

    /// <summary>A single pick keeps no list, so it can be made while a series waits.</summary>
    public bool IsSeries { get; init; }

    /// <summary>Whether it has only cleared the way so far, so that a failure leaves nothing to continue.</summary>
    public bool IsPrelude { get; init; }

    public ImmutableStack<Instruction> Todo { get; init; } = [];

    /// <summary>Those that have been begun, the latest first.</summary>
    public ImmutableStack<Instruction> Done { get; init; } = [];

    /// <summary>The list before the user edited it, where that is of interest.</summary>
    public Instruction[]? Offered { get; init; }

    /// <summary>Whether that editing removed lines, which rebase.missingCommitsCheck forbids.</summary>
    public bool MayLackCommits { get; init; }

    /// <summary>The stash commit that comes back at the end, or none.</summary>
    public ObjectId Autostash { get; init; }

    /// <summary>For each commit that was copied a line with the old id and the new, the latest first.</summary>
    public ImmutableStack<string> Rewritten { get; init; } = [];

    /// <summary>The old ids that HEAD stands for, once no more is squashed into it.</summary>
    public string[] RewrittenAsHead { get; init; } = [];

    public Fixups? Fixups { get; init; }

    public RefUpdate[] RefUpdates { get; init; } = [];

    public Pause? Pause { get; init; }

    /// <summary>What the index and the files are to hold.</summary>
    public MergeResult Files { get; init; } = MergeResult.Clean(HeadTree);

    /// <summary>The tree from which they come, and how.</summary>
    public ObjectId CheckedOut { get; init; } = HeadTree;

    public Approach Approach { get; init; }

    /// <summary>The tree that a merge would find if it read the files now; none if that is not known.</summary>
    public ObjectId OnDisk { get; init; } = HeadTree;

    /// <summary>What goes with the files, the latest first.</summary>
    public ImmutableStack<Step> Steps { get; init; } = [];

    /// <summary>What is to be said once it has come true, the latest first.</summary>
    public ImmutableStack<Action<Feedback>> Remarks { get; init; } = [];

    public bool IsFixupNext => Todo.FirstOrDefault(line => !line.DoesNothing) is { IsFixup: true };

    public Sequence WithTodo(IEnumerable<Instruction> lines) =>
        this with { Todo = ImmutableStack.CreateRange(lines.Reverse()) };

    /// <summary>Of a state file, or of a ref that only marks a commit, the last step alone counts.</summary>
    public Sequence Take(params IEnumerable<Step> steps) =>
        this with { Steps = steps.Aggregate(Steps, (earlier, step) => earlier.Push(step)) };

    /// <summary>Sets a ref such as ORIG_HEAD; none removes it.</summary>
    public Sequence Mark(string name, ObjectId id) => Take(new MoveRef(name, default, id, $"updating {name}"));

    /// <summary>Writes a state file; null removes it.</summary>
    public Sequence Write(string name, string? text) =>
        Take(new WriteStateFile(name, null, text is null ? null : Encoding.UTF8.GetBytes(text)));

    public Sequence Tell(Action<Feedback> remark) => this with { Remarks = Remarks.Push(remark) };

    public Sequence Print(string line, bool always = false) => Tell(feedback => feedback.Print(line, always));

    public Sequence Stage(MergeResult merged) => Mark(StateFiles.AutoMerge, merged.Tree) with { Files = merged };

    /// <summary>Moves HEAD, with its branch and the files, to a commit.</summary>
    public Sequence MoveTo(ObjectId commit, ObjectId tree, string why) =>
        Take(MoveRef.OfHead(Head, commit, why)).At(Head with { Commit = commit }, tree);

    /// <summary>Attaches or detaches HEAD, and takes the files along.</summary>
    public Sequence Switch(Head to, ObjectId tree, string why) => Take(new MoveHead(Head, to, why)).At(to, tree);

    public Sequence At(Head head, ObjectId tree) =>
        this with { Head = head, HeadTree = tree, Files = MergeResult.Clean(tree) };

    public Sequence Resetting(Approach approach) => this with { Approach = approach, OnDisk = default };

    /// <summary>Notes that HEAD now stands for this commit.</summary>
    public Sequence Rewrote(ObjectId original) => this with { RewrittenAsHead = [.. RewrittenAsHead, $"{original}"] };
}
