using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Repository.Refs;

/// <summary>A branch of a remote, and the ref that follows it here. The remote "." is the repository itself.</summary>
/// <param name="RemoteRef">The full name on the remote.</param>
/// <param name="LocalRef">The full name here, which need not exist.</param>
internal sealed record TrackedBranch(string Remote, string RemoteRef, string LocalRef);

/// <summary>Maps names through the remotes' fetch refspecs.</summary>
internal static class Tracking
{
    /// <summary>What the branch with this short name is set to follow.</summary>
    public static TrackedBranch? Upstream(GitConfig config, string branch)
    {
        if (config.Get($"branch.{branch}.remote") is not { } remote
            || config.GetAll($"branch.{branch}.merge") is not [var merge, ..])
        {
            return null;
        }

        return remote == "." ? new TrackedBranch(remote, merge, merge) : FromRemote(config, remote, merge);
    }

    /// <summary>The remote that git fetches from unasked: the current branch's, or the only one, or "origin".</summary>
    public static string DefaultRemote(IRepository repository) =>
        repository.Config.Get($"branch.{RefNames.Short(repository.ReadHead().Branch ?? "")}.remote")
        ?? (repository.Config.Subsections("remote") is [var only] ? only : "origin");

    /// <summary>The existing remote-tracking refs of branches with this short name, at most one a remote.</summary>
    public static List<TrackedBranch> Named(IRepository repository, string branch) =>
    [
        .. repository.Config.Subsections("remote")
            .Select(remote => FromRemote(repository.Config, remote, RefNames.Heads + branch))
            .OfType<TrackedBranch>()
            .Where(tracked => !repository.ReadRef(tracked.LocalRef).IsNone),
    ];

    /// <summary>The remote branches that are fetched into this ref, at most one a remote.</summary>
    public static List<TrackedBranch> SourcesOf(GitConfig config, string localRef) =>
    [
        .. config.Subsections("remote")
            .Select(remote => Refspecs(config, remote)
                .Select(spec => spec is [var from, var to] ? Map(to, from, localRef) : null)
                .OfType<string>()
                .Where(source => !IsExcluded(config, remote, source))
                .Select(source => new TrackedBranch(remote, source, localRef))
                .FirstOrDefault())
            .OfType<TrackedBranch>(),
    ];

    private static TrackedBranch? FromRemote(GitConfig config, string remote, string remoteRef) =>
        Refspecs(config, remote)
            .Select(spec => spec is [var from, var to] ? Map(from, to, remoteRef) : null)
            .FirstOrDefault(local => local is not null) is { } found && !IsExcluded(config, remote, remoteRef)
                ? new TrackedBranch(remote, remoteRef, found)
                : null;

    private static bool IsExcluded(GitConfig config, string remote, string remoteRef) =>
        Refspecs(config, remote)
            .Any(spec => spec is [['^', .. var pattern]] && Map(pattern, "", remoteRef) is not null);

    private static IEnumerable<string[]> Refspecs(GitConfig config, string remote) =>
        config.GetAll($"remote.{remote}.fetch").Select(spec => spec.TrimStart('+').Split(':', 2));

    private static string? Map(string from, string to, string name)
    {
        if (from.Split('*', 2) is not [var start, var end])
        {
            return from == name ? to : null;
        }

        bool matches = name.Length >= start.Length + end.Length
            && name.StartsWith(start, StringComparison.Ordinal)
            && name.EndsWith(end, StringComparison.Ordinal);
        return matches ? to.Replace("*", name[start.Length..^end.Length], StringComparison.Ordinal) : null;
    }
}
