using ParallelCheckout.Checkout;
using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Hooks;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.Repository.Transport;
using ParallelCheckout.Threading;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Cloning;

/// <summary>
/// A download and its first checkout, for a clone or a submodule. The files of the commit that is expected are written
/// while the pack arrives. They are provisional: if anything turns out otherwise they go, and the checkout starts over.
/// </summary>
internal sealed class OnePassClone : IDisposable
{
    private readonly CloneSource source;
    private readonly CloneDownload download;
    private readonly Invocation invocation;
    private WorkerPool? pool;

    /// <summary>Returns when the pack is about to come, or the repository is whole.</summary>
    /// <param name="pool">Given when several clones share one.</param>
    public OnePassClone(CloneSource source, string folder, Invocation invocation, WorkerPool? pool = null)
    {
        (this.source, this.pool) = (source, pool);
        download = new CloneDownload(source, folder, invocation);
        this.invocation = invocation with { Directory = folder, Feedback = download.Feedback };
    }

    /// <summary>The new repository, once every check of its download has passed; until then null.</summary>
    public Workspace? Whole { get; private set; }

    public IRepository Open() => Repositories.Reopen(invocation.Directory, invocation);

    /// <summary>Ends the download, and checks out HEAD.</summary>
    /// <param name="expected">What HEAD will be then, or none. Null takes the server's word for it.</param>
    /// <param name="whenWhole">
    /// Called once the download has ended, and may move HEAD. It returns the commit that the hook is to be told HEAD
    /// came from, or null for no checkout.
    /// </param>
    public CheckoutReport Run(ObjectId? expected, Func<Workspace, ObjectId?> whenWhole)
    {
        var ending = new Lazy<ObjectId?>(() =>
        {
            download.Finish();
            return whenWhole(Whole = NewWorkspace());
        });
        var report = download.OffersPack ? TryEarly(expected ?? download.LikelyHead, ending) : null;
        if (ending.Value is { } previous && Whole!.Repository.ReadHead().Commit is { IsNone: false } commit)
        {
            if (report is not null)
            {
                var hook = PostCheckout.OfBranch(Whole.Repository, previous, commit);
                HookRunner.Run(Whole.Repository, hook, invocation.Feedback);
                return report;
            }

            report = FirstCheckout.Run(Whole, previous);
        }

        report ??= new CheckoutReport();
        report.Download = new DownloadReport(download.WhyNotIndexed, FilesWrittenEarly: 0);
        return report;
    }

    public void Dispose()
    {
        using (download)
        {
            Whole?.Dispose();
        }
    }

    /// <summary>
    /// Only a full disk stops the download. Any other failure before the pack has ended is met again by the ordinary
    /// checkout, which can then say that the download is kept; and a fault of the pack's is met when that is finished.
    /// </summary>
    private static bool MayPass(Exception failure) => failure is CheckoutException or IOException
        && (failure.InnerException ?? failure) is not FileSystemException { Error: FileError.NoSpace };

    private Workspace NewWorkspace() => new(invocation, Open(), pool) { IsNewClone = true };

    /// <summary>Takes the pack, and checks out while it arrives. With no report, no file of that is left.</summary>
    private CheckoutReport? TryEarly(ObjectId expected, Lazy<ObjectId?> ending)
    {
        using var workspace = NewWorkspace();
        var objects = workspace.Objects;
        pool = workspace.Pool;
        if (download.TryTake(workspace.Repository, pool) is not { } arriving
            || expected.IsNone
            || !GainsFromEarlyFiles(workspace))
        {
            return null;
        }

        bool wasForeseen = false;
        try
        {
            objects.Arriving = arriving;
            using var reader = objects.NewReader();
            var commit = reader.PeelToCommit(expected);
            using var operation = Operation.Begin(workspace, "clone");
            var tree = reader.PeelToTree(commit);
            bool mayLeaveOut = MayLeaveOutLateFolders(workspace) && arriving.TypeOf(tree) is not null;
            var soFar = mayLeaveOut ? new TreesSoFar(arriving) : null;
            objects.Arriving = soFar ?? arriving;
            Edits List() => operation.TwoWay(default, tree) with { Origin = new ContentOrigin(RefNames.Head, commit) };
            var edits = List();
            objects.Arriving = arriving;
            return operation.Run(edits, [], late: new(arriving, () =>
            {
                AwaitProof(commit);
                return soFar is { IsPartial: true } ? List() : null;
            }));
        }
        catch (Exception failure) when (!wasForeseen && MayPass(failure))
        {
            return null;
        }

        void AwaitProof(ObjectId commit)
        {
            objects.Arriving = null;

            // Replace refs come only with the others, after the pack.
            wasForeseen = ending.Value is not null
                && Whole!.Repository.ReadHead().Commit == commit
                && Whole.Repository.Replacements().Count == 0;
            if (!wasForeseen)
            {
                throw CheckoutException.Refused("HEAD has other files than the server's first answer led to.");
            }

            objects.Rescan();
        }
    }

    /// <summary>
    /// Git sends a tree that it holds as a delta among the blobs. Without a history, waiting for the last tree would be
    /// waiting for the end. But who asks for a refusal before any write needs all the names first.
    /// </summary>
    private bool MayLeaveOutLateFolders(Workspace workspace) =>
        source.Has("--depth")
        && workspace.Repository.Config.GetBool("pcheckout.strict") != true
        && workspace.Repository.Config.Get("pcheckout.invalidNames") != "fail";

    /// <summary>
    /// A partial clone's pack lacks the blobs. And any pack lists a folder's files together, while a share serves one
    /// folder's requests one at a time.
    /// </summary>
    private bool GainsFromEarlyFiles(Workspace workspace) =>
        !invocation.DryRun && !source.Has("--filter") && workspace.FileStorage != StorageKind.Remote;
}
