using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Submodules;

/// <summary>Finds the submodules of a work tree and opens them on its pool.</summary>
internal static class SubmoduleFolders
{
    /// <summary>
    /// By the .gitmodules of an index, since the file may be about to change, or outside a sparse checkout.
    /// </summary>
    public static SubmoduleMap Map(Workspace parent, IndexEntry[] entries)
    {
        using var reader = parent.Objects.NewReader();
        bool exists = GitIndex.Find(entries, GitPath.From(SubmoduleMap.FileName)) is var at
            && at >= 0
            && entries[at].Mode.IsFile();
        return new SubmoduleMap(
            parent.Repository, exists ? Encoding.UTF8.GetString(reader.Read(entries[at].Id, ObjectType.Blob)) : "");
    }

    public static string Folder(Workspace parent, GitPath path) =>
        Path.GetFullPath(Path.Join(parent.WorkTree.Root, path.ToText()));

    public static GitPath DotGit(GitPath path) => path.Child(".git"u8);

    /// <summary>Looks through no link.</summary>
    public static FileKind DotGitKind(Workspace parent, GitPath path)
    {
        using var files = parent.WorkTree.Fork();
        return files.Stat(DotGit(path)).Kind;
    }

    /// <summary>Null when the submodule is not checked out.</summary>
    public static Workspace? TryOpen(Workspace parent, GitPath path)
    {
        // Only a .git counts, which no tree can hold: tracked files can be made to look like a bare repository.
        string folder = Folder(parent, path);
        if (DotGitKind(parent, path) is not (FileKind.File or FileKind.Folder) || Discovery.InWorkTree(folder) is null)
        {
            return null;
        }

        var repository = Repositories.TryOpenAt(folder, parent.Invocation)!;
        return repository.Layout.WorkTree is { } own && HostPaths.Same(own, HostPaths.Real(folder))
            ? Open(parent, repository)
            : throw CheckoutException.Fatal(
                $"the repository of the submodule '{path}' has its work tree elsewhere; correct its core.worktree.");
    }

    public static Workspace Open(Workspace parent, IRepository repository) =>
        new(parent.Invocation with { Directory = repository.Layout.Root }, repository, parent.Pool);

    /// <summary>
    /// Gives a stored repository its folder back, with no index. False, with a warning, if it has another.
    /// </summary>
    public static bool TryReconnect(Workspace parent, Submodule submodule, IRepository stored)
    {
        // Where names differ only in case, two submodules lead to one repository, and its index is the first one's.
        if (stored.Layout.WorkTree is { } other
            && Discovery.InWorkTree(other)?.GitDirectory == stored.Layout.GitDirectory)
        {
            parent.Invocation.Feedback.Warn(
                $"the repository of the submodule '{submodule.Path}' is checked out at '{other}', "
                + "so this folder stays empty.");
            return false;
        }

        // It may have lost its place to another name that the volume takes for the same, and that may be a link.
        using var files = parent.WorkTree.Fork();
        if (files.Stat(submodule.Path).Kind != FileKind.Folder || files.Stat(DotGit(submodule.Path)).Exists)
        {
            throw SubmoduleMap.Hostile(submodule, "would take the place of something else");
        }

        OwnFiles.Delete(stored.Layout.IndexFile);
        SubmoduleMap.Connect(stored.Layout.GitDirectory, Folder(parent, submodule.Path));
        return true;
    }

    /// <summary>Adds the paths that go when the submodule does, as seen from the top.</summary>
    public static void AddTracked(Workspace submodule, GitPath prefix, HashSet<GitPath> paths)
    {
        paths.Add(DotGit(prefix));
        foreach (var entry in submodule.ReadIndex().Entries)
        {
            paths.Add(prefix.Child(entry.Path.Span));
            using var inner = entry.Mode == EntryMode.Submodule ? TryOpen(submodule, entry.Path) : null;
            if (inner is not null)
            {
                AddTracked(inner, prefix.Child(entry.Path.Span), paths);
            }
        }
    }
}
