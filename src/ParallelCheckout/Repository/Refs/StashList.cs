using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Repository.Refs;

/// <summary>The list of stashes, which is the log of refs/stash. All work trees share it.</summary>
internal static class StashList
{
    /// <summary>Newest first. Where the log has expired, the ref still holds one.</summary>
    public static List<ObjectId> Read(IRepository repository)
    {
        if (repository.ReadRef(RefNames.Stash) is not { IsNone: false } top)
        {
            return [];
        }

        var listed = repository.Refs is FileRefs
            ? Enumerable.Reverse(ReadLog(repository)).Select(line => line.Stash)
            : ChildProcess.Run(repository.Git("rev-list", "--walk-reflogs", RefNames.Stash, "--"))
                .OrThrow("list the stashes").Lines.Select(line => ObjectId.Parse(line));
        return [.. listed.DefaultIfEmpty(top)];
    }

    /// <summary>None for a commit that is gone. On the list it would break every later fetch and gc.</summary>
    public static ObjectId IfPresent(IRepository repository, ObjectId stash)
    {
        if (stash.IsNone || Programs.Find("git") is null)
        {
            return stash;
        }

        // Any other failure proves nothing, and must not cost the user a stash.
        bool isMissing = ChildProcess.Run(repository.Git("cat-file", "-e", stash.ToString())).ExitCode == 1;
        return isMissing ? default : stash;
    }

    /// <summary>Drops the newest copy of a stash, if there are too many. It may be repeated after a kill.</summary>
    public static void Drop(IRepository repository, ObjectId stash, int copiesLeft)
    {
        if (repository.Refs is not FileRefs)
        {
            DropThroughGit(repository, stash, copiesLeft);
        }
        else if (DropFromLog(repository, stash, copiesLeft))
        {
            try
            {
                repository.Refs.Move(RefNames.Stash, stash, default, "");
            }
            catch (RefMovedException)
            {
                // A newer stash has begun the list again.
            }
        }
    }

    /// <summary>Returns whether the ref is left with no list.</summary>
    private static bool DropFromLog(IRepository repository, ObjectId stash, int copiesLeft)
    {
        var policy = repository.Config.Writing;
        using var locked = GitLock.Take(repository.Refs.FileToLock(RefNames.Stash), policy);
        var lines = ReadLog(repository);
        if (lines.Count(line => line.Stash == stash) > copiesLeft)
        {
            lines.RemoveAt(lines.FindLastIndex(line => line.Stash == stash));
            var previous = lines.Select(line => line.Stash).Prepend(repository.Format.Zero);
            string text = string.Concat(previous.Zip(lines, (old, line) => $"{old} {line.Stash} {line.Tail}\n"));
            string log = LogFile(repository);
            policy.Replace(GitLock.DraftOf(log), log, Flushed.Reference, Encoding.Latin1.GetBytes(text));
        }

        bool isTop = repository.ReadRef(RefNames.Stash) == stash;
        if (isTop && lines is [.., var newest])
        {
            locked.Replace(Encoding.ASCII.GetBytes($"{newest.Stash}\n"), Flushed.Reference);
        }

        return isTop && lines is [];
    }

    /// <summary>Only git can rewrite a reftable, and only by position. What it drops by mistake is put back.</summary>
    private static void DropThroughGit(IRepository repository, ObjectId stash, int copiesLeft)
    {
        while (Read(repository) is var stashes && stashes.Count(id => id == stash) > copiesLeft)
        {
            string said = ChildProcess.Run(repository.Git("stash", "drop", $"{stashes.IndexOf(stash)}"))
                .OrThrow("drop the stash").Output;
            if (!ObjectId.TryParse(said.Split('(', ')') is [.., var id, _] ? id : "", out var gone) || gone == stash)
            {
                return;
            }

            repository.Refs.Move(RefNames.Stash, repository.ReadRef(RefNames.Stash), gone, "put back by pcheckout");
        }
    }

    private static string LogFile(IRepository repository) =>
        Path.Join(repository.Layout.CommonDirectory, "logs", RefNames.Stash);

    /// <summary>Oldest first. Latin-1 keeps each byte of a name or a message.</summary>
    private static List<(ObjectId Stash, string Tail)> ReadLog(IRepository repository)
    {
        List<(ObjectId, string)> lines = [];
        foreach (string line in Encoding.Latin1.GetString(OwnFiles.Read(LogFile(repository)) ?? []).Split('\n'))
        {
            if (line.Split(' ', 3) is [_, var text, var rest] && ObjectId.TryParse(text, out var id))
            {
                lines.Add((id, rest));
            }
        }

        return lines;
    }
}
