using System.Globalization;
using System.Text.Json;

namespace ParallelCheckout.Tests.Index;

/// <summary>
/// A repository with an untracked cache, and perhaps a file system monitor that reports just what changed.
/// </summary>
internal sealed class WatchedRepo
{
    private const string Log = ".git/changes";

    // The token counts the lines of the log.
    private const string Monitor = $"""
        printf '%s\0' $(wc -l < {Log})
        awk -v seen="$2" 'NR > seen' {Log} | tr '\n' '\0'
        """;

    private readonly TestRepo repo;
    private readonly bool hasMonitor;
    private Dictionary<string, DateTime> seen = [];
    private DateTime past = new(2020, 1, 1, 0, 0, 0, DateTimeKind.Utc);

    public WatchedRepo(TestRepo repo, bool hasMonitor)
    {
        Needs.Unix();
        this.repo = repo.Config("core.untrackedCache", "true").Write(Log, "");
        this.hasMonitor = hasMonitor;
        if (hasMonitor)
        {
            repo.Hook("monitor", Monitor).Config("core.fsmonitor", ".git/hooks/monitor");
        }
    }

    /// <summary>
    /// Lets git fill its caches. It trusts no time from the second in which it does, so all go into the past.
    /// </summary>
    public void Settle()
    {
        past = past.AddMinutes(1);
        foreach (var item in Items().Append(new DirectoryInfo(repo.Root)))
        {
            item.LastWriteTimeUtc = item.LastWriteTimeUtc > past ? past : item.LastWriteTimeUtc;
        }

        LogChanges();

        // Git calls an entry clean for the monitor only when it finds its stat data right already.
        repo.Setup("status");
        if (hasMonitor)
        {
            repo.Setup("status");
        }
    }

    public void AssertStatusIsRight()
    {
        LogChanges();
        string[] status = ["--no-optional-locks", "status", "--porcelain"];
        Assert.Equal(
            repo.GitText(["-c", "core.untrackedCache=false", "-c", "core.fsmonitor=false", .. status]),
            repo.GitText(status));
    }

    /// <summary>What the next <c>git status</c> does, by its own trace.</summary>
    public (int FoldersOpened, int FilesLookedAt) StatusWork()
    {
        LogChanges();
        var events = Trace(repo, "--no-optional-locks", "status");
        return (Count("opendir"), Count("refresh/sum_lstat") + Count("preload/sum_lstat"));

        int Count(string key) => events
            .Where(line => line.TryGetProperty("key", out var name) && name.GetString() == key)
            .Sum(line => int.Parse(line.GetProperty("value").GetString()!, CultureInfo.InvariantCulture));
    }

    public static JsonElement[] Trace(TestRepo repo, params string[] arguments)
    {
        string file = repo.PathOf("../trace");
        File.Delete(file);
        var tracing =
            new Dictionary<string, string?> { ["GIT_TRACE2_EVENT"] = file, ["GIT_TRACE2_EVENT_NESTING"] = "9" };
        RunResult.Of("git", repo.Root, arguments, environment: tracing).AssertSuccess();
        return [.. File.ReadLines(file).Select(line => JsonElement.Parse(line))];
    }

    private IEnumerable<FileSystemInfo> Items() => new DirectoryInfo(repo.Root).GetFileSystemInfos()
        .Where(item => item.Name != ".git")
        .SelectMany(item =>
            (item as DirectoryInfo)?.GetFileSystemInfos("*", SearchOption.AllDirectories).Append(item) ?? [item]);

    /// <summary>Like git's own monitor, this names a folder only when it comes or goes.</summary>
    private void LogChanges()
    {
        var now = Items().ToDictionary(
            item => Path.GetRelativePath(repo.Root, item.FullName) + (item is DirectoryInfo ? "/" : ""),
            item => item is DirectoryInfo ? default : item.LastWriteTimeUtc);
        File.AppendAllLines(
            repo.PathOf(Log), now.Except(seen).Concat(seen.Except(now)).Select(item => item.Key).Distinct());
        seen = now;
    }
}
