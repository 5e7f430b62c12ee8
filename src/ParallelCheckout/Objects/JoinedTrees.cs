using System.Collections.Concurrent;

namespace ParallelCheckout.Objects;

/// <summary>
/// Reads trees so that each lists a name once. Some tools wrote a folder twice, and git checks out the files of both,
/// the later of two with one path. Such a folder gets the id of a joined tree, which exists only here. Thread-safe.
/// </summary>
internal sealed class JoinedTrees
{
    /// <summary>A few trees that name each other can be joined in more ways than memory holds.</summary>
    private const int MostBytes = 32 << 20;

    /// <summary>What a joined tree counts for at least, as each costs a step of the walk.</summary>
    private const int LeastBytes = 1 << 10;

    private readonly ConcurrentDictionary<ObjectId, byte[]> joined = [];
    private long usedBytes;

    public bool Contains(ObjectId id) => joined.ContainsKey(id);

    /// <summary>Refuses a tree whose entries could not each become one path of their own.</summary>
    public byte[] Read(ObjectReader reader, ObjectId id)
    {
        byte[] tree = Listing(reader, id);
        return TreeParser.Check(tree, id) ? WithFoldersOnce(reader, tree, id) : tree;
    }

    private static List<Entry> Entries(byte[] tree, ObjectId id)
    {
        List<Entry> entries = [];
        for (var parser = new TreeParser(tree, id); parser.MoveNext();)
        {
            GitPath sortKey = new(
                parser.Mode == EntryMode.Tree ? [.. parser.Name, GitPath.Separator] : [.. parser.Name]);
            entries.Add(new Entry(sortKey, parser.Name.ToArray(), parser.Mode, parser.Id));
        }

        return entries;
    }

    private static byte[] Write(IEnumerable<Entry> entries)
    {
        using var tree = new MemoryStream();
        foreach (var (_, name, mode, id) in entries)
        {
            TreeParser.Append(tree, mode, name, id);
        }

        return tree.ToArray();
    }

    /// <summary>
    /// Of the entries with one name: the last file, or each different folder, to be joined when read.
    /// </summary>
    private static IEnumerable<Entry> Survivors(IEnumerable<Entry> namesakes) =>
        namesakes.First().Mode == EntryMode.Tree
            ? Enumerable.Reverse(namesakes).DistinctBy(entry => entry.Id).Reverse()
            : [namesakes.Last()];

    private byte[] Listing(ObjectReader reader, ObjectId id) =>
        id.IsNone ? [] : joined.GetValueOrDefault(id) ?? reader.Read(id, ObjectType.Tree);

    private byte[] WithFoldersOnce(ObjectReader reader, byte[] tree, ObjectId id) => Write(Entries(tree, id)
        .GroupBy(entry => entry.SortKey)
        .Select(same => same.Count() == 1 ? same.First() : same.First() with { Id = Join(reader, same, id) }));

    private ObjectId Join(ObjectReader reader, IEnumerable<Entry> folders, ObjectId parent)
    {
        List<Entry> entries = [];
        foreach (var folder in Survivors(folders))
        {
            byte[] part = Listing(reader, folder.Id);
            if (Interlocked.Add(ref usedBytes, Math.Max(part.Length, LeastBytes)) > MostBytes)
            {
                throw CheckoutException.BadRevision(
                    $"tree {parent} lists folders twice, and joining them takes more than {MostBytes >> 20} MiB, "
                    + "which is the limit. Choose another revision.");
            }

            TreeParser.Check(part, folder.Id);
            entries.AddRange(Entries(part, folder.Id));
        }

        byte[] tree = Write(entries.GroupBy(entry => entry.SortKey).OrderBy(same => same.Key).SelectMany(Survivors));
        var id = reader.Store.Format.Hash(ObjectType.Tree, tree);
        joined[id] = tree;
        return id;
    }

    private sealed record Entry(GitPath SortKey, byte[] Name, EntryMode Mode, ObjectId Id);
}
