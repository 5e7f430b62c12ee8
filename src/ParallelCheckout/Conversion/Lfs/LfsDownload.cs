using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Conversion.Lfs;

/// <summary>
/// Has git-lfs bring content into its store. <c>git lfs fetch</c> takes only whole commits, so this asks the filter
/// process for just the missing files: it delays them all, downloads them in batches, and is never asked for the bytes.
/// </summary>
internal sealed class LfsDownload(
    IRepository repository, LfsStore store, Feedback feedback, CancellationToken cancellation)
{
    private long filesDone;
    private long bytesDone;

    /// <summary>
    /// Fails on the first file that cannot be had, unless <c>lfs.skipdownloaderrors</c> tells git-lfs to go on.
    /// </summary>
    /// <returns>The ids of the content that git-lfs chose to do without.</returns>
    public HashSet<string> Run(Dictionary<GitPath, LfsPointer> files, LfsSettings settings)
    {
        // Through git, which finds git-lfs wherever it is installed and hands it the settings.
        var start = repository.Git(
            [
                .. settings.Incoming.SelectMany(pair => new[] { "-c", $"{pair.Key}={pair.Value}" }),
                "lfs",
                "filter-process"
            ]);
        var current = files.First();
        using var lfs = new FilterProcess(start, feedback, cancellation);
        try
        {
            using (ShowProgress(files.Count))
            {
                DownloadInBatches(lfs, files);
            }

            // A batch keeps its failures to itself. Asked for one such file, git-lfs tries again and gives the reason.
            var skipped = new HashSet<string>();
            foreach (var file in files.Where(file => !store.Contains(file.Value)))
            {
                current = file;
                using var answer = new Spool();
                if (lfs.Send(
                    new FilterRequest(FilterDirection.Smudge, file.Key),
                    new Blob(file.Value.Encode()),
                    answer) != FilterStatus.Success)
                {
                    throw new ProgramException("git-lfs reported an error");
                }

                if (LfsPointer.Parse(answer.Content.Span) == file.Value)
                {
                    skipped.Add(file.Value.Oid);
                }
            }

            return skipped;
        }
        catch (ProgramException error)
        {
            string reason = lfs.LastErrors.FirstOrDefault(
                line => line.Contains(current.Value.Oid, StringComparison.Ordinal))
                ?? error.Message;
            throw CheckoutException.Fatal(
                $"the Git LFS content of '{current.Key}' could not be downloaded: {reason}\n"
                + "Try again when the server has it, or set GIT_LFS_SKIP_SMUDGE=1 to check out pointers instead.");
        }
    }

    private void DownloadInBatches(FilterProcess lfs, Dictionary<GitPath, LfsPointer> files)
    {
        foreach (var (path, pointer) in files)
        {
            var request = new FilterRequest(FilterDirection.Smudge, path) { DeliverLater = _ => { } };
            if (lfs.Send(request, new Blob(pointer.Encode()), Stream.Null) != FilterStatus.Delayed)
            {
                Count(pointer);
            }
        }

        // When its queue is empty, git-lfs lists every file that was not collected, the failed ones included.
        while (lfs.Delayed.Count > 0 && lfs.AwaitReady().FindAll(lfs.Delayed.Remove) is { Count: > 0 } ready)
        {
            ready.ForEach(path => Count(files[path]));
        }
    }

    private void Count(LfsPointer pointer)
    {
        if (store.Contains(pointer))
        {
            Interlocked.Increment(ref filesDone);
            Interlocked.Add(ref bytesDone, pointer.Size);
        }
    }

    /// <summary>Git-lfs reports nothing of a file until it is whole, so a large one is watched as it grows.</summary>
    private ProgressTicker? ShowProgress(int total) => ProgressTicker.Start(
        feedback,
        () => new ProgressState("Downloading LFS files", filesDone, total, bytesDone + store.BytesArriving()));
}
