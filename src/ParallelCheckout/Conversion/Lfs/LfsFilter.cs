using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Conversion.Lfs;

/// <summary>
/// Does the work of git-lfs's smudge filter in process, so that any number of workers can do it at once.
/// All members but <see cref="Prepare"/> are thread-safe.
/// </summary>
internal sealed class LfsFilter(
    FilterDriver driver, bool skipSmudge, IRepository repository, Feedback feedback, CancellationToken cancellation)
{
    private readonly LfsStore store = new(repository);
    private HashSet<string> unavailable = [];
    private LfsSettings? settings;
    private int warned;

    public FilterDriver Driver => driver;

    /// <summary>Null unless the driver is git-lfs as <c>git lfs install</c> sets it up, with no extension.</summary>
    public static LfsFilter? StandingInFor(
        FilterDriver driver, IRepository repository, Feedback feedback, CancellationToken cancellation)
    {
        string smudge = driver.Command(FilterDirection.Smudge);
        bool standard = driver.Name == "lfs"
            && smudge is "git-lfs filter-process" or "git-lfs filter-process --skip" or "git-lfs smudge -- %f"
                or "git-lfs smudge --skip -- %f"
            && driver.Command(FilterDirection.Clean) is "git-lfs filter-process"
                or "git-lfs filter-process --skip"
                or "git-lfs clean -- %f"
            && !repository.Config.Entries.Any(
                entry => entry.Key.StartsWith("lfs.extension.", StringComparison.Ordinal));
        bool skip = smudge.Contains("--skip", StringComparison.Ordinal)
            || Environment.GetEnvironmentVariable("GIT_LFS_SKIP_SMUDGE")?.ToUpperInvariant() is "1" or "TRUE" or "T"
                or "ON" or "YES";
        return standard ? new LfsFilter(driver, skip, repository, feedback, cancellation) : null;
    }

    /// <summary>
    /// Downloads what the store lacks of these files. <paramref name="lfsConfig"/> is the <c>.lfsconfig</c> that comes
    /// with them, or None.
    /// </summary>
    public void Prepare(
        List<(GitPath Path, ObjectId Id)> files, ObjectId lfsConfig, ObjectStore objects, WorkerPool pool)
    {
        if (skipSmudge)
        {
            return;
        }

        settings = new LfsSettings(repository, lfsConfig, objects);
        var absent = new LfsPointer?[files.Count];
        BlobVisitor.InParallel(objects, pool, [.. files.Select(file => file.Id)], (i, blob) =>
        {
            if (settings.Wants(files[i].Path) && LfsPointer.Parse(blob.Span) is { } pointer && !store.Contains(pointer))
            {
                absent[i] = pointer;
            }
        });

        if (Array.Exists(absent, pointer => pointer is not null))
        {
            var missing = absent.Index()
                .Where(item => item.Item is not null)
                .DistinctBy(item => item.Item)
                .ToDictionary(item => files[item.Index].Path, item => item.Item!);
            unavailable = new LfsDownload(repository, store, feedback, cancellation).Run(missing, settings);
        }
    }

    /// <summary>
    /// False, with nothing written, when the file takes git-lfs itself, as all do before <see cref="Prepare"/>.
    /// </summary>
    public bool TryWrite(GitPath path, Blob content, Stream destination)
    {
        using var start = new Chunks(content);
        start.MoveNext();
        if (LfsPointer.Parse(start.Current) is { } pointer)
        {
            if (!skipSmudge && settings?.Wants(path) != false && !unavailable.Contains(pointer.Oid))
            {
                return settings is not null && store.TryCopy(path, pointer, destination, cancellation);
            }

            destination.Write(pointer.Encode());
            return true;
        }

        if (LfsPointer.Resembles(start.Current))
        {
            return false;
        }

        if (content.Length > 0 && Interlocked.Exchange(ref warned, 1) == 0)
        {
            feedback.Warn(
                $"'{path}' has the attribute filter=lfs but was committed without Git LFS, "
                + "so git will show it as modified. 'git lfs fsck --pointers' lists all such files.");
        }

        content.CopyTo(destination);
        return true;
    }
}
