using System.Diagnostics;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Objects.Indexing;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Repository.Transport;

/// <summary>
/// A running <c>git clone --no-checkout</c>, which makes a repository with HEAD set but neither an index nor files.
/// Git keeps the network, the refs and the settings; the pack comes to our indexer wherever that can do all that
/// git's would.
/// </summary>
internal sealed class CloneDownload : IDisposable
{
    private const string Setting = "pcheckout.onePassClone";

    private readonly CloneSource source;
    private readonly CloneProgress progress;
    private readonly StandInFolder? standIn;
    private readonly CancellationTokenSource stop;
    private readonly Task git;
    private readonly IndexPackRequest? request;
    private PackIndexer? indexer;
    private PackCompanions companions = new();

    /// <summary>Returns when the pack is about to come, or the repository is whole.</summary>
    public CloneDownload(CloneSource source, string folder, Invocation invocation)
    {
        this.source = source;
        progress = new CloneProgress(invocation.Feedback);
        stop = CancellationTokenSource.CreateLinkedTokenSource(invocation.Cancellation);
        if (Programs.Find("git") is null)
        {
            WhyNotIndexed = "git is not on PATH";
            LibGit2Transport.Clone(source, folder, invocation);
            git = Task.CompletedTask;
            return;
        }

        var start = Command(folder, invocation);
        WhyNotIndexed = Obstacle(invocation);
        if (WhyNotIndexed is null)
        {
            standIn = StandInFolder.TryCreate(invocation.OwnCommand!);
            standIn?.Use(start);
            WhyNotIndexed = standIn is null
                ? "git cannot start a script in the temporary folder"
                : "git asked for no pack to be indexed";
        }

        string task = $"clone '{GitPath.From(Urls.Anonymous(source.Url))}'";
        git = Background.Run(() =>
        {
            var result = ChildProcess.Run(start, relay: progress, cancellation: stop.Token);
            _ = result.ExitCode != 0 && progress.BlamesTheBranch && !source.Has("--revision")
                ? throw new UnheldHeadException()
                : result.OrThrow(task);
        });
        request = standIn?.Server.AwaitRequest(git);
        if (request is not null)
        {
            LikelyHead = AdvertisedRefs.Guess(source, standIn!.TraceFile);
            standIn.KeepTraceEmpty();
            return;
        }

        standIn?.Server.Dispose();
        Task.WaitAny(git);
        if (!git.IsCompletedSuccessfully)
        {
            Dispose();
            git.GetAwaiter().GetResult();
        }
    }

    /// <summary>Whether git is waiting for <see cref="TryTake"/>. The repository can be opened by then.</summary>
    public bool OffersPack => request is not null;

    /// <summary>What HEAD will probably be; none unless a pack is on offer.</summary>
    public ObjectId LikelyHead { get; }

    /// <summary>Why the pack did not come to our indexer, in words; null if it did.</summary>
    public string? WhyNotIndexed { get; private set; }

    /// <summary>Stands for the command's feedback while the download runs, so that there is one display.</summary>
    public Feedback Feedback => progress;

    /// <summary>Starts to index the pack that is on offer. Null leaves it to git.</summary>
    public IArrivingObjects? TryTake(IRepository repository, WorkerPool pool)
    {
        WhyNotIndexed = Obstacle(request!, repository);
        if (WhyNotIndexed is not null)
        {
            return null;
        }

        string folder = Path.Join(repository.Layout.ObjectsDirectory, "pack");
        companions = new PackCompanions(
            request!.Keep, request.IsPromisor, repository.Config.GetBool("pack.writeReverseIndex") != false);
        bool isSelfContained = request is { AsksIfSelfContained: true, IsShallow: false };
        indexer = new PackIndexer(
            standIn!.Server.Accept(), folder, repository.Format, pool, isSelfContained, repository.Config.Writing);
        progress.Follow(indexer);
        return indexer;
    }

    /// <summary>Returns when every check has passed and the repository is whole.</summary>
    public void Finish()
    {
        if (indexer is not null)
        {
            var name = indexer.Finish(companions);
            bool isUnwalked = request is { AsksIfSelfContained: true, IsShallow: true };
            CloseIndexer();
            standIn!.Server.Answer(isUnwalked ? Verdict.IndexedUnwalked : Verdict.Indexed, $"keep\t{name}\n");
        }
        else if (WhyNotIndexed is not null)
        {
            standIn?.Server.Dispose();
        }

        git.GetAwaiter().GetResult();
    }

    /// <summary>Unless it was finished, git is stopped, and removes what it has made.</summary>
    public void Dispose()
    {
        CloseIndexer();
        stop.Cancel();
        standIn?.Server.Dispose();
        Task.WaitAny(git);
        standIn?.Dispose();
        stop.Dispose();
    }

    private static string? Obstacle(IndexPackRequest request, IRepository repository)
    {
        var config = repository.Config;
        return request switch
        {
            _ when !HostPaths.Same(HostPaths.Real(request.GitDirectory), repository.Layout.GitDirectory) =>
                "the pack is for another repository",
            { Unknown: { } argument } => $"git asks for {argument}",
            { IsFromSmartServer: false } => "the pack is from a bundle or a dumb server",
            _ when HasObjects(repository.Layout.ObjectsDirectory) => "the repository has other objects",
            _ when config.Get("core.sharedRepository") is not null => "core.sharedRepository is set",
            _ when config.Get("fetch.uriProtocols") is not null => "fetch.uriProtocols is set",
            _ when config.GetInt("pack.indexVersion") is not (null or 2) => "pack.indexVersion is not 2",
            _ when !CheckedHash.Serves(repository.Format) => "libgit2 cannot be loaded",
            _ => null,
        };
    }

    /// <summary>A pack may build on those, and git compares its objects with them.</summary>
    private static bool HasObjects(string folder) =>
        OwnFiles.Below(folder).Any() || Host.RepositoryVariable("GIT_ALTERNATE_OBJECT_DIRECTORIES") is not null;

    private string? Obstacle(Invocation invocation)
    {
        var given = source.Options.Where(option => option.Name == "--config").Select(option => option.Value!);
        if (ConfigLoader.Load([.. given, .. invocation.Settings]).GetBool(Setting) == false)
        {
            return $"{Setting} is false";
        }

        if (Urls.IsPath(source.Url) && !source.Has("--no-local"))
        {
            return "the source is a local path";
        }

        return invocation.OwnCommand is null ? "there is no pcheckout program to start" : null;
    }

    private ProcessStartInfo Command(string folder, Invocation invocation)
    {
        string verbosity = source.IsForSubmodule ? "--quiet" : Downloads.Verbosity(invocation.Feedback);
        var options = source.Options.Select(option => option.Argument);
        var start = Programs.Git(
            invocation.Directory,
            invocation.Settings,
            ["clone", "--no-checkout", verbosity, .. options, "--", source.Url, folder]);
        if (source.IsForSubmodule)
        {
            Downloads.Distrust(start);
        }

        return start;
    }

    private void CloseIndexer()
    {
        progress.Dispose();
        indexer?.Dispose();
        indexer = null;
    }
}
