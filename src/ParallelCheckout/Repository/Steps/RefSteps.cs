using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Repository.Steps;

/// <summary>A step that moves a ref, and only from where the command read it.</summary>
/// <param name="Name">The ref's full name.</param>
/// <param name="Why">For the reflog.</param>
internal abstract record RefStep(string Name, string Why) : Step
{
    protected const string UndoMessage = "pcheckout: abort";

    /// <summary>Refs such as ORIG_HEAD are notes that any command overwrites, so they hold nobody's work.</summary>
    public bool IsGuarded => Name == RefNames.Head || Name.Contains('/');

    public virtual bool IsAtStart(IRepository repository) => true;

    public abstract bool IsAtEnd(IRepository repository);

    public override void Check(IRepository repository) => AwaitUnlocked(repository, repository.Refs.FileToLock(Name));

    /// <summary>Deals with the lock that a process left when it was killed in this step or in its undoing.</summary>
    public abstract void SettleLock(FileRefs refs);
}

/// <summary>Creates, moves or deletes a ref; none stands for no ref. HEAD is meant only where it is detached.</summary>
internal sealed record MoveRef(string Name, ObjectId From, ObjectId To, string Why) : RefStep(Name, Why)
{
    /// <summary>Moves the current branch, or a detached HEAD.</summary>
    public static MoveRef OfHead(Head head, ObjectId to, string why) =>
        new(head.Branch ?? RefNames.Head, head.Commit, to, why);

    /// <summary>Moves a ref from where it is now.</summary>
    public static MoveRef FromCurrent(IRepository repository, string name, ObjectId to, string why = "") =>
        new(name, repository.ReadRef(name), to, why);

    public override bool IsAtStart(IRepository repository) => IsAt(repository, From);

    public override bool IsAtEnd(IRepository repository) => IsAt(repository, To);

    public override void Check(IRepository repository)
    {
        base.Check(repository);
        if (From.IsNone && Name.Contains('/') && RefInTheWay(repository) is { } other)
        {
            throw CheckoutException.Fatal($"cannot create '{Name}' because '{other}' exists; choose another name.");
        }
    }

    public override void Take(IRepository repository) =>
        repository.Refs.Move(Name, IsGuarded ? From : repository.ReadRef(Name), To, Why);

    public override void Undo(IRepository repository)
    {
        if (From != To && IsAtEnd(repository))
        {
            repository.Refs.Move(Name, To, From, UndoMessage);
        }
    }

    public override void SettleLock(FileRefs refs)
    {
        refs.SettleLock(Name, To.ToString(), Why);
        refs.SettleLock(Name, From.ToString(), UndoMessage);
    }

    private bool IsAt(IRepository repository, ObjectId id) =>
        Name == RefNames.Head ? repository.ReadHead() == new Head(null, id) : repository.ReadRef(Name) == id;

    /// <summary>A ref's name cannot be another's folder.</summary>
    private string? RefInTheWay(IRepository repository) =>
        GitPath.From(Name).Folders().Select(folder => folder.ToText())
            .FirstOrDefault(folder => !repository.ReadRef(folder).IsNone)
        ?? repository.Refs.List(Name + "/").FirstOrDefault()?.Name;
}

/// <summary>Attaches HEAD to a branch, or detaches it.</summary>
internal sealed record MoveHead(Head From, Head To, string Why) : RefStep(RefNames.Head, Why)
{
    public override bool IsAtStart(IRepository repository) => From.IsSamePlace(repository.ReadHead());

    public override bool IsAtEnd(IRepository repository) => repository.ReadHead() == To;

    public override void Take(IRepository repository)
    {
        // With the files of another commit, the next commit would revert what the branch has gained.
        if (To.Branch is { } branch && repository.ReadRef(branch) != To.Commit)
        {
            throw new RefMovedException(branch);
        }

        repository.Refs.MoveHead(From, To, Why);
    }

    public override void Undo(IRepository repository)
    {
        if (!From.IsSamePlace(To) && IsAtEnd(repository))
        {
            repository.Refs.MoveHead(To, From, UndoMessage);
        }
    }

    public override void SettleLock(FileRefs refs)
    {
        refs.SettleLock(Name, FileRefs.TextOf(To), Why);
        refs.SettleLock(Name, FileRefs.TextOf(From), UndoMessage);
    }
}
