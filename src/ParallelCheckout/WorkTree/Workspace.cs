using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Transport;
using ParallelCheckout.Threading;

namespace ParallelCheckout.WorkTree;

/// <summary>What a command works with: one repository, its objects and files, and the pool.</summary>
internal sealed class Workspace : IDisposable
{
    private IWorkTree? workTree;
    private ObjectReader? reader;

    /// <param name="pool">Given when several repositories share one, as submodules do.</param>
    /// <param name="destination">Where files will be written, if not to the work tree.</param>
    public Workspace(Invocation invocation, IRepository repository, WorkerPool? pool = null, string? destination = null)
    {
        Invocation = invocation;
        Repository = repository;
        Retry = repository.Config.Writing.Retry(invocation.Cancellation);
        Objects = ObjectStore.Open(repository.Layout.ObjectsDirectory, repository.Format, repository.Replacements());
        Objects.Writing = repository.Config.Writing;
        if (Promisor.IsPartialClone(repository.Config))
        {
            Objects.Fetcher = missing =>
                Promisor.Fetch(repository, missing, invocation.Feedback, invocation.Cancellation);
        }

        // Slow objects are met by reading ahead. Only a remote store also wants more workers, to overlap its reads.
        FileStorage = Storage.Probe(destination ?? repository.Layout.Root);
        var storage = Objects.Storage == StorageKind.Remote && FileStorage == StorageKind.Solid
            ? StorageKind.Remote
            : FileStorage;
        Pool = pool
            ?? new WorkerPool(
                invocation.Workers ?? ConfiguredWorkers(repository.Config), storage, invocation.Cancellation);
    }

    public Invocation Invocation { get; }

    public IRepository Repository { get; }

    public ObjectStore Objects { get; }

    /// <summary>For the command's own thread. A worker makes one for itself.</summary>
    public ObjectReader Reader => reader ??= Objects.NewReader();

    public WorkerPool Pool { get; }

    public HeldFileRetry Retry { get; }

    public StorageKind FileStorage { get; }

    /// <summary>The repository is ours, just made, so a setting that its files need may be written unasked.</summary>
    public bool IsNewClone { get; init; }

    public IWorkTree WorkTree => workTree ??= OpenFiles(Repository.Layout.WorkTree
        ?? throw CheckoutException.Fatal(
            $"this operation must be run in a work tree, and '{Repository.Layout.GitDirectory}' has none here. "
            + "Change to one, or use 'pcheckout export'."));

    public static Workspace Open(Invocation invocation) => new(invocation, Repositories.Open(invocation));

    public GitIndex ReadIndex() =>
        IndexReader.Read(Repository.Layout.IndexFile, Repository.Format, () => Objects, Repository.Layout.GitDirectory);

    /// <summary>None for an unborn branch's missing commit.</summary>
    public ObjectId TreeOf(ObjectId commit) => commit.IsNone ? default : Reader.PeelToTree(commit);

    public TreeChange[] ListTree(ObjectId tree) => TreeDiff.List(Objects, tree, Pool);

    public TreeChange[] CompareTrees(ObjectId from, ObjectId to) => TreeDiff.Compare(Objects, from, to, Pool);

    /// <inheritdoc cref="TreeEditor.Apply"/>
    public ObjectId EditTree(ObjectId tree, ReadOnlySpan<TreeChange> changes) =>
        new TreeEditor(Reader, new ObjectWriter(Objects)).Apply(tree, changes);

    public IWorkTree OpenFiles(string root)
    {
        var files = WorkTrees.Open(
            root,
            Repository.Config.Get("core.hideDotFiles") is { } hide && GitConfig.ParseBool(hide) == true
                ? DotFiles.Hidden
                : DotFiles.Visible);
        return new RetryingWorkTree(Invocation.WrapWorkTree?.Invoke(files) ?? files, Retry);
    }

    public void Dispose()
    {
        workTree?.Dispose();
        reader?.Dispose();
        Objects.Dispose();
    }

    /// <summary>As in git, a count below one means a worker for each core.</summary>
    private static int? ConfiguredWorkers(GitConfig config) =>
        config.GetInt("checkout.workers") is not { } count ? null
        : count < 1 ? Environment.ProcessorCount
        : (int)Math.Min(count, int.MaxValue);
}
