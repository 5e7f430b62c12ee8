namespace ParallelCheckout.Objects;

/// <summary>Two trees that stand at one path, either of which may be absent. A pair that recurs is read once.</summary>
internal sealed class TreePair(ObjectId oldId, ObjectId newId) : IEquatable<TreePair>
{
    private readonly ObjectId oldId = oldId;
    private readonly ObjectId newId = newId;
    private byte[] oldTree = [];
    private byte[] newTree = [];

    /// <summary>The subfolders that differ, in tree order.</summary>
    public List<(int NameLength, TreePair Pair)> Folders { get; } = [];

    /// <summary>
    /// Differing leaves and the bytes of their paths: first this folder's own, and once measured, those of all below.
    /// </summary>
    public (long Count, long PathBytes) Leaves { get; set; }

    /// <summary>Folders below this one, counted as often as they occur.</summary>
    public long FolderCount { get; set; }

    /// <summary>Levels of folders from here down; 0 until measured.</summary>
    public int Height { get; set; }

    public IEnumerable<ObjectId> Ids => new[] { oldId, newId }.Where(id => !id.IsNone);

    public void Load(ObjectReader reader, JoinedTrees trees)
    {
        oldTree = trees.Read(reader, oldId);
        newTree = trees.Read(reader, newId);
        long count = 0, bytes = 0;
        for (var walk = Differences(); walk.MoveNext();)
        {
            if (walk.IsFolder)
            {
                Folders.Add((walk.Name.Length, new TreePair(walk.Old.Id, walk.New.Id)));
            }
            else
            {
                count++;
                bytes += walk.Name.Length;
            }
        }

        Leaves = (count, bytes);
    }

    public Walk Differences() => new(new TreeParser(oldTree, oldId), new TreeParser(newTree, newId));

    public bool Equals(TreePair? other) => other is not null && oldId == other.oldId && newId == other.newId;

    public override bool Equals(object? obj) => Equals(obj as TreePair);

    public override int GetHashCode() => oldId.GetHashCode() - (31 * newId.GetHashCode());

    /// <summary>The entries that differ, in tree order. A file that becomes a folder is two entries.</summary>
    internal ref struct Walk(TreeParser before, TreeParser after)
    {
        private TreeParser before = before;
        private TreeParser after = after;

        /// <summary>Below 0 only the old side has the current entry, above 0 only the new.</summary>
        private int order;

        public readonly ReadOnlySpan<byte> Name => order < 0 ? before.Name : after.Name;

        public readonly bool IsFolder => (order < 0 ? before.Mode : after.Mode) == EntryMode.Tree;

        public readonly TreeItem Old => order <= 0 ? new TreeItem(before.Mode, before.Id) : default;

        public readonly TreeItem New => order >= 0 ? new TreeItem(after.Mode, after.Id) : default;

        public bool MoveNext()
        {
            do
            {
                if (order == 0)
                {
                    TreeParser.SkipSame(ref before, ref after);
                }

                bool hasOld = order <= 0 ? before.MoveNext() : before.Mode != EntryMode.None;
                bool hasNew = order >= 0 ? after.MoveNext() : after.Mode != EntryMode.None;
                if (!hasOld && !hasNew)
                {
                    return false;
                }

                order = !hasNew ? -1
                    : !hasOld ? 1
                    : TreeParser.Compare(before.Name, before.Mode, after.Name, after.Mode);
            }
            while (order == 0 && before.Mode == after.Mode && before.IdBytes.SequenceEqual(after.IdBytes));
            return true;
        }
    }
}
