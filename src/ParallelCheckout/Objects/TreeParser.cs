namespace ParallelCheckout.Objects;

/// <summary>
/// Steps through a tree object: an octal mode, a space, a name, a NUL and a binary id, over and over.
/// </summary>
internal ref struct TreeParser(ReadOnlySpan<byte> tree, ObjectId treeId)
{
    private const int LongestMode = 7;

    private readonly int idLength = treeId.Bytes.Length;
    private ReadOnlySpan<byte> rest = tree;

    public EntryMode Mode { get; private set; }

    public ReadOnlySpan<byte> Name { get; private set; }

    public ReadOnlySpan<byte> IdBytes { get; private set; }

    public readonly ObjectId Id => new(IdBytes);

    /// <summary>The order of a tree, in which a folder sorts as if its name ended in a slash.</summary>
    public static int Compare(
        ReadOnlySpan<byte> left, EntryMode leftMode, ReadOnlySpan<byte> right, EntryMode rightMode)
    {
        int shared = left.CommonPrefixLength(right);
        return After(left, shared, leftMode) - After(right, shared, rightMode);

        static int After(ReadOnlySpan<byte> name, int at, EntryMode mode) =>
            at < name.Length ? name[at] : mode == EntryMode.Tree ? GitPath.Separator : 0;
    }

    /// <summary>Refuses a tree whose entries could not each become one path of their own.</summary>
    public static void Check(ReadOnlySpan<byte> tree, ObjectId treeId)
    {
        // A file and a folder of one name need not be neighbours ("a", "a.txt", "a/"), so the
        // lengths of the earlier files that the current name still starts with are kept.
        List<int> prefixes = [];
        TreeParser previous = default;
        for (var parser = new TreeParser(tree, treeId); parser.MoveNext(); previous = parser)
        {
            var name = parser.Name;
            int shared = name.CommonPrefixLength(previous.Name);
            while (prefixes.Count > 0 && prefixes[^1] > shared)
            {
                prefixes.RemoveAt(prefixes.Count - 1);
            }

            int order = Compare(previous.Name, previous.Mode, name, parser.Mode);
            string? fault = name.Contains(GitPath.Separator) ? "has a slash in its name"
                : order == 0 || (prefixes.Count > 0 && prefixes[^1] == name.Length) ? "is a duplicate"
                : order > 0 ? "is out of order"
                : null;
            if (fault is not null)
            {
                throw Damage.In($"tree {treeId}", $"the entry '{new GitPath(name.ToArray())}' {fault}");
            }

            if (parser.Mode != EntryMode.Tree)
            {
                prefixes.Add(name.Length);
            }
        }
    }

    public bool MoveNext()
    {
        if (rest.IsEmpty)
        {
            Mode = EntryMode.None;
            return false;
        }

        uint mode = 0;
        int space = 0;
        for (; space < rest.Length && space < LongestMode && rest[space] is >= (byte)'0' and <= (byte)'7'; space++)
        {
            mode = (mode << 3) | (rest[space] & 7u);
        }

        int end = rest.IndexOf((byte)0);
        if (space == 0 || end <= space + 1 || rest[space] != ' ' || rest.Length - end <= idLength)
        {
            throw Damage.In($"tree {treeId}", "an entry is cut off, or lacks a mode or a name");
        }

        Mode = EntryModes.Canonical(mode);
        Name = rest[(space + 1)..end];
        IdBytes = rest.Slice(end + 1, idLength);
        rest = rest[(end + 1 + idLength)..];
        return true;
    }
}
