using ParallelCheckout.Objects;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Repository.Refs;

/// <summary>The list of stashes, which is the log of refs/stash.</summary>
internal static class StashList
{
    /// <summary>Newest first.</summary>
    public static List<ObjectId> Read(IRepository repository)
    {
        if (repository.ReadRef(RefNames.Stash).IsNone)
        {
            return [];
        }

        if (repository.Refs is not FileRefs)
        {
            var listed = ChildProcess.Run(repository.Git("rev-list", "--walk-reflogs", RefNames.Stash, "--"));
            return [.. listed.OrThrow("list the stashes").Lines.Select(line => ObjectId.Parse(line))];
        }

        List<ObjectId> stashes = [];
        string log = TextFiles.Read(Path.Join(repository.Layout.CommonDirectory, "logs", RefNames.Stash)) ?? "";
        foreach (string line in log.Split('\n'))
        {
            if (line.Split(' ', 3) is [_, var text, _] && ObjectId.TryParse(text, out var id))
            {
                stashes.Add(id);
            }
        }

        stashes.Reverse();
        return stashes;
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

    /// <summary>Git does this, as it alone can rewrite every kind of log. It does not touch the index.</summary>
    public static void Drop(IRepository repository, int position) =>
        ChildProcess.Run(repository.Git("stash", "drop", "--quiet", NameOf(position))).OrThrow("drop the stash");

    public static string NameOf(int position) => $"{RefNames.Stash}@{{{position}}}";
}
