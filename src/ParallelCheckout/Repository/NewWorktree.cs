using ParallelCheckout.FileSystem;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Repository;

/// <summary>Writes the files that make a folder a linked work tree (gitrepository-layout(5)).</summary>
internal static class NewWorktree
{
    /// <summary>
    /// Makes the folder for the work tree's record, named after it in a way that can be part of a ref's name. Other
    /// programs may be adding work trees of the same name, so only making a folder shows it to be free.
    /// </summary>
    public static NewFolder ClaimRecord(IRepository repository, string folder)
    {
        string records = Path.Join(repository.Layout.CommonDirectory, "worktrees");
        string id = IdFor(Path.GetFileName(folder));
        repository.Config.Writing.CreateFolder(records);
        using var files = WorkTrees.Open(records);
        string claimed = Enumerable.Range(1, int.MaxValue - 1).Select(n => $"{id}{n}").Prepend(id)
            .First(name => files.CreateFolder(GitPath.From(name)));
        return NewFolder.JustMade(Path.Join(records, claimed));
    }

    /// <summary>
    /// Git reaches a work tree's HEAD as "worktrees/ID/HEAD". Were that no valid ref, gc would prune its commits.
    /// </summary>
    public static string IdFor(string folderName)
    {
        string id = "";
        char previous = '/';
        foreach (char c in folderName)
        {
            if ((previous, c) is not ('.', '.'))
            {
                id += RefNames.MayFollow(previous, c) ? c : '-';
            }

            previous = c;
        }

        while (id.EndsWith(GitLock.Suffix, StringComparison.Ordinal))
        {
            id = id[..^GitLock.Suffix.Length];
        }

        return id;
    }

    /// <summary>HEAD is left naming no branch. The lock keeps <c>git worktree prune</c> away meanwhile.</summary>
    public static void Create(IRepository repository, string folder, string record, bool isRelative, string lockReason)
    {
        Directory.CreateDirectory(folder);
        File.WriteAllText(LockFile(record), lockReason + "\n");
        if (isRelative)
        {
            repository.SetConfig("core.repositoryFormatVersion", "1");
            repository.SetConfig("extensions.relativeWorktrees", "true");
        }

        string dotGit = Path.Join(folder, Discovery.DotGit);
        File.WriteAllText(
            Path.Join(record, "gitdir"),
            HostPaths.Slashed(isRelative ? Path.GetRelativePath(record, dotGit) : dotGit) + "\n");
        File.WriteAllText(Path.Join(record, "commondir"), "../..\n");
        File.WriteAllText(Path.Join(record, RefNames.Head), "ref: refs/heads/.invalid\n");
        Directory.CreateDirectory(Path.Join(record, "refs"));
        if (repository.Refs is not FileRefs)
        {
            Directory.CreateDirectory(Path.Join(record, "reftable"));
        }

        Discovery.Link(folder, isRelative ? Path.GetRelativePath(folder, record) : record);
        Inherit(repository, record);
    }

    public static string LockFile(string record) => Path.Join(record, "locked");

    /// <summary>
    /// The new work tree starts as sparse as the current one, and with its settings but for those that say where it is.
    /// </summary>
    private static void Inherit(IRepository repository, string record)
    {
        string patterns = SparseSettings.FileOf(repository);
        if (SparseSettings.Mode(repository.Config) != SparseMode.Off && File.Exists(patterns))
        {
            File.Copy(
                patterns,
                Path.Join(Directory.CreateDirectory(Path.Join(record, "info")).FullName, Path.GetFileName(patterns)));
        }

        string settings = ConfigSite.File(repository.Layout, ConfigScope.Worktree);
        if (repository.Config.GetBool("extensions.worktreeConfig") == true && File.Exists(settings))
        {
            string copy = Path.Join(record, Path.GetFileName(settings));
            File.Copy(settings, copy);
            ConfigFile.Set(repository.Config.Writing, copy, ("core.bare", null), ("core.worktree", null));
        }
    }
}
