using System.Buffers;
using System.Runtime.InteropServices;

namespace ParallelCheckout.Objects.Indexing;

/// <summary>
/// Proves that every object which a commit, tree or tag of the pack names is in the pack, and of the type named.
/// That spares git a walk over the whole history. Thread-safe.
/// </summary>
internal sealed class Connectivity(ObjectTable table, ObjectFormat format)
{
    private readonly Dictionary<ObjectId, ObjectType> expected = new(UntrustedIds.Comparer);

    /// <summary>For an object that the table has been told of.</summary>
    /// <param name="older">
    /// For a tree: another one of the pack, or nothing. What they share is followed from there, and that is most of it.
    /// </param>
    public void Add(in ObjectId id, ObjectType type, SharedContent content, ReadOnlySpan<byte> older)
    {
        List<Link> links = [];
        switch (type)
        {
            case ObjectType.Commit:
                ReadCommit(id, content.Span, links);
                break;
            case ObjectType.Tree:
                ReadTree(id, content.Span, older, links);
                break;
            case ObjectType.Tag:
                ReadTag(id, content.Span, links);
                break;
        }

        lock (expected)
        {
            if (expected.Remove(id, out var named))
            {
                RequireSame(id, type, named);
            }

            foreach (var (link, linkType) in links)
            {
                Expect(link, linkType);
            }
        }
    }

    public void RequireComplete()
    {
        if (expected.Count > 0)
        {
            var (id, type) = expected.First();
            throw BadPack.Damaged($"it lacks the {type.Word()} {id}");
        }
    }

    private static void RequireSame(in ObjectId id, ObjectType type, ObjectType named)
    {
        if (type != named)
        {
            throw BadPack.Damaged($"{id} is to be both a {type.Word()} and a {named.Word()}");
        }
    }

    private static CheckoutException Malformed(in ObjectId id, ObjectType type) =>
        BadPack.Damaged($"the {type.Word()} {id} is malformed");

    private static void ReadTree(in ObjectId id, ReadOnlySpan<byte> tree, ReadOnlySpan<byte> older, List<Link> links)
    {
        try
        {
            for (var walk = new TreePair.Walk(new TreeParser(older, id), new TreeParser(tree, id)); walk.MoveNext();)
            {
                if (walk.New is { Exists: true, Mode: not EntryMode.Submodule } item)
                {
                    links.Add(new Link(item.Id, walk.IsFolder ? ObjectType.Tree : ObjectType.Blob));
                }
            }
        }
        catch (CheckoutException)
        {
            throw Malformed(id, ObjectType.Tree);
        }
    }

    private void ReadCommit(in ObjectId id, ReadOnlySpan<byte> commit, List<Link> links)
    {
        links.Add(new(TakeLine(ref commit, "tree "u8) ?? throw Malformed(id, ObjectType.Commit), ObjectType.Tree));
        while (commit.StartsWith("parent "u8))
        {
            var parent = TakeLine(ref commit, "parent "u8) ?? throw Malformed(id, ObjectType.Commit);
            links.Add(new Link(parent, ObjectType.Commit));
        }
    }

    private void ReadTag(in ObjectId id, ReadOnlySpan<byte> tag, List<Link> links)
    {
        var target = TakeLine(ref tag, "object "u8) ?? throw Malformed(id, ObjectType.Tag);
        var word = tag.StartsWith("type "u8) && tag.IndexOf((byte)'\n') is >= 0 and int end ? tag[5..end] : [];
        links.Add(new Link(target, ObjectTypes.Named(word) ?? throw Malformed(id, ObjectType.Tag)));
    }

    /// <summary>Moves past a line that is the key and an id.</summary>
    private ObjectId? TakeLine(ref ReadOnlySpan<byte> text, ReadOnlySpan<byte> key)
    {
        int end = key.Length + (2 * format.IdLength);
        Span<byte> id = stackalloc byte[format.IdLength];
        if (!text.StartsWith(key) || text.Length <= end || text[end] != '\n'
            || Convert.FromHexString(text[key.Length..end], id, out _, out _) != OperationStatus.Done)
        {
            return null;
        }

        text = text[(end + 1)..];
        return new ObjectId(id);
    }

    private void Expect(in ObjectId id, ObjectType type)
    {
        if (table.Find(id) is not ObjectTable.None and int number)
        {
            RequireSame(id, table[number].Type, type);
            return;
        }

        ref var named = ref CollectionsMarshal.GetValueRefOrAddDefault(expected, id, out bool isKnown);
        RequireSame(id, isKnown ? named : type, type);
        named = type;
    }

    private readonly record struct Link(ObjectId Id, ObjectType Type);
}
