using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Transport;
using ParallelCheckout.Threading;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands;

/// <summary>A download and the first checkout of it, for a clone or a submodule.</summary>
internal sealed class OnePassClone : IDisposable
{
    private readonly CloneDownload download;
    private readonly Invocation invocation;
    private WorkerPool? pool;

    /// <summary>Returns when the pack is about to come, or the download has ended.</summary>
    /// <param name="pool">Given when several clones share one.</param>
    public OnePassClone(CloneSource source, string folder, Invocation invocation, WorkerPool? pool = null)
    {
        this.pool = pool;
        download = new CloneDownload(source, folder, invocation);
        this.invocation = invocation with { Directory = folder, Feedback = download.Feedback };
    }

    public IRepository Open() => Repositories.Reopen(invocation.Directory, invocation);

    public Workspace NewWorkspace() => new(invocation, Open(), pool) { IsNewClone = true };

    /// <summary>Returns when the repository is whole.</summary>
    public void Download()
    {
        if (download.OffersPack)
        {
            using var workspace = NewWorkspace();
            pool = workspace.Pool;
            download.TryTake(workspace.Repository, pool);
        }

        download.Finish();
    }

    public CheckoutReport Describe(CheckoutReport report)
    {
        report.Download = new DownloadReport(download.WhyNotIndexed, 0);
        return report;
    }

    public void Dispose() => download.Dispose();
}
