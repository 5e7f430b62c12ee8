using System.Diagnostics;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>
/// Removals that another program has blocked. They are put aside while other work goes on, and then share one wait.
/// </summary>
internal sealed class HeldFiles(TargetFolder target)
{
    private readonly Lock gate = new();
    private PathMap<Held> held = new();

    public bool IsEmpty => held.Count == 0;

    public bool Holds(GitPath path) => held.Contains(path);

    /// <summary>
    /// Removes the file or the empty folder, or puts it aside and returns false. Any thread may call.
    /// </summary>
    /// <param name="seen">What was there when it was cleared for removal.</param>
    public bool Remove(IWorkTree files, GitPath path, in FileStatus seen)
    {
        try
        {
            if (seen.Kind == FileKind.Folder)
            {
                files.RemoveFolder(path);
                return true;
            }

            // A download, a filter or a held file may have kept us waiting since the survey.
            FileChangedException.ThrowIfChanged(path, seen, files.Stat(path));
            long started = Stopwatch.GetTimestamp();
            files.Remove(path);
            target.Pool.NoteRemoval(Stopwatch.GetElapsedTime(started));
            return true;
        }
        catch (FileSystemException failure) when (HeldFileRetry.MayPass(failure))
        {
            lock (gate)
            {
                held.Set(path, new Held(failure, seen));
            }

            return false;
        }
    }

    /// <summary>Returns once all are gone, or fails and names those that are left.</summary>
    public void Finish()
    {
        for (long waited = 0; !IsEmpty;)
        {
            List<Held> again = [.. held.Values];
            if (!target.Workspace.Retry.Pause(ref waited))
            {
                throw HeldFileRetry.GiveUp(target.Files.Root, again.ConvertAll(file => file.Failure));
            }

            held = new();
            target.ForEach(again, (files, file) => Remove(files, file.Failure.Path, file.Seen));
        }
    }

    private sealed record Held(FileSystemException Failure, FileStatus Seen);
}
