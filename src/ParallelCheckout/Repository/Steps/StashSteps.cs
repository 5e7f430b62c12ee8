using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Repository.Steps;

/// <summary>
/// Puts a stash on top of the list, whatever is there, before the work that it holds leaves the disk.
/// </summary>
internal sealed record PushStash(ObjectId Commit, string Why) : RefStep(RefNames.Stash, Why)
{
    public override StepTime Time => StepTime.BeforeFiles;

    /// <summary>No step if the same stash is on top already, which undoing one would take away.</summary>
    public static Step[] For(IRepository repository, ObjectId commit, string why) =>
        repository.ReadRef(RefNames.Stash) == commit ? [] : [new PushStash(commit, why)];

    public override bool IsAtEnd(IRepository repository) => repository.ReadRef(Name) == Commit;

    public override void Take(IRepository repository)
    {
        if (!IsAtEnd(repository))
        {
            repository.Refs.Move(Name, repository.ReadRef(Name), Commit, Why);
        }
    }

    public override void Undo(IRepository repository)
    {
        if (IsAtEnd(repository))
        {
            StashList.Drop(repository, Commit, DropStash.Copies(repository, Commit) - 1);
        }
    }

    public override void SettleLock(FileRefs refs) => refs.SettleLock(Name, Commit.ToString(), Why);
}

/// <summary>Takes a stash off the list, wherever it is by then, once its work is back for good.</summary>
/// <param name="CopiesLeft">How often the list is to hold the commit afterwards.</param>
internal sealed record DropStash(ObjectId Commit, int CopiesLeft) : Step
{
    public override StepTime Time => StepTime.AfterCommit;

    public static int Copies(IRepository repository, ObjectId commit) =>
        StashList.Read(repository).Count(id => id == commit);

    public override void Take(IRepository repository) => StashList.Drop(repository, Commit, CopiesLeft);
}
