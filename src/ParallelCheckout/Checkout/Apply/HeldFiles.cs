using ParallelCheckout.FileSystem;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>
/// Removals that another program has blocked. They are put aside while other work goes on, and then share one wait.
/// </summary>
internal sealed class HeldFiles(Site site, HeldFileRetry retry)
{
    private List<Held> held = [];

    public bool IsEmpty => held.Count == 0;

    public HashSet<GitPath> Paths() => [.. held.Select(file => file.Failure.Path)];

    /// <summary>Removes the file or the empty folder, or puts it aside. Any thread may call.</summary>
    /// <param name="seen">What was there when it was cleared for removal.</param>
    public void Remove(IWorkTree files, GitPath path, in FileStatus seen)
    {
        try
        {
            if (seen.Kind == FileKind.Folder)
            {
                files.RemoveFolder(path);
            }
            else
            {
                files.Remove(path);
            }
        }
        catch (FileSystemException failure) when (HeldFileRetry.MayPass(failure))
        {
            lock (held)
            {
                held.Add(new Held(failure, seen));
            }
        }
    }

    /// <summary>Returns once all are gone, or fails and names those that are left.</summary>
    public void Finish()
    {
        for (long waited = 0; !IsEmpty;)
        {
            if (!retry.Pause(ref waited))
            {
                throw HeldFileRetry.GiveUp(site.Files.Root, held.ConvertAll(file => file.Failure));
            }

            (var again, held) = (held, []);
            site.ForEach(again, Retry);
        }
    }

    /// <summary>A program that holds a file is often one that is saving it.</summary>
    private void Retry(IWorkTree files, Held file)
    {
        var path = file.Failure.Path;
        if (file.Seen.Kind == FileKind.File
            && files.Stat(path) is { Exists: true } now
            && (now.Length, now.Stat.Modified) != (file.Seen.Length, file.Seen.Stat.Modified))
        {
            throw CheckoutException.Refused(
                $"'{path}' was changed by another program while it was waiting to be removed, so it stays.");
        }

        Remove(files, path, file.Seen);
    }

    private sealed record Held(FileSystemException Failure, FileStatus Seen);
}
