using ParallelCheckout.FileSystem;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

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

    private readonly IRepository repository;
    private readonly IndexLock indexLock;
    private bool isOver;

    private Transaction(IRepository repository)
    {
        this.repository = repository;
        indexLock = new IndexLock(repository.Layout, StateFolder(repository));
    }

    /// <summary>
    /// The steps of an operation that had committed when its process died, and has just been completed.
    /// </summary>
    public IReadOnlyList<Step>? FoundCommitted { get; private set; }

    public bool IsUnfinished => HasJournal(repository) || File.Exists(PathOf(repository, Done));

    public bool FoundStaleLock => indexLock.WasLeftBehind;

    private string NextIndex => repository.Layout.IndexFile + ".pcheckout";

    public static string StateFolder(IRepository repository) => Path.Join(repository.Layout.GitDirectory, "pcheckout");

    /// <summary>Without git's lock, which may be another program's by now.</summary>
    public static Transaction Own(IRepository repository) => new(repository);

    public static Transaction Begin(IRepository repository)
    {
        var transaction = new Transaction(repository);
        try
        {
            transaction.indexLock.Take();
            if (File.Exists(PathOf(repository, Done)))
            {
                transaction.CompleteForDeadOwner();
            }

            return transaction;
        }
        catch
        {
            transaction.Dispose();
            throw;
        }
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
        WriteFile(PathOf(repository, Draft), writeJournal);
        Replace(PathOf(repository, Draft), PathOf(repository, Journal));
    }

    /// <summary>Writes the next index beside the current one; null keeps the current one.</summary>
    public void Stage(Action<Stream>? writeIndex)
    {
        OwnFiles.Delete(NextIndex);
        if (writeIndex is not null)
        {
            WriteFile(NextIndex, writeIndex);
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
        if (!isOver)
        {
            isOver = true;
            using var owner = indexLock;

            // Without the lock, `git commit -a` could commit half of another branch.
            if (!IsUnfinished)
            {
                owner.Release();
            }
        }
    }

    private static string PathOf(IRepository repository, string name) => Path.Join(StateFolder(repository), name);

    private static StoredJournal Read(IRepository repository, string name)
    {
        using var folder = WorkTrees.Open(StateFolder(repository));
        var written = folder.Stat(GitPath.From(name)).Stat.Modified;
        return StoredJournal.Parse(File.ReadAllBytes(PathOf(repository, name)), written);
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

    private static void WriteFile(string path, Action<Stream> write)
    {
        try
        {
            using var file = OwnFiles.Create(path);
            write(file);
        }
        catch
        {
            OwnFiles.Delete(path);
            throw;
        }
    }

    private void CompleteForDeadOwner()
    {
        // If somebody removed our lock, git may have gone on since; the index and the steps that wait are then stale.
        if (!indexLock.WasLeftBehind)
        {
            OwnFiles.Delete(NextIndex);
        }

        FoundCommitted = (indexLock.WasLeftBehind ? TryRead(repository, Done)?.Header.Steps : null) ?? [];
        Complete(FoundCommitted);
    }

    private void Complete(IReadOnlyList<Step> steps)
    {
        if (File.Exists(NextIndex))
        {
            Replace(NextIndex, repository.Layout.IndexFile);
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

    private void Replace(string source, string destination) => OwnFiles.Replace(
        source, destination, new HeldFileRetry(Workspace.LockTimeout(repository.Config), CancellationToken.None));
}
