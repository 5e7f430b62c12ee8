using System.Globalization;
using LibGit2Sharp;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Repository.Transport;

/// <summary>
/// Downloads on a machine without git: local paths, file, git, HTTP and, through the ssh program, SSH.
/// </summary>
internal static class LibGit2Transport
{
    private static readonly string[] Supported =
    [
        "--branch", "--config", "--depth", "--no-single-branch", "--no-tags", "--origin", "--separate-git-dir",
        "--single-branch",
    ];

    public static void Clone(CloneSource source, string folder, Invocation invocation)
    {
        if (source.Options.FirstOrDefault(option => !Supported.Contains(option.Name)) is { } other)
        {
            throw NeedsGit(other.Name);
        }

        var config = ConfigLoader.Load(invocation.Settings);
        RefuseProtocol(source, config);
        string url = Urls.IsPath(source.Url)
            ? HostPaths.Slashed(Path.GetFullPath(source.Url, invocation.Directory))
            : source.Url;
        string remote = source.Value("--origin") ?? config.Get("clone.defaultRemoteName") ?? "origin";
        string task = $"clone '{GitPath.From(Urls.Anonymous(url))}'";
        var advertised = LibGit2.Try(task, () => LibGit2Sharp.Repository.ListRemoteReferences(url).ToList());
        string remoteHead = DefaultBranch(advertised, config);
        string start = source.Value("--branch") is { } wanted ? Named(advertised, wanted) : remoteHead;
        bool isTag = start.StartsWith(RefNames.Tags, StringComparison.Ordinal);
        bool isSingle = source.IsSingleBranch;
        string name = isSingle ? RefNames.Short(start) : "*";

        // As in git, a clone of a plain path is never shallow.
        string gitDirectory = source.Value("--depth") is not { } depth || Urls.IsPath(url)
            ? LibGit2.Try(task, () => LibGit2Sharp.Repository.Init(folder))
            : isTag ? throw NeedsGit("--depth with a tag")
            : ShallowObjects(url, folder, int.Parse(depth, CultureInfo.InvariantCulture), task, invocation);
        string message = $"clone: from {Urls.Anonymous(url)}";
        LibGit2.With(gitDirectory, task, repository =>
        {
            repository.Network.Remotes.Add(
                remote,
                url,
                isSingle && isTag ? $"+{start}:{start}" : $"+{RefNames.Heads}{name}:{RefNames.Remotes}{remote}/{name}");
            var options = Options(invocation);
            options.TagFetchMode = source.Has("--no-tags") ? TagFetchMode.None
                : isSingle || source.Has("--depth") ? TagFetchMode.Auto
                : TagFetchMode.All;
            Download(invocation, () => LibGit2Sharp.Commands.Fetch(repository, remote, [], options, null));
            return repository.Refs[$"{RefNames.Remotes}{remote}/{RefNames.Short(remoteHead)}"] is { } target
                ? repository.Refs.Add($"{RefNames.Remotes}{remote}/HEAD", target, message, allowOverwrite: true)
                : null;
        });
        SetUp(Repositories.Reopen(folder, invocation), source, remote, start, message);
        if (source.Value("--separate-git-dir") is { } apart)
        {
            // Only an empty folder makes way, and its parents stay.
            apart = Path.GetFullPath(apart, invocation.Directory);
            Directory.CreateDirectory(apart).Delete();
            OwnFiles.MoveFolder(Path.Join(folder, Discovery.DotGit), apart);
            Discovery.Link(folder, apart);
        }
    }

    public static void Fetch(IRepository repository, string[] operands, string action, Invocation invocation)
    {
        string remote = operands.FirstOrDefault() ?? Tracking.DefaultRemote(repository);
        LibGit2.With(repository.Layout.GitDirectory, $"fetch from '{Urls.Anonymous(remote)}'", opened =>
        {
            Download(
                invocation,
                () => LibGit2Sharp.Commands.Fetch(opened, remote, operands.Skip(1), Options(invocation), action));
            return remote;
        });
    }

    private static CheckoutException NeedsGit(string option) =>
        CheckoutException.Fatal($"{option} needs git, which is not on PATH; install git or leave the option out.");

