using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Checkout.Journal;

/// <summary>
/// Reads what <see cref="FieldWriter"/> wrote. Damage is a <see cref="FormatException"/> or an
/// <see cref="IOException"/>.
/// </summary>
internal sealed class FieldReader(MemoryStream source) : BinaryReader(source, Encoding.UTF8)
{
    private GitPath previous;

    public static void Require(bool condition)
    {
        if (!condition)
        {
            throw new FormatException();
        }
    }

    public byte Byte() => ReadByte();

    public uint Number() => ReadUInt32();

    public bool Flag() => ReadBoolean();

    public string Text() => ReadString();

    public string[] Texts() => [.. List(Text)];

    public string? OptionalText() => Flag() ? Text() : null;

    public byte[]? OptionalBytes() => Read7BitEncodedInt() is not 0 and int count ? Bytes(count - 1) : null;

    public List<T> List<T>(Func<T> read)
    {
        List<T> items = [];
        for (int count = Read7BitEncodedInt(); items.Count < count;)
        {
            items.Add(read());
        }

        return items;
    }

    public ObjectId Id()
    {
        int length = Byte();
        Require(length is 0 or 20 or ObjectId.MaxLength);
        return new ObjectId(Bytes(length));
    }

    public Head Head() => new(Text() is { Length: > 0 } branch ? branch : null, Id());

    public Timestamp Time() => new(Number(), Number());

    public GitPath Path()
    {
        int shared = Read7BitEncodedInt(), rest = Read7BitEncodedInt();
        Require((uint)shared <= previous.Length);
        return previous = new GitPath([.. previous.Span[..shared], .. Bytes(rest)]);
    }

    public TreeItem Item() => new((EntryMode)ReadUInt16(), Id());

    public FileStatus Status()
    {
        var status = new FileStatus((FileKind)Byte());
        return status.Exists
            ? status with { Stat = new StatData(Time(), Time(), 0, Number(), 0, 0, Number()) }
            : status;
    }

    private byte[] Bytes(int count)
    {
        Require(count >= 0 && count <= source.Length - source.Position);
        return ReadBytes(count);
    }
}
