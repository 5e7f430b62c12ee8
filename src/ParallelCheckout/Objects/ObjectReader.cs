using System.Text;
using ParallelCheckout.Objects.Inflation;

namespace ParallelCheckout.Objects;

/// <summary>
/// Reads single objects whole: trees, commits, a blob here and there. One a thread. Many blobs go through
/// <see cref="BlobWalk"/>.
/// </summary>
internal sealed class ObjectReader(ObjectStore store) : IDisposable
{
    /// <summary>A tree of this size has some five million entries.</summary>
    public const int LargestObject = 256 << 20;

    private const int DeepestTag = 64;
    private const int LargestCachedBase = 32 * 1024;

    private readonly Inflater inflater = new();

    /// <summary>Trees of neighbouring commits share their delta chains.</summary>
    private readonly (Pack? Pack, long Offset, byte[] Content)[] bases = new (Pack?, long, byte[])[61];
    private byte[] scratch = [];

    public ObjectStore Store => store;

    public byte[] Read(in ObjectId id, ObjectType expected)
    {
        if (expected == ObjectType.Tree && id == store.Format.EmptyTree)
        {
            return [];
        }

        if (store.Arriving?.TypeOf(id) is { } type)
        {
            return type == expected ? store.Arriving.Read(id) : throw Damage.WrongType(id, type, expected);
        }

        var location = Find(id);
        if (location.Pack is { } pack)
        {
            var chain = pack.ChainFrom(location.Offset);
            return chain[^1].Type == expected
                ? Resolve(pack, chain)
                : throw Damage.WrongType(id, chain[^1].Type, expected);
        }

        using var loose = LooseObject.Open(location.LoosePath!);
        byte[] content = loose.Type == expected
            ? new byte[Bounded(loose.Length, location)]
            : throw Damage.WrongType(id, loose.Type, expected);
        ObjectStream.Fill(loose.Content, content);
        return content;
    }

    public ObjectType TypeOf(in ObjectId id)
    {
        if (id == store.Format.EmptyTree)
        {
            return ObjectType.Tree;
        }

        if (store.Arriving?.TypeOf(id) is { } type)
        {
            return type;
        }

        var location = Find(id);
        if (location.Pack is { } pack)
        {
            return pack.ChainFrom(location.Offset)[^1].Type;
        }

        using var loose = LooseObject.Open(location.LoosePath!);
        return loose.Type;
    }

    public ObjectId PeelToTree(ObjectId id) => PeelTags(ref id) switch
    {
        ObjectType.Tree => id,
        ObjectType.Commit => FirstLine(id, ObjectType.Commit, "tree "u8),
        var other => throw Damage.WrongType(id, other, ObjectType.Tree),
    };

    public ObjectId PeelToCommit(ObjectId id) =>
        PeelTags(ref id) is not ObjectType.Commit and var other
            ? throw Damage.WrongType(id, other, ObjectType.Commit)
            : id;

    /// <summary>None for a commit that has no parent.</summary>
    public ObjectId FirstParent(ObjectId commit) =>
        Encoding.Latin1.GetString(Read(commit, ObjectType.Commit)).Split('\n', 3) is [_, var second, _]
        && second.Split(' ') is ["parent", var hex]
        && ObjectId.TryParse(hex, out var parent)
            ? parent
            : default;

    /// <summary>Moves <paramref name="id"/> past any tags and returns the type of what is there.</summary>
    public ObjectType PeelTags(ref ObjectId id)
    {
        for (int depth = 0; depth < DeepestTag; depth++)
        {
            if (TypeOf(id) is not ObjectType.Tag and var type)
            {
                return type;
            }

            id = FirstLine(id, ObjectType.Tag, "object "u8);
        }

        throw Damage.In($"tag {id}", $"tags nest more than {DeepestTag} deep");
    }

    public void Dispose() => inflater.Dispose();

    private static int Bounded(long length, ObjectLocation location) => length <= LargestObject
        ? (int)length
        : throw Damage.In(
            location.Pack?.Describe(location.Offset) ?? $"'{location.LoosePath}'",
            $"it claims {length} bytes, and {LargestObject >> 20} MiB is the limit for an object that is read whole");

    private ObjectLocation Find(in ObjectId id)
    {
        if (store.Locate(id) is { Exists: true } location)
        {
            return location;
        }

        store.Recover([id]);
        return store.Locate(id) is { Exists: true } recovered ? recovered : throw store.Missing(id);
    }

    private ObjectId FirstLine(in ObjectId id, ObjectType type, ReadOnlySpan<byte> key)
    {
        ReadOnlySpan<byte> content = Read(id, type);
        int digits = 2 * store.Format.IdLength;
        return content.StartsWith(key) && content.Length > key.Length + digits
            && ObjectId.TryParse(Encoding.ASCII.GetString(content.Slice(key.Length, digits)), out var named)
            ? named
            : throw Damage.In($"{type.Word()} {id}", "its first line names no object");
    }

    private byte[] Resolve(Pack pack, List<PackEntry> chain)
    {
        // The cache only ever serves bases, so a caller may keep or change what it is given.
        int at = 1;
        while (at < chain.Count && !(Slot(chain[at]).Pack == pack && Slot(chain[at]).Offset == chain[at].Offset))
        {
            at++;
        }

        byte[] content = at < chain.Count ? Slot(chain[at]).Content : Inflate(pack, chain[--at]).ToArray();
        for (; at > 0; at--)
        {
            if (content.Length <= LargestCachedBase)
            {
                Slot(chain[at]) = (pack, chain[at].Offset, content);
            }

            content = Patch(pack, chain[at - 1], content);
        }

        return content;
    }

    private byte[] Patch(Pack pack, in PackEntry entry, byte[] source)
    {
        try
        {
            var data = Inflate(pack, entry);
            var delta = new Delta(data, source.Length);
            byte[] result = GC.AllocateUninitializedArray<byte>(
                Bounded(delta.ResultLength, new ObjectLocation(pack, entry.Offset, null)));
            delta.Apply(data, source, result);
            return result;
        }
        catch (InvalidDataException error)
        {
            throw Damage.In(pack.Describe(entry.Offset), error);
        }
    }

    private ReadOnlySpan<byte> Inflate(Pack pack, in PackEntry entry)
    {
        int length = Bounded(entry.Length, new ObjectLocation(pack, entry.Offset, null));
        if (scratch.Length < length + Inflater.Slack)
        {
            scratch = GC.AllocateUninitializedArray<byte>(Math.Max(length + Inflater.Slack, 2 * scratch.Length));
        }

        pack.Inflate(entry, scratch, inflater);
        return scratch.AsSpan(0, length);
    }

    private ref (Pack? Pack, long Offset, byte[] Content) Slot(in PackEntry entry) =>
        ref bases[entry.Offset % bases.Length];
}
