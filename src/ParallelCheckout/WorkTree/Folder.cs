using ParallelCheckout.FileSystem;

namespace ParallelCheckout.WorkTree;

/// <summary>A folder that holds, at some depth, a path with work to do.</summary>
internal sealed class Folder(GitPath path, Folder? parent)
{
    private readonly Lock gate = new();
    private volatile bool isProvided;

    public GitPath Path => path;

    public Folder? Parent => parent;

    /// <summary>What is at the path before any change.</summary>
    public FileKind Found { get; set; } = parent is null ? FileKind.Folder : FileKind.Missing;

    public bool IsThere => isProvided || Found == FileKind.Folder;

    /// <summary>Paths with work that lie directly in it.</summary>
    public int PathCount { get; set; }

    public bool GetsFiles { get; set; }

    public bool LosesFiles { get; set; }

    public bool WasCreated { get; set; }

    /// <summary>False when a folder is there already, under another spelling or made meanwhile.</summary>
    public static bool Create(IWorkTree files, GitPath path) =>
        files.CreateFolder(path)
        || (files.Stat(path).Kind == FileKind.Folder
            ? false
            : throw new FileSystemException(
                FileError.Exists, "create the folder", path, "a file or link is in its place"));

    /// <summary>Makes it, and those above it, unless that is done. Thread-safe.</summary>
    public void Provide(IWorkTree files)
    {
        if (!IsThere)
        {
            parent!.Provide(files);
            lock (gate)
            {
                WasCreated |= !IsThere && Create(files, path);
                isProvided = true;
            }
        }
    }

    /// <summary>
    /// For a folder that is blocked or no folder at all: the file or link, here or above, that is the cause.
    /// </summary>
    public Folder Blocker => Found == FileKind.Blocked ? parent!.Blocker : this;

    /// <summary>What stands for the files in it when it is not there itself.</summary>
    public FileKind Absence => Found == FileKind.Missing ? FileKind.Missing : FileKind.Blocked;
}
