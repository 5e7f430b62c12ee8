using System.Security.Cryptography;
using System.Text;

namespace ParallelCheckout.Objects;

/// <summary>The values are those of a pack's entry header.</summary>
internal enum ObjectType : byte
{
    Commit = 1,
    Tree = 2,
    Blob = 3,
    Tag = 4,
}

/// <summary>The hash function that names a repository's objects.</summary>
internal sealed class ObjectFormat(HashAlgorithmName algorithm, string emptyBlob, string emptyTree)
{
    public static ObjectFormat Sha1 { get; } = new(
        HashAlgorithmName.SHA1,
        "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
        "4b825dc642cb6eb9a060e54bf8d69288fbee4904");

    public static ObjectFormat Sha256 { get; } = new(
        HashAlgorithmName.SHA256,
        "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
        "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321");

    public int IdLength { get; } = emptyBlob.Length / 2;

    public ObjectId EmptyBlob { get; } = ObjectId.Parse(emptyBlob);

    public ObjectId EmptyTree { get; } = ObjectId.Parse(emptyTree);

    /// <summary>The id of all zeros, which hooks are given for "no commit".</summary>
    public ObjectId Zero => new(new byte[IdLength]);

    public static ObjectId Finish(IncrementalHash hash)
    {
        Span<byte> digest = stackalloc byte[ObjectId.MaxLength];
        return new ObjectId(digest[..hash.GetHashAndReset(digest)]);
    }

    public IncrementalHash NewHash() => IncrementalHash.CreateHash(algorithm);

    /// <summary>A hash that has been fed the object's header and awaits its content.</summary>
    public IncrementalHash BeginObject(ObjectType type, long length)
    {
        var hash = NewHash();
        hash.AppendData(Encoding.ASCII.GetBytes($"{type.Word()} {length}\0"));
        return hash;
    }

    public ObjectId Hash(ObjectType type, ReadOnlySpan<byte> content)
    {
        using var hash = BeginObject(type, content.Length);
        hash.AppendData(content);
        return Finish(hash);
    }
}

internal static class ObjectTypes
{
    public static string Word(this ObjectType type) => type switch
    {
        ObjectType.Commit => "commit",
        ObjectType.Tree => "tree",
        ObjectType.Blob => "blob",
        _ => "tag",
    };

    public static ObjectType? Named(ReadOnlySpan<byte> word) => word.SequenceEqual("blob"u8) ? ObjectType.Blob
        : word.SequenceEqual("tree"u8) ? ObjectType.Tree
        : word.SequenceEqual("commit"u8) ? ObjectType.Commit
        : word.SequenceEqual("tag"u8) ? ObjectType.Tag
        : null;
}
