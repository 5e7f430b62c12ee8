namespace ParallelCheckout.Objects;

/// <summary>What a tree holds at a path. The default value is "nothing".</summary>
internal readonly record struct TreeItem(EntryMode Mode, ObjectId Id)
{
    public bool Exists => Mode != EntryMode.None;

    // The generated one goes through comparers that are compiled at run time, and planning calls it for every path.
    public bool Equals(TreeItem other) => Mode == other.Mode && Id == other.Id;

    public override int GetHashCode() => Id.GetHashCode();
}

/// <summary>A file, link or submodule that differs between two trees.</summary>
internal struct TreeChange
{
    public GitPath Path;
    public TreeItem Old;
    public TreeItem New;
}
