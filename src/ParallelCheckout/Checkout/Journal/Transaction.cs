using ParallelCheckout.FileSystem;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Checkout.Journal;

/// <summary>
/// The files that make an operation all or nothing: the lock, the journal and the next index. Renaming
/// the journal to "done" is the moment of commitment; whoever finds that file completes the rest.
/// </summary>
internal sealed class Transaction : IDisposable
{
    private const string Journal = "journal";
    private const string Draft = "journal.new";
    private const string Done = "done";
    private const string Owner = "owner";

    private readonly IRepository repository;
    private readonly WritePolicy policy;
    private readonly string indexFile;

    /// <summary>Makes this the one pcheckout at work here, even if somebody removes git's lock meanwhile.</summary>
    private readonly FileStream owner;
    private GitLock? indexLock;

    private Transaction(IRepository repository, bool needsLock, CancellationToken cancellation)
    {
        (this.repository, policy) = (repository, repository.Config.Writing);
        indexFile = OwnFiles.Followed(repository.Layout.IndexFile);
        owner = AwaitTurn(policy.Retry(cancellation));
        try
        {
            indexLock = needsLock ? GitLock.Take(indexFile, policy, cancellation) : GitLock.TakeOver(indexFile, policy);
            if (FoundStaleLock || IsUnfinished)
            {
                var journal = TryReadJournal(repository);
                (journal?.Header.Steps ?? []).SettleLocks(repository, areUnmarked: journal?.Version < 3);
            }

            if (needsLock && File.Exists(PathOf(repository, Done)))
            {
                CompleteForDeadOwner();
            }
        }
        catch
        {
            Dispose();
            throw;
        }
    }

    /// <summary>
    /// The steps of an operation that had committed when its process died, and has just been completed.
    /// </summary>
    public IReadOnlyList<Step>? FoundCommitted { get; private set; }

    public bool IsUnfinished => HasJournal(repository) || File.Exists(PathOf(repository, Done));

    private bool FoundStaleLock => indexLock is { WasLeftBehind: true };

    private string NextIndex => indexFile + ".pcheckout";

    public static string StateFolder(IRepository repository) => Path.Join(repository.Layout.GitDirectory, "pcheckout");

    /// <summary>Without git's lock, which may be another program's by now.</summary>
    public static Transaction Own(IRepository repository) => new(repository, needsLock: false, default);

    public static Transaction Begin(IRepository repository, CancellationToken cancellation = default) =>
        new(repository, needsLock: true, cancellation);

    public static bool HasLiveOwner(IRepository repository)
    {
        using var handle = GitLock.TryHold(PathOf(repository, Owner), FileMode.OpenOrCreate, FileAccess.Read);
        return handle is null;
    }

    public static bool HasJournal(IRepository repository) => File.Exists(PathOf(repository, Journal));

    public static StoredJournal ReadJournal(IRepository repository)
    {
        try
        {
            return Read(repository, Journal);
        }
        catch (InvalidDataException damage)
        {
            throw CheckoutException.Fatal(
                $"an operation was interrupted, and its journal '{PathOf(repository, Journal)}' cannot be read: "
                + $"{damage.Message}.\n'pcheckout abort --quit' forgets it and leaves the files as they are.",
                damage);
        }
    }

    /// <summary>Null when there is none, or it is damaged.</summary>
    public static StoredJournal? TryReadJournal(IRepository repository) => TryRead(repository, Journal);

    /// <summary>Writes the journal. From here on the lock outlives a failure.</summary>
    public void Record(Action<Stream> writeJournal)
    {
        policy.Write(PathOf(repository, Draft), PathOf(repository, Journal), Flushed.None, writeJournal);
        Replace(PathOf(repository, Draft), PathOf(repository, Journal));
    }

    /// <summary>Writes the next index beside the current one; null keeps the current one.</summary>
    public void Stage(Action<Stream>? writeIndex)
    {
        OwnFiles.Delete(NextIndex);
        if (writeIndex is not null)
        {
            policy.Write(NextIndex, indexFile, Flushed.Index, writeIndex);
        }
    }

    /// <summary>
    /// The point of no return. It puts the index in place, and takes the steps that cannot be undone.
    /// </summary>
    public void Commit(IReadOnlyList<Step> steps)
    {
        Replace(PathOf(repository, Journal), PathOf(repository, Done));
        Complete(steps);
    }

    /// <summary>Drops the journal without a look at the files.</summary>
    public void Forget()
    {
        OwnFiles.Delete(NextIndex);
        OwnFiles.Delete(PathOf(repository, Journal));
    }

    public void Dispose()
    {
        using var own = owner;
        using var held = indexLock;
        indexLock = null;

        // Without the lock, `git commit -a` could commit half of another branch.
        if (held is not null && IsUnfinished)
        {
            held.LeaveBehind();
        }
    }

    private static string PathOf(IRepository repository, string name) => Path.Join(StateFolder(repository), name);

    private static StoredJournal Read(IRepository repository, string name)
    {
        using var folder = WorkTrees.Open(StateFolder(repository));
        var written = folder.Stat(GitPath.From(name)).Stat.Modified;
        return StoredJournal.Parse(OwnFiles.Read(PathOf(repository, name), OwnFiles.ListLimitBytes) ?? [], written);
    }

    private static StoredJournal? TryRead(IRepository repository, string name)
    {
        try
        {
            return File.Exists(PathOf(repository, name)) ? Read(repository, name) : null;
        }
        catch (InvalidDataException)
        {
            return null;
        }
    }

    private FileStream AwaitTurn(HeldFileRetry retry)
    {
        policy.CreateFolder(StateFolder(repository));
        long waited = 0;
        do
        {
            if (GitLock.TryHold(PathOf(repository, Owner), FileMode.OpenOrCreate) is { } held)
            {
                policy.Share(held.Name);
                return held;
            }
        }
        while (retry.Pause(ref waited));

        throw CheckoutException.Fatal(
            $"Unable to create '{indexFile}{GitLock.Suffix}': File exists.\n{GitPhrases.AnotherProcess} "
            + $"another pcheckout is running in '{repository.Layout.Root}'. Wait for it to end.");
    }

    private void CompleteForDeadOwner()
    {
        // If somebody removed our lock, git may have gone on since; the index and the steps that wait are then stale.
        if (!FoundStaleLock)
        {
            OwnFiles.Delete(NextIndex);
        }

        FoundCommitted = (FoundStaleLock ? TryRead(repository, Done)?.Header.Steps : null) ?? [];
        Complete(FoundCommitted);
    }

    private void Complete(IReadOnlyList<Step> steps)
    {
        if (File.Exists(NextIndex))
        {
            Replace(NextIndex, indexFile);
        }

        try
        {
            steps.Take(repository, StepTime.AfterCommit);
        }
        finally
        {
            // A step that fails is reported once, and does not keep the lock for ever.
            OwnFiles.Delete(PathOf(repository, Done));
        }
    }

    private void Replace(string source, string destination) => OwnFiles.Replace(source, destination, policy.Retry());
}
