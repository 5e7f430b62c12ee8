using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Planning;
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

    /// <summary>Whether an operation had committed when its process died, and has just been completed.</summary>
    public bool FoundCommitted { get; private set; }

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

    public static JournalHeader ReadOperation(IRepository repository) =>
        Read(repository, reader => reader.ReadOperation());

    /// <summary>Refuses when the index or HEAD is no longer what the journal was written for.</summary>
    public static (JournalHeader JournalHeader, Plan Plan) ReadJournal(
        IRepository repository, GitIndex index, Direction direction) => Read(repository, reader =>
        {
            using var folder = WorkTrees.Open(StateFolder(repository));
            var operation = reader.ReadOperation() with { Recorded = folder.Stat(GitPath.From(Journal)).Stat.Modified };
            bool sameIndex = index.Checksum == operation.IndexChecksum
                && (index.Checksum != repository.Format.Zero || index.Written == operation.IndexWritten);
            return sameIndex && operation.ExplainsRefs(repository, direction)
                ? (operation, reader.ReadPlan(index))
                : throw CheckoutException.Refused(
                    $"{(sameIndex ? "the branch or HEAD" : "the index")} has changed since '{operation.Description}' "
                    + $"was interrupted, so it cannot be {(direction == Direction.Forward ? "finished" : "undone")}.\n"
                    + "'pcheckout abort --quit' forgets it and leaves the files as they are.");
        });

    /// <summary>Writes the journal. From here on the lock outlives a failure.</summary>
    public void Record(JournalHeader operation, Plan plan)
    {
        WriteFile(PathOf(repository, Draft), file =>
        {
            using var writer = new JournalWriter(file);
            writer.Write(operation, plan);
        });
        File.Move(PathOf(repository, Draft), PathOf(repository, Journal), overwrite: true);
    }

    /// <summary>Writes the next index beside the current one; null keeps the current one.</summary>
    public void Stage(Action<Stream>? writeIndex)
    {
        File.Delete(NextIndex);
        if (writeIndex is not null)
        {
            WriteFile(NextIndex, writeIndex);
        }
    }

    /// <summary>
    /// Moves the refs while the journal can still take that back, then commits and lets go of the lock.
    /// </summary>
    public void Commit(
        IReadOnlyList<CommitStep> steps, Action<IRepository, IReadOnlyList<CommitStep>> take, Action beforeUnlock)
    {
        take(repository, [.. steps.Where(step => step.Kind != StepKind.EndMerge)]);
        File.Move(PathOf(repository, Journal), PathOf(repository, Done), overwrite: true);
        Complete(steps);
        beforeUnlock();
        Dispose();
    }

    /// <summary>Drops the journal without a look at the files.</summary>
    public void Forget()
    {
        File.Delete(NextIndex);
        File.Delete(PathOf(repository, Journal));
    }

    public void Dispose()
    {
        if (!isOver)
        {
            isOver = true;
            using var owner = indexLock;

            // Without the lock, `git commit -a` could commit half of another branch.
            if (!HasJournal(repository) && !File.Exists(PathOf(repository, Done)))
            {
                owner.Release();
            }
        }
    }

    private static string PathOf(IRepository repository, string name) => Path.Join(StateFolder(repository), name);

    private static T Read<T>(IRepository repository, Func<JournalReader, T> read)
    {
        using var reader = new JournalReader(new FileStream(
            PathOf(repository, Journal), FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete));
        try
        {
            return read(reader);
        }
        catch (InvalidDataException damage)
        {
            throw CheckoutException.Fatal(
                "an operation was interrupted, "
                    + $"and its journal '{PathOf(repository, Journal)}' cannot be read: {damage.Message}.\n"
                + "'pcheckout abort --quit' forgets it and leaves the files as they are.",
                damage);
        }
    }

    private static void WriteFile(string path, Action<Stream> write)
    {
        try
        {
            using var file = new FileStream(
                path, FileMode.Create, FileAccess.Write, FileShare.Read, bufferSize: 1 << 16);
            write(file);
        }
        catch
        {
            File.Delete(path);
            throw;
        }
    }

    private void CompleteForDeadOwner()
    {
        // If somebody removed our lock, git may have written a newer index since; the one that waits is then stale.
        if (!indexLock.WasLeftBehind)
        {
            File.Delete(NextIndex);
        }

        FoundCommitted = true;
        Complete([]);
    }

    private void Complete(IReadOnlyList<CommitStep> steps)
    {
        if (File.Exists(NextIndex))
        {
            var retry = new HeldFileRetry(Workspace.LockTimeout(repository.Config), CancellationToken.None);
            OwnFiles.Replace(NextIndex, repository.Layout.IndexFile, retry);
        }

        File.Delete(PathOf(repository, Done));
        CommitSteps.Apply(repository, [.. steps.Where(step => step.Kind == StepKind.EndMerge)]);
    }
}
