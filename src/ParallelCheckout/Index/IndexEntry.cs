using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Index;

[Flags]
internal enum EntryMarks : byte
{
    None = 0,
    AssumeUnchanged = 1,
    SkipWorktree = 2,
    IntentToAdd = 4,
}

/// <summary>
/// One line of the index. A struct with fields: large trees keep a million in one array and edit them in place.
/// </summary>
internal struct IndexEntry
{
    public GitPath Path;
    public StatData Stat;
    public EntryMode Mode;
    public EntryMarks Marks;

    /// <summary>0, or for an unmerged path 1 (base), 2 (ours) or 3 (theirs).</summary>
    public byte Stage;
    public ObjectId Id;

    public readonly bool IsSkipped => Has(EntryMarks.SkipWorktree);

    public readonly bool Has(EntryMarks mark) => (Marks & mark) != 0;

    /// <summary>Whether the two differ at most in their path, content and stat data.</summary>
    public readonly bool IsSameKind(in IndexEntry other) =>
        Mode == other.Mode && Marks == other.Marks && Stage == other.Stage;
}
