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
    public void Add(in ObjectId id, ObjectType type, SharedContent content, RecentLinks recent)
    {
        switch (type)
        {
            case ObjectType.Commit:
                ReadCommit(id, content.Span, recent);
                break;
            case ObjectType.Tree:
                ReadTree(id, content.Span, recent);
                break;
            case ObjectType.Tag:
                ReadTag(id, content.Span, recent);
                break;
        }

        lock (expected)
        {
            if (expected.Remove(id, out var named))
            {
                RequireSame(id, type, named);
            }

            foreach (var (link, linkType) in recent.Fresh)
            {
                Expect(link, linkType);
            }
        }

        recent.Fresh.Clear();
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

    private static void ReadTree(in ObjectId id, ReadOnlySpan<byte> tree, RecentLinks recent)
    {
        try
        {
            for (var parser = new TreeParser(tree, id); parser.MoveNext();)
            {
                if (parser.Mode != EntryMode.Submodule)
                {
                    recent.Add(parser.Id, parser.Mode == EntryMode.Tree ? ObjectType.Tree : ObjectType.Blob);
                }
            }
        }
        catch (CheckoutException)
        {
            throw Malformed(id, ObjectType.Tree);
        }
    }

    private void ReadCommit(in ObjectId id, ReadOnlySpan<byte> commit, RecentLinks recent)
    {
        recent.Add(TakeLine(ref commit, "tree "u8) ?? throw Malformed(id, ObjectType.Commit), ObjectType.Tree);
        while (commit.StartsWith("parent "u8))
        {
            recent.Add(TakeLine(ref commit, "parent "u8) ?? throw Malformed(id, ObjectType.Commit), ObjectType.Commit);
        }
    }

    private void ReadTag(in ObjectId id, ReadOnlySpan<byte> tag, RecentLinks recent)
    {
        var target = TakeLine(ref tag, "object "u8) ?? throw Malformed(id, ObjectType.Tag);
        var type = tag switch
        {
            _ when tag.StartsWith("type commit\n"u8) => ObjectType.Commit,
            _ when tag.StartsWith("type tree\n"u8) => ObjectType.Tree,
            _ when tag.StartsWith("type blob\n"u8) => ObjectType.Blob,
            _ when tag.StartsWith("type tag\n"u8) => ObjectType.Tag,
            _ => throw Malformed(id, ObjectType.Tag),
        };
        recent.Add(target, type);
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
}
