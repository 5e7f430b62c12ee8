using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Execution;

/// <summary>A folder that holds, at some depth, a path with work to do.</summary>
internal sealed class Folder(GitPath path, Folder? parent)
{
    public GitPath Path => path;

    public Folder? Parent => parent;

    /// <summary>What is at the path before any change.</summary>
    public FileKind Found { get; set; } = parent is null ? FileKind.Folder : FileKind.Missing;

    /// <summary>Paths with work that lie directly in it.</summary>
    public int PathCount { get; set; }

    public bool GetsFiles { get; set; }

    public bool LosesFiles { get; set; }

    public bool WasCreated { get; set; }

    /// <summary>For a folder that is blocked or no folder at all: the file or link, here or above, that is the cause.</summary>
    public Folder Blocker => Found == FileKind.Blocked ? parent!.Blocker : this;

    /// <summary>What stands for the files in it when it is not there itself.</summary>
    public FileKind Absence => Found == FileKind.Missing ? FileKind.Missing : FileKind.Blocked;
}