    /// <summary>
    /// LibGit2Sharp heeds a depth only in a whole clone. Of that, this keeps the objects, which spare the
    /// fetch its download.
    /// </summary>
    private static string ShallowObjects(string url, string folder, int depth, string task, Invocation invocation) =>
        LibGit2.Try(task, () =>
        {
            var options = new CloneOptions(Options(invocation)) { Checkout = false, FetchOptions = { Depth = depth } };
            Download(invocation, () => LibGit2Sharp.Repository.Clone(url, folder, options));
            using var repository = new LibGit2Sharp.Repository(folder);
            repository.Network.Remotes.Remove("origin");
            repository.Refs.ToList().ForEach(repository.Refs.Remove);
            File.Delete(Path.Join(repository.Info.Path, "logs", RefNames.Head));
            return repository.Info.Path;
        });

    private static void RefuseProtocol(CloneSource source, GitConfig config)
    {
        string protocol = Urls.Protocol(source.Url);
        string policy = config.Get($"protocol.{protocol}.allow")
            ?? config.Get("protocol.allow")
            ?? (protocol is "http" or "https" or "git" or "ssh" ? "always" : "user");
        if (policy != "always" && (policy != "user" || source.IsForSubmodule))
        {
            throw CheckoutException.Fatal(
                $"'{GitPath.From(Urls.Anonymous(source.Url))}' uses a protocol that is not allowed here; "
                + $"if you trust it, set protocol.{GitPath.From(protocol)}.allow to always.");
        }
    }

    private static string Named(List<Reference> advertised, string wanted) =>
        new[] { RefNames.Heads + wanted, RefNames.Tags + wanted }
            .FirstOrDefault(name => advertised.Exists(found => found.CanonicalName == name))
        ?? throw CheckoutException.Fatal($"the remote has no branch or tag '{wanted}'.");

    /// <summary>A server that does not say which branch its HEAD is gives only the commit.</summary>
    private static string DefaultBranch(List<Reference> advertised, GitConfig config) =>
        advertised.Find(found => found.CanonicalName == RefNames.Head) is { } head
        && advertised.Find(found => found.IsLocalBranch
            && (found.CanonicalName == head.TargetIdentifier
                || found.TargetIdentifier == head.TargetIdentifier)) is { } branch
            ? branch.CanonicalName
            : RefNames.Heads + (config.Get("init.defaultBranch") ?? "master");

    private static void SetUp(IRepository repository, CloneSource source, string remote, string start, string message)
    {
        foreach (var option in source.Options.Where(option => option.Name == "--config"))
        {
            var setting = CommandSettings.Parse(option.Value!);
            repository.SetConfig(setting.Key, setting.Value);
        }

        if (source.Has("--no-tags"))
        {
            repository.SetConfig($"remote.{remote}.tagOpt", "--no-tags");
        }

        if (start.StartsWith(RefNames.Tags, StringComparison.Ordinal))
        {
            repository.Refs.MoveHead(repository.ReadHead(), new Head(null, repository.Resolve(start + "^0")), message);
            return;
        }

        string branch = RefNames.Short(start);
        repository.Refs.MoveHead(repository.ReadHead(), new Head(start, default), "");
        repository.SetConfig($"branch.{branch}.remote", remote);
        repository.SetConfig($"branch.{branch}.merge", start);
        if (repository.ReadRef($"{RefNames.Remotes}{remote}/{branch}") is { IsNone: false } commit)
        {
            repository.Refs.Move(start, repository.ReadRef(start), commit, message);
        }
    }

    private static FetchOptions Options(Invocation invocation) => new()
    {
        OnTransferProgress = progress =>
        {
            invocation.Feedback.Progress(new ProgressState(
                CloneProgress.Title, progress.ReceivedObjects, progress.TotalObjects, progress.ReceivedBytes));
            return !invocation.Cancellation.IsCancellationRequested;
        },
    };

    private static void Download(Invocation invocation, Action fetch)
    {
        try
        {
            fetch();
        }
        catch (UserCancelledException)
        {
            throw new OperationCanceledException(invocation.Cancellation);
        }
        finally
        {
            invocation.Feedback.ProgressDone();
        }
    }
}
