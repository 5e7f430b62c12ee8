using ParallelCheckout.FileSystem;
using ParallelCheckout.Submodules;
using ParallelCheckout.Threading;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands;

internal sealed record SubmoduleRequest
{
    /// <summary>None means all.</summary>
    public IReadOnlyList<string> Pathspecs { get; init; } = [];

    /// <summary>Whether submodules that the user has not asked for yet are noted in the settings first.</summary>
    public bool Initializes { get; init; }

    public bool IsRecursive { get; init; }

    /// <summary>Discards local changes in the submodules.</summary>
    public bool IsForced { get; init; }

    /// <summary>Null is the whole history, unless .gitmodules recommends otherwise.</summary>
    public int? Depth { get; init; }

    /// <summary>Null leaves it to git, for which a depth implies it.</summary>
    public bool? IsSingleBranch { get; init; }

    /// <summary>How many submodules at once; null leaves it to submodule.fetchJobs.</summary>
    public int? Jobs { get; init; }
}

/// <summary>
/// <c>submodule update</c>, and the submodules of a clone: brings each to the commit that its superproject records.
/// All at one level of nesting are chosen first, one by one, and are then downloaded and checked out side by side.
/// </summary>
internal static class SubmoduleCheckout
{
    /// <summary>A download mostly waits, and servers turn away a client that opens very many connections.</summary>
    private const int UsualJobs = 8;
    private const int DeepestNesting = 32;

    /// <summary>Adds what is written to <paramref name="report"/>.</summary>
    public static CheckoutReport Run(Workspace top, SubmoduleRequest request, CheckoutReport report)
    {
        long jobs = request.Jobs ?? top.Repository.Config.GetInt("submodule.fetchJobs") ?? UsualJobs;
        int workers = jobs < 1 ? UsualJobs : (int)Math.Min(jobs, PoolTuner.MostWorkers);
        var pool = new WorkerPool(workers, StorageKind.Solid, top.Invocation.Cancellation);
        List<Workspace> opened = [];
        try
        {
            var level = new SubmoduleChoice(top, prefix: default, request).Choose();
            for (int depth = 1; level.Count > 0; depth++)
            {
                if (depth > DeepestNesting)
                {
                    throw SubmoduleMap.Hostile(level[0].Submodule, $"is nested more than {DeepestNesting} deep");
                }

                RunLevel(level, request, pool, report);
                level = request.IsRecursive ? [.. level.SelectMany(job => Inner(job, request, opened))] : [];
            }

            return report;
        }
        finally
        {
            opened.ForEach(workspace => workspace.Dispose());
        }
    }

    private static List<SubmoduleJob> Inner(SubmoduleJob job, SubmoduleRequest request, List<Workspace> opened)
    {
        opened.Add(job.Open(job.Parent.Invocation));
        return new SubmoduleChoice(opened[^1], job.PathFromTop, request with { Pathspecs = [] }).Choose();
    }

    private static void RunLevel(
        List<SubmoduleJob> level, SubmoduleRequest request, WorkerPool pool, CheckoutReport report)
    {
        using var storage = new SubmoduleStorage();
        storage.Reserve([.. level.Where(job => job.Url is not null).Select(job => (job.Submodule, job.GitDirectory))]);
        var progress = new SubmoduleProgress(level[0].Parent.Invocation.Feedback, level.Count);
        var runner = new SubmoduleRunner(request, storage);
        var reports = new CheckoutReport[level.Count];
        pool.Run(level.Count, () => Stream.Null, (_, i) =>
        {
            reports[i] = runner.Run(level[i], progress.NewPart());
            progress.FinishPart();
        });
        progress.Finish();
        foreach (var (job, inner) in level.Zip(reports))
        {
            report.Include(job.PathFromTop, inner);
            report.HookExitCode = report.HookExitCode != 0 ? report.HookExitCode : inner.HookExitCode;
        }
    }
}
