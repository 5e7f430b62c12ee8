using ParallelCheckout.FileSystem;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Repository;

/// <summary>One work tree of a repository. Its folder may have been deleted.</summary>
/// <param name="HeadName">The name by which any other work tree reads its HEAD.</param>
internal sealed record WorktreeRecord(string Folder, string GitDirectory, string HeadName);

/// <summary>The work trees that share a repository (git-worktree(1)).</summary>
internal static class LinkedWorktrees
{
    /// <summary>The main work tree, unless the repository is bare, and the linked ones.</summary>
    public static List<WorktreeRecord> All(IRepository repository)
    {
        string common = repository.Layout.CommonDirectory;
        List<WorktreeRecord> all = [];
        if (repository.Config.GetBool("core.bare") != true)
        {
            all.Add(new(
                Path.GetFileName(common) == Discovery.DotGit ? Path.GetDirectoryName(common)! : common,
                common,
                "main-worktree/HEAD"));
        }

        string records = Path.Join(common, "worktrees");
        foreach (string record in Directory.Exists(records) ? Directory.GetDirectories(records) : [])
        {
            if (TextFiles.ReadLine(Path.Join(record, "gitdir")) is { Length: > 0 } dotGit)
            {
                all.Add(new(
                    Path.GetDirectoryName(Path.GetFullPath(dotGit, record))!,
                    record,
                    $"worktrees/{Path.GetFileName(record)}/HEAD"));
            }
        }

        return all;
    }

    /// <summary>
    /// The folder of another work tree that has the branch, given in full, checked out or is rebasing or bisecting it.
    /// </summary>
    public static string? OtherWorktreeHolding(this IRepository repository, string branch) =>
        All(repository)
            .Find(other => !HostPaths.Same(other.GitDirectory, repository.Layout.GitDirectory)
                && Holds(repository, other, branch))?.Folder;

    public static bool Holds(IRepository repository, WorktreeRecord worktree, string branch)
    {
        string? Noted(string file) => TextFiles.ReadLine(Path.Join(worktree.GitDirectory, file));
        return repository.Refs.Read(worktree.HeadName).Name == branch
            || Noted("rebase-merge/head-name") == branch
            || Noted("rebase-merge/update-refs")?.Split('\n').Contains(branch) == true
            || Noted("rebase-apply/head-name") == branch
            || Noted("BISECT_START") == RefNames.Short(branch);
    }
}
