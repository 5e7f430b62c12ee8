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

    /// <summary>Writes one entry.</summary>
    public static void Append(Stream tree, EntryMode mode, ReadOnlySpan<byte> name, in ObjectId id)
    {
        tree.Write(mode switch
        {
            EntryMode.File => "100644 "u8,
            EntryMode.Executable => "100755 "u8,
            EntryMode.Symlink => "120000 "u8,
            EntryMode.Submodule => "160000 "u8,
            _ => "40000 "u8,
        });
        tree.Write(name);
        tree.WriteByte(0);
        tree.Write(id.Bytes);
    }

    /// <summary>Refuses a tree whose entries could not each become one path of their own.</summary>
    /// <returns>Whether it lists a folder twice, which git accepts.</returns>
    public static bool Check(ReadOnlySpan<byte> tree, ObjectId treeId)
    {
        // A file and a folder of one name need not be neighbours ("a", "a.txt", "a/"), so the
        // lengths of the earlier files that the current name still starts with are kept.
        List<int> prefixes = [];
        bool repeatsFolder = false;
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
            repeatsFolder |= order == 0;
            if (name.Contains(GitPath.Separator))
            {
                throw Malformed(treeId, name, "has a slash in its name");
            }

            if (prefixes.Count > 0 && prefixes[^1] == name.Length)
            {
                throw Malformed(treeId, name, "is a duplicate");
            }

            if (order > 0)
            {
                throw Malformed(treeId, name, "is out of order");
            }

            if (parser.Mode != EntryMode.Tree)
            {
                prefixes.Add(name.Length);
            }
        }

        return repeatsFolder;
    }

    /// <summary>Moves both past the coming entries that are the same byte for byte, and parses none of them.</summary>
    public static void SkipSame(ref TreeParser left, ref TreeParser right)
    {
        var same = left.rest[..left.rest.CommonPrefixLength(right.rest)];
        int at = 0;
        while (same[at..].IndexOf((byte)0) is >= 0 and int end && at + end + left.idLength < same.Length)
        {
            at += end + 1 + left.idLength;
        }

        left.rest = left.rest[at..];
        right.rest = right.rest[at..];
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

    /// <summary>It was written so, and no second download would mend it.</summary>
    private static CheckoutException Malformed(ObjectId treeId, ReadOnlySpan<byte> name, string fault) =>
        CheckoutException.BadRevision(
            $"tree {treeId} is malformed: the entry '{new GitPath(name.ToArray())}' {fault}. Choose another revision. "
            + "If HEAD has this tree, 'pcheckout checkout --force BRANCH' leaves it, and discards local changes.");
}
