namespace ParallelCheckout.Objects;

/// <summary>What a tree holds at a path. The default value is "nothing".</summary>
internal readonly record struct TreeItem(EntryMode Mode, ObjectId Id)
{
    public bool Exists => Mode != EntryMode.None;
}

/// <summary>A file, link or submodule that differs between two trees.</summary>
internal struct TreeChange
{
    public GitPath Path;
    public TreeItem Old;
    public TreeItem New;
}
