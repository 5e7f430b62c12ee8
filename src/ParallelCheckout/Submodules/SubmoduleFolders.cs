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

    public static bool HasDotGit(Workspace parent, GitPath path) =>
        DotGitKind(parent, path) is FileKind.File or FileKind.Folder;

    /// <summary>A name for a submodule's repository that still holds when the superproject has moved.</summary>
    public static string StoreName(Workspace parent, string gitDirectory) =>
        HostPaths.Slashed(Path.GetRelativePath(parent.Repository.Layout.GitDirectory, gitDirectory));

    public static string StorePath(Workspace parent, string store) =>
        Path.GetFullPath(store, parent.Repository.Layout.GitDirectory);

    /// <summary>Null when it has never been cloned.</summary>
    public static IRepository? Stored(Workspace parent, string store) =>
        Repositories.TryOpenAt(StorePath(parent, store), parent.Invocation);

    /// <summary>Null when the submodule is not checked out.</summary>
    public static Workspace? TryOpen(Workspace parent, GitPath path)
    {
        // Only a .git counts, which no tree can hold: tracked files can be made to look like a bare repository.
        string folder = Folder(parent, path);
        if (!HasDotGit(parent, path) || Discovery.InWorkTree(folder) is null)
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
    public static bool TryReconnect(Workspace parent, GitPath path, IRepository stored)
    {
        // Where names differ only in case, two submodules lead to one repository, and its index is the first one's.
        if (stored.Layout.WorkTree is { } other
            && Discovery.InWorkTree(other)?.GitDirectory == stored.Layout.GitDirectory)
        {
            parent.Invocation.Feedback.Warn(
                $"the repository of the submodule '{path}' is checked out at '{other}', "
                + "so this folder stays empty.");
            return false;
        }

        // It may have lost its place to another name that the volume takes for the same, and that may be a link.
        using var files = parent.WorkTree.Fork();
        if (files.Stat(path).Kind != FileKind.Folder || files.Stat(DotGit(path)).Exists)
        {
            throw CheckoutException.Fatal(
                $"the submodule '{path}' would take the place of something else. Move that away, or do without it.");
        }

        OwnFiles.Delete(stored.Layout.IndexFile);
        SubmoduleMap.Connect(stored.Layout.GitDirectory, Folder(parent, path));
        return true;
    }

    /// <summary>
    /// Parts an emptied folder from its repository, which is kept in <paramref name="store"/> from then on. Any part of
    /// this may have been done already.
    /// </summary>
    public static void Disconnect(Workspace parent, GitPath path, string store)
    {
        var (folder, place, kind) = (Folder(parent, path), StorePath(parent, store), DotGitKind(parent, path));
        if (kind == FileKind.Folder)
        {
            Directory.CreateDirectory(Path.GetDirectoryName(place)!);
            OwnFiles.MoveFolder(Path.Join(folder, Discovery.DotGit), place);
        }
        else if (kind == FileKind.File)
        {
            using var files = parent.WorkTree.Fork();
            files.Remove(DotGit(path));
        }

        // Unless it has gone on to another folder since.
        if (Stored(parent, store) is { } stored
            && (stored.Layout.WorkTree is not { } other || HostPaths.Same(other, HostPaths.Real(folder))))
        {
            stored.SetConfig("core.worktree", null);
        }
    }
}
