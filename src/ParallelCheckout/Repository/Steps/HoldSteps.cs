using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Repository.Steps;

/// <summary>
/// Keeps a commit from git's pruning while an operation is unfinished, by a ref that every work tree sees. Each work
/// tree has two: one for its autostash, which any of them could pop from the stash list, and one for its result.
/// </summary>
/// <param name="Why">What the stash list is to call an autostash, should the command be given up.</param>
internal sealed record Hold(string Name, ObjectId Commit, string Why = "") : RefStep(Name, Why)
{
    public override StepTime Time => StepTime.BeforeFiles;

    public static string OfAutostash(IRepository repository) => NameIn(repository.Layout, "autostash");

    public static string OfResult(IRepository repository) => NameIn(repository.Layout, "result");

    public override bool IsAtEnd(IRepository repository) => repository.ReadRef(Name) == Commit;

    public override void Take(IRepository repository)
    {
        new RequireObjects([Commit]).Take(repository);
        MoveRef.FromCurrent(repository, Name, Commit).Take(repository);
    }

    public override void Undo(IRepository repository) => new Release(Name).Take(repository);

    public override void SettleLock(FileRefs refs) => refs.SettleLock(Name, Commit.ToString(), "");

    private static string NameIn(RepositoryLayout layout, string what)
    {
        // Earlier versions have left holds under the plain name, up to this length.
        const int LongestPlain = 249;
        string name = layout.GitDirectory == layout.CommonDirectory
            ? what
            : $"{what}-{Convert.ToHexStringLower(GitPath.From(Path.GetFileName(layout.GitDirectory)).Span)}";
        return $"refs/pcheckout/{(name.Length <= LongestPlain ? name : NameLimit.Shortened(name))}";
    }
}

/// <summary>Ends a <see cref="Hold"/>, once the refs, the index or git's state files name what it held.</summary>
internal sealed record Release(string Name) : Step
{
    public override StepTime Time => StepTime.AfterCommit;

    public override void Take(IRepository repository)
    {
        if (MoveRef.FromCurrent(repository, Name, default) is { From.IsNone: false } deletion)
        {
            deletion.Take(repository);
        }
    }
}

/// <summary>
/// Stops the operation before any ref moves if git has pruned objects that were made before the hold.
/// </summary>
internal sealed record RequireObjects(IReadOnlyList<ObjectId> Ids) : Step
{
    public override void Take(IRepository repository)
    {
        string folder = repository.Layout.ObjectsDirectory;
        var packed = Ids.Where(id => !File.Exists(LooseObject.PathOf(folder, id))).ToList();
        using var objects = packed.Count == 0 ? null : ObjectStore.Open(folder, repository.Format);
        if (packed.Find(id => id != repository.Format.EmptyTree && !objects!.Contains(id)) is { IsNone: false } gone)
        {
            throw RefMovedException.Pruned(gone);
        }
    }
}
