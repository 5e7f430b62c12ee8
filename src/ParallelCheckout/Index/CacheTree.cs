using System.Buffers.Text;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Index;

/// <summary>
/// A folder of the index and the tree object that its entries equal, if that is known. Git commits this id
/// without looking at the entries, so a node is valid only when it is certain, and only when the object exists.
/// </summary>
internal sealed class CacheTree(GitPath name, int entryCount, ObjectId id, CacheTree[] children)
{
    /// <summary>Deeper folders stay uncached, which bounds the recursion.</summary>
    public const int MaxDepth = 256;

    /// <summary>An empty name, two counts of one digit, and their terminators.</summary>
    private const int ShortestNode = 5;

    /// <summary>The folder's own name; empty at the root.</summary>
    public GitPath Name => name;

    /// <summary>The entries below this folder at any depth, when it <see cref="IsValid"/>.</summary>
    public int EntryCount => entryCount;

    public ObjectId Id => id;

    public bool IsValid => !Id.IsNone;

    /// <summary>
    /// The tree of <paramref name="entries"/>, rehashing only the folders that lead to a changed path.
    /// </summary>
    /// <param name="old">The tree before the change. It stays as it is.</param>
    /// <param name="entries">The entries after it.</param>
    /// <param name="changedPaths">
    /// Each path that came, went, or changed its id, mode, stage or intent-to-add mark, in any order.
    /// </param>
    /// <param name="objects">Where the tree objects must exist.</param>
    public static CacheTree Update(
        CacheTree? old, IndexEntry[] entries, ReadOnlySpan<GitPath> changedPaths, ObjectStore objects)
    {
        HashSet<CacheTree> changed = [];
        for (int i = 0; old is not null && i < changedPaths.Length; i++)
        {
            if (i == 0 || changedPaths[i].Parent != changedPaths[i - 1].Parent)
            {
                old.AddFoldersOf(changedPaths[i].Span, changed);
            }
        }

        using var builder = new CacheTreeBuilder(objects, changed);
        return builder.Build(old, entries, default, 0);
    }

    /// <summary>Null for malformed data: it is only a cache.</summary>
    public static CacheTree? Parse(ExtensionParser parser) => Parse(ref parser, 0);

    /// <summary>Git's order for the folders of one node: by the name's length, then its bytes.</summary>
    public static int CompareNames(ReadOnlySpan<byte> left, ReadOnlySpan<byte> right) =>
        left.Length != right.Length ? left.Length - right.Length : left.SequenceCompareTo(right);

    public CacheTree? Child(ReadOnlySpan<byte> childName)
    {
        for (int low = 0, high = children.Length; low < high;)
        {
            int middle = (low + high) >>> 1;
            int order = CompareNames(children[middle].Name.Span, childName);
            if (order == 0)
            {
                return children[middle];
            }

            (low, high) = order < 0 ? (middle + 1, high) : (low, middle);
        }

        return null;
    }

    /// <summary>
    /// Whether each valid folder counts as many entries as it has. Git keeps a folder valid when it drops an invalid
    /// name from it, and the trees that it then builds around that folder lack other files.
    /// </summary>
    public bool CountsMatch(ReadOnlySpan<IndexEntry> entries) => CountsMatch(entries, 0);

    public void WriteTo(Stream destination)
    {
        destination.Write(Name.Span);
        destination.WriteByte(0);
        WriteNumber(destination, IsValid ? EntryCount : -1, ' ');
        WriteNumber(destination, children.Length, '\n');
        var treeId = Id;
        destination.Write(treeId.Bytes);
        foreach (var child in children)
        {
            child.WriteTo(destination);
        }
    }

    private static void WriteNumber(Stream destination, int number, char terminator)
    {
        Span<byte> text = stackalloc byte[12];
        Utf8Formatter.TryFormat(number, text, out int length);
        text[length] = (byte)terminator;
        destination.Write(text[..(length + 1)]);
    }

    private static CacheTree? Parse(ref ExtensionParser parser, int depth)
    {
        ObjectId id = default;
        if (depth > MaxDepth
            || !parser.TryText('\0', out var name)
            || !parser.TryNumber(' ', out int entryCount)
            || !parser.TryNumber('\n', out int childCount)
            || (entryCount >= 0 && !parser.TryId(out id))
            || (uint)childCount > parser.Rest.Length / ShortestNode)
        {
            return null;
        }

        var children = new List<CacheTree>();
        while (children.Count < childCount)
        {
            // Other programs write other orders. A folder that Child could miss would stay valid after a change.
            if (Parse(ref parser, depth + 1) is not { } child
                || (children.Count > 0 && CompareNames(children[^1].Name.Span, child.Name.Span) >= 0))
            {
                return null;
            }

            children.Add(child);
        }

        return new CacheTree(name, entryCount, id, [.. children]);
    }

    /// <summary>How many of one folder's entries sort before a name in it with one more byte.</summary>
    private static int CountBefore(ReadOnlySpan<IndexEntry> entries, int nameStart, ReadOnlySpan<byte> name, int next)
    {
        int low = 0;
        for (int high = entries.Length; low < high;)
        {
            int middle = (low + high) >>> 1;
            var rest = entries[middle].Path.Span[nameStart..];
            bool isBefore = rest.Length > name.Length && rest.StartsWith(name)
                ? rest[name.Length] < next
                : rest.SequenceCompareTo(name) <= 0;
            (low, high) = isBefore ? (middle + 1, high) : (low, middle);
        }

        return low;
    }

    private bool CountsMatch(ReadOnlySpan<IndexEntry> entries, int nameStart)
    {
        foreach (var child in children)
        {
            var childName = child.Name.Span;
            var rest = entries[CountBefore(entries, nameStart, childName, GitPath.Separator)..];
            var inside = rest[..CountBefore(rest, nameStart, childName, GitPath.Separator + 1)];
            if (!child.CountsMatch(inside, nameStart + childName.Length + 1))
            {
                return false;
            }
        }

        return !IsValid || EntryCount == entries.Length;
    }

    private void AddFoldersOf(ReadOnlySpan<byte> path, HashSet<CacheTree> folders)
    {
        folders.Add(this);
        int slash = path.IndexOf(GitPath.Separator);
        if (slash >= 0)
        {
            Child(path[..slash])?.AddFoldersOf(path[(slash + 1)..], folders);
        }
    }
}
