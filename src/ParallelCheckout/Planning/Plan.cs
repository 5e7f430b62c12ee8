using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Planning;

/// <summary>A path whose index entry changes. <paramref name="New"/> is its place in the new index, or -1.</summary>
internal readonly record struct IndexChange(GitPath Path, int New);

[Flags]
internal enum Steps : byte
{
    None = 0,

    /// <summary>Remove the file or link that is there.</summary>
    Remove = 1,
    Write = 2,

    /// <summary>
    /// <see cref="PathWork.Status"/> now describes a file that holds the target, for the index to record.
    /// </summary>
    Settled = 4,
}

/// <summary>
/// A path whose file may have to change. The planner fills the first part, Guard and the writers the second.
/// </summary>
internal struct PathWork
{
    public GitPath Path;

    /// <summary>What the old index says is on disk: nothing for a path that is new, or was kept off the disk.</summary>
    public TreeItem Was;
    public TreeItem Target;

    /// <summary>Places in the old and the new index, or -1.</summary>
    public int Old;
    public int New;

    /// <summary>No edit names the path; it only comes onto the disk or leaves it.</summary>
    public bool OnlyVisibility;

    public Steps Steps;
    public FileStatus Status;

    public readonly bool AwaitsWrite => (Steps & (Steps.Write | Steps.Settled)) == Steps.Write;

    public readonly bool Does(Steps step) => (Steps & step) != 0;
}

/// <summary>The new index, and the work that makes the files match it.</summary>
/// <param name="Changes">Sorted by path.</param>
/// <param name="Work">Sorted by path.</param>
internal sealed record Plan(GitIndex Before, Edits Edits, IndexEntry[] Entries, IndexChange[] Changes, PathWork[] Work);
