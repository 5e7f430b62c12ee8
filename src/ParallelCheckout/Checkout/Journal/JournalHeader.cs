using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Checkout.Journal;

/// <summary>
/// What the journal says besides its paths: the command, the state it started from, and the steps forward and back.
/// </summary>
/// <param name="Settings">The command's <c>-c</c> settings, which bear on what its files are to hold.</param>
/// <param name="IndexWritten">Tells two indexes apart where <c>index.skipHash</c> leaves them no checksum.</param>
internal sealed record JournalHeader(
    string Description,
    IReadOnlyList<string> Settings,
    Head Head,
    Head NextHead,
    ObjectId IndexChecksum,
    Timestamp IndexWritten,
    IReadOnlyList<CommitStep> Steps,
    IReadOnlyList<CommitStep> Undo)
{
    private const string UndoMessage = "pcheckout: abort";

    /// <summary>When the journal was written, by the volume's clock.</summary>
    public Timestamp Recorded { get; init; }

    public static JournalHeader Of(
        IRepository repository, string description, Plan plan, IReadOnlyList<CommitStep> steps)
    {
        var head = repository.ReadHead();
        List<CommitStep> undo = [];
        foreach (var step in steps)
        {
            if (Inverse(repository, head, step) is { } inverse)
            {
                undo.Insert(0, inverse);
            }
        }

        return new JournalHeader(
            description,
            repository.Config.Settings,
            head,
            HeadAfter(repository, head, steps),
            plan.Before.Checksum,
            plan.Before.Written,
            steps,
            undo);
    }

    /// <summary>
    /// Whether each ref is where the operation found it or would leave it, and going on would still end at
    /// the planned commit.
    /// </summary>
    public bool ExplainsRefs(IRepository repository, Direction direction) =>
        repository.ReadHead() is var now && (now == Head || now == NextHead)
        && HeadAfter(repository, now, direction == Direction.Forward ? Steps : Undo) == (direction == Direction.Forward
            ? NextHead
            : Head)
        && Steps.All(step => step.Kind != StepKind.SetRef
            || !step.Name.StartsWith(RefNames.Heads, StringComparison.Ordinal)
            || IsBeforeOrAfter(repository, step));

    /// <summary>
    /// The lock does not stop git from making or moving a branch, and either way out would then drop its commits.
    /// </summary>
    private bool IsBeforeOrAfter(IRepository repository, CommitStep step)
    {
        string now = repository.ReadRef(step.Name) is { IsNone: false } id ? id.ToString() : "";
        return now == step.Value
            || Undo.Any(back =>
                back.Kind is StepKind.SetRef or StepKind.DeleteRef && back.Name == step.Name && back.Value == now);
    }

    private static Head HeadAfter(IRepository repository, Head head, IReadOnlyList<CommitStep> steps)
    {
        Dictionary<string, string> moved = [];
        string? branch = head.Branch;
        foreach (var step in steps)
        {
            branch = step.Kind == StepKind.AttachHead ? step.Name : step.Kind == StepKind.DetachHead ? null : branch;
            if (step.Kind is StepKind.SetRef or StepKind.DeleteRef or StepKind.DetachHead)
            {
                moved[step.Kind == StepKind.DetachHead || step.Name == RefNames.Head
                    ? branch ?? RefNames.Head
                    : step.Name] = step.Value;
            }
        }

        return new Head(
            branch,
            !moved.TryGetValue(branch ?? RefNames.Head, out string? id) ? repository.ReadRef(branch ?? RefNames.Head)
                : id == "" ? default
                : ObjectId.Parse(id));
    }

    private static CommitStep? Inverse(IRepository repository, Head head, CommitStep step) => step.Kind switch
    {
        StepKind.SetRef => repository.ReadRef(step.Name) is { IsNone: false } old
            ? new CommitStep(StepKind.SetRef, step.Name, old.ToString(), UndoMessage)
            : new CommitStep(StepKind.DeleteRef, step.Name == RefNames.Head ? head.Branch! : step.Name),
        StepKind.AttachHead or StepKind.DetachHead => head.Branch is null
            ? new CommitStep(StepKind.DetachHead, Value: head.Commit.ToString(), Message: UndoMessage)
            : new CommitStep(StepKind.AttachHead, head.Branch, Message: UndoMessage),
        StepKind.SetConfig => repository.Config.Get(step.Name) is { } value
            ? step with { Value = value }
            : new CommitStep(StepKind.UnsetConfig, step.Name),
        StepKind.SetSparseMode => SparseSettings.ModeStep(SparseSettings.Mode(repository.Config)),
        StepKind.SetSparseFile when SparseSettings.ReadFile(repository) is { } file => SparseSettings.FileStep(file),
        _ => null,
    };
}
