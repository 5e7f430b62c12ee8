using ParallelCheckout.Checkout;
using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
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
    private EarlyCheckout? early;

    /// <summary>Returns when the pack is about to come, or the repository is whole.</summary>
    /// <param name="pool">Given when several clones share one.</param>
    public OnePassClone(CloneSource source, string folder, Invocation invocation, WorkerPool? pool = null)
    {
        (this.source, this.pool) = (source, pool);
        download = new CloneDownload(source, folder, invocation);
        this.invocation = invocation with { Directory = folder, Feedback = download.Feedback };
    }

    public IRepository Open() => Repositories.Reopen(invocation.Directory, invocation);

    public Workspace NewWorkspace() => new(invocation, Open(), pool) { IsNewClone = true };

    /// <summary>What HEAD will probably be; none if that is not known.</summary>
    public ObjectId GuessHead() => download.GuessHead();

    /// <summary>Returns when the repository is whole and every check of it has passed.</summary>
    /// <param name="expected">What <see cref="CheckOut"/> will be asked for, or none.</param>
    public void Download(ObjectId expected)
    {
        if (download.OffersPack)
        {
            early = new EarlyCheckout(NewWorkspace());
            pool = early.Workspace.Pool;
            if (download.TryTake(early.Workspace.Repository, pool) is { } arriving
                && !expected.IsNone
                && GainsFromEarlyFiles(early.Workspace))
            {
                early.TryWrite(expected, arriving, MayLeaveOutLateFolders(early.Workspace));
            }
        }

        download.Finish();
    }

    /// <param name="workspace">One that was opened after the download.</param>
    /// <param name="commit">None writes no files.</param>
    public CheckoutReport CheckOut(Workspace workspace, ObjectId commit, IReadOnlyList<Step> steps)
    {
        // Replace refs come only with the others, after the pack.
        bool wasForeseen = !commit.IsNone && early?.Commit == commit && workspace.Repository.Replacements().Count == 0;
        long filesWrittenEarly = wasForeseen ? early!.FilesWritten : 0;
        bool isWhole = wasForeseen && !early!.IsPartial;
        var report = wasForeseen ? early!.Finish(isWhole ? steps : []) : null;
        early?.Dispose();
        early = null;
        if (!isWhole && !commit.IsNone)
        {
            report = Joined(report, CheckOutLate(workspace, commit, steps));
        }

        report ??= new CheckoutReport();
        report.Download = new DownloadReport(download.WhyNotIndexed, filesWrittenEarly);
        return report;
    }

    public void Dispose()
    {
        using (download)
        {
            early?.Dispose();
        }
    }

    private static CheckoutReport Joined(CheckoutReport? first, CheckoutReport second)
    {
        if (first is not null)
        {
            // The second names all that is skipped by then.
            first.Skipped = [];
            second.Include(default, first);
            second.Phases.InsertRange(0, first.Phases);
        }

        return second;
    }

    /// <summary>Leaves alone what the index has already.</summary>
    private static CheckoutReport CheckOutLate(Workspace workspace, ObjectId commit, IReadOnlyList<Step> steps)
    {
        using var operation = Operation.Begin(workspace, "clone");
        using var reader = workspace.Objects.NewReader();
        var edits = operation.TwoWay(default, reader.PeelToTree(commit));
        return operation.Run(edits with { Origin = new ContentOrigin(RefNames.Head, commit) }, steps);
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
