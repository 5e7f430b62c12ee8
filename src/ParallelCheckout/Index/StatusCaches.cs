using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Index;

/// <summary>
/// What spares <c>git status</c> a look at every folder and file. It is parsed only when it is asked for.
/// </summary>
/// <param name="Entries">The entries that git knew when it filled the caches.</param>
/// <param name="StoredEntries">The entries that the monitor's bitmap counts, in which a sparse folder is one.</param>
internal sealed record StatusCaches(
    ExtensionParser? Untracked, ExtensionParser? Monitor, IndexEntry[] Entries, IndexEntry[] StoredEntries)
{
    public MonitorState? ReadMonitor() => Monitor is { } token ? MonitorState.Parse(token, StoredEntries) : null;

    /// <summary>Each is null if the index had none, or it cannot be trusted.</summary>
    public (UntrackedCache? Untracked, MonitorState? Monitor) After(IndexEntry[] next, Timestamp indexWritten)
    {
        var monitor = ReadMonitor();

        // With a monitor git looks at no folder's time, so without its token it would miss what has changed since.
        if (Monitor is not null && monitor is null)
        {
            return default;
        }

        var untracked = Untracked is { } folders ? UntrackedCache.Parse(folders) : null;
        untracked?.Invalidate(TrackedOtherwise(Entries, next), indexWritten);
        return (untracked, monitor);
    }

    /// <summary>The paths that came, went, or changed in more than their content.</summary>
    private static List<GitPath> TrackedOtherwise(IndexEntry[] before, IndexEntry[] after)
    {
        List<GitPath> paths = [];
        for (int from = 0, to = 0; from < before.Length || to < after.Length;)
        {
            int order = from == before.Length ? 1
                : to == after.Length ? -1
                : before[from].Path.CompareTo(after[to].Path);
            if (order != 0 || !before[from].IsSameKind(after[to]))
            {
                paths.Add(order < 0 ? before[from].Path : after[to].Path);
            }

            from += order <= 0 ? 1 : 0;
            to += order >= 0 ? 1 : 0;
        }

        return paths;
    }
}
