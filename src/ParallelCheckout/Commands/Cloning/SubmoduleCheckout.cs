using System.Collections.Concurrent;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Submodules;
using ParallelCheckout.Threading;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Cloning;

internal sealed record SubmoduleRequest
{
    /// <summary>None means all.</summary>
    public IReadOnlyList<string> Pathspecs { get; init; } = [];

    /// <summary>Whether submodules that the user has not asked for yet are noted in the settings first.</summary>
    public bool Initializes { get; init; }

    public bool IsRecursive { get; init; }

    /// <summary>Discards local changes in the submodules.</summary>
    public bool IsForced { get; init; }

    /// <summary>"checkout", "merge" or "rebase"; null leaves it to each submodule's settings.</summary>
    public string? Mode { get; init; }

    /// <summary>Whether each goes to the tip of its remote branch, in place of its recorded commit.</summary>
    public bool FollowsRemote { get; init; }

    /// <summary>Whether a submodule that has its repository may download more.</summary>
    public bool Fetches { get; init; } = true;

    /// <summary>What a new clone leaves out until it is needed.</summary>
    public string? Filter { get; init; }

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
internal sealed class SubmoduleCheckout(Workspace top, SubmoduleRequest request, CheckoutReport report)
{
    /// <summary>A download mostly waits, and servers turn away a client that opens very many connections.</summary>
    private const int UsualJobs = 8;
    private const int DeepestNesting = 32;

    private readonly List<Workspace> opened = [];

    /// <summary>As in git, one submodule's failure does not hold the others back.</summary>
    private readonly ConcurrentQueue<CheckoutException> failures = new();

    private Feedback Feedback => top.Invocation.Feedback;

    /// <summary>Adds what is written to <paramref name="report"/>.</summary>
    public static CheckoutReport Run(Workspace top, SubmoduleRequest request, CheckoutReport report) =>
        new SubmoduleCheckout(top, request, report).Run();

    private CheckoutReport Run()
    {
        try
        {
            var level = new SubmoduleChoice(top, prefix: default, request, Shown).Choose();
            for (int depth = 1; level.Count > 0; depth++)
            {
                if (depth > DeepestNesting)
                {
                    throw SubmoduleMap.Hostile(level[0].Submodule, $"is nested more than {DeepestNesting} deep");
                }

                var sound = RunLevel(level);
                level = request.IsRecursive ? [.. sound.SelectMany(Inner)] : [];
            }
        }
        finally
        {
            opened.ForEach(workspace => workspace.Dispose());
        }

        foreach (var further in failures.Skip(1))
        {
            Feedback.Warn(further.Message);
        }

        return failures.TryPeek(out var first) ? throw first : report;
    }

    /// <summary>A path as seen from the folder that the command started in.</summary>
    private GitPath Shown(GitPath fromTop) => new(fromTop.RelativeTo(top.Repository.Layout.Prefix));

    private List<SubmoduleJob> Inner(SubmoduleJob job)
    {
        List<SubmoduleJob> inner = [];
        Succeeds(() =>
        {
            opened.Add(job.Open(job.Parent.Invocation));
            inner = new SubmoduleChoice(opened[^1], job.PathFromTop, request with { Pathspecs = [] }, Shown).Choose();
        });
        return inner;
    }

    private bool Succeeds(Action step)
    {
        try
        {
            step();
            return true;
        }
        catch (CheckoutException failure)
        {
            failures.Enqueue(failure);
            return false;
        }
    }

    private WorkerPool NewPool()
    {
        long jobs = request.Jobs ?? top.Repository.Config.GetInt("submodule.fetchJobs") ?? UsualJobs;
        int workers = jobs < 1 ? UsualJobs : (int)Math.Min(jobs, PoolTuner.MostWorkers);
        return new WorkerPool(workers, StorageKind.Solid, top.Invocation.Cancellation);
    }

    /// <summary>Returns the jobs that did not fail.</summary>
    private List<SubmoduleJob> RunLevel(List<SubmoduleJob> level)
    {
        var clones = level.FindAll(job => job.Url is not null);
        SubmoduleStorage.Try(clones.ConvertAll(job => (job.Submodule, job.GitDirectory)));
        var progress = new SubmoduleProgress(Feedback, level.Count);
        var runner = new SubmoduleRunner(request);
        var results = new SubmoduleResult?[level.Count];
        bool[] isSound = new bool[level.Count];
        NewPool().Run(level.Count, () => Stream.Null, (_, i) =>
        {
            isSound[i] = Succeeds(() => results[i] = runner.Run(level[i], progress.NewPart()));
            progress.FinishPart();
        });
        progress.Finish();
        foreach (var (job, result) in level.Zip(results))
        {
            if (result is not null)
            {
                Feedback.Print($"Submodule path '{Shown(job.PathFromTop)}': {result.Deed}");
                report.Include(job.PathFromTop, result.Report);
            }
        }

        return [.. level.Where((_, i) => isSound[i])];
    }
}
