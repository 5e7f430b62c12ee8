using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Planning;

internal enum EditScope : byte
{
    Both,
    IndexOnly,
    WorkTreeOnly,
}

/// <summary>A file as a command found it and put it in a stash. A file that was missing has no item.</summary>
internal sealed record SavedFile(TreeItem Item, StatData Stat);

/// <summary>What a path is to become. An item that does not exist removes it.</summary>
internal readonly record struct PathEdit(GitPath Path, TreeItem Item, EditScope Scope = EditScope.Both)
{
    /// <summary>
    /// What the index gets in place of <see cref="Item"/>: the stages of a conflict in their order, one entry that
    /// differs from the file, or none.
    /// </summary>
    public IndexEntry[]? Entries { get; init; }

    /// <summary>What the file is to be checked against in place of the index, and what an abort writes back.</summary>
    public SavedFile? Saved { get; init; }

    /// <summary>The item of the stage 0 entry that the edit puts in the index, if any.</summary>
    public TreeItem Staged => Scope == EditScope.WorkTreeOnly ? default : Entries switch
    {
        null => Item,
        [{ Stage: 0 } only] => only.Item(),
        _ => default,
    };

    /// <summary>Whether the file is to differ from its entry, which a skip-worktree mark would hide.</summary>
    public bool IsUnstaged => Scope != EditScope.IndexOnly && Entries is not [{ Stage: > 0 }, ..] && Staged != Item;

    /// <summary>Whether the file is to hold what no entry does, so that it cannot be left off the disk.</summary>
    public bool IsOnlyInFile => Item.Exists && IsUnstaged;
}

internal enum LocalChanges
{
    /// <summary>Anything of the user's that an edit would overwrite refuses the whole operation.</summary>
    Protect,

    /// <summary>
    /// It is overwritten. An edit that equals the index rewrites the file only if that is changed or missing.
    /// </summary>
    Discard,
}

/// <summary>What a command asks of the index and the work tree. Every writing command is a way to build one.</summary>
/// <param name="Paths">Sorted by path, one for each.</param>
internal sealed record Edits(PathEdit[] Paths, LocalChanges Local)
{
    /// <summary>Changes no entry, so that only the sparse rules act.</summary>
    public static Edits NoEdits { get; } =
        new([], LocalChanges.Protect) { IsWholeTree = true, KeepsResolveUndo = true };

    /// <summary>Changes no entry and no file, so that only the steps act.</summary>
    public static Edits Nothing { get; } = new([], LocalChanges.Protect);

    /// <summary>Whether the record of resolved conflicts outlasts even a move of the whole tree.</summary>
    public bool KeepsResolveUndo { get; private init; }

    /// <summary>A move to another tree, as opposed to a restore of some paths.</summary>
    public bool IsWholeTree { get; init; }

    /// <summary>Whether untracked files in the way refuse the edits, even if they discard local changes.</summary>
    public bool ProtectsUntracked { get; init; }

    /// <summary>
    /// What a refusal calls the command. Programs that read git's messages know "checkout" and "merge".
    /// </summary>
    public string Verb { get; init; } = "checkout";

    /// <summary>Paths whose staged changes stand against the move.</summary>
    public IReadOnlyList<GitPath> Conflicts { get; init; } = [];

    /// <summary>Submodules of the old tree that both the index and the new tree lack. Their folders may stay.</summary>
    public IReadOnlyList<GitPath> DroppedSubmodules { get; init; } = [];

    public ContentOrigin? Origin { get; init; }

    /// <summary>The path's place in <see cref="Paths"/>, or a negative number.</summary>
    public int Find(GitPath path) => Paths.AsSpan().BinarySearch(new ByPath(path));

    private readonly struct ByPath(GitPath path) : IComparable<PathEdit>
    {
        public int CompareTo(PathEdit other) => path.CompareTo(other.Path);
    }
}
