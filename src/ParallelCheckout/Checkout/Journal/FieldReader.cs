using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Checkout.Journal;

/// <summary>
/// Reads what <see cref="FieldWriter"/> wrote. Damage is a <see cref="FormatException"/> or an
/// <see cref="IOException"/>.
/// </summary>
internal sealed class FieldReader(MemoryStream source) : IDisposable
{
    private readonly BinaryReader input = new(source, Encoding.UTF8);
    private GitPath previous;

    public static void Require(bool condition)
    {
        if (!condition)
        {
            throw new FormatException();
        }
    }

    public byte Byte() => input.ReadByte();

    public uint Number() => input.ReadUInt32();

    public bool Flag() => input.ReadBoolean();

    public string Text() => input.ReadString();

    public string[] Texts() => [.. List(Text)];

    public string? OptionalText() => Flag() ? Text() : null;

    public byte[]? OptionalBytes() => input.Read7BitEncodedInt() is not 0 and int count ? Bytes(count - 1) : null;

    public List<T> List<T>(Func<T> read)
    {
        List<T> items = [];
        for (int count = input.Read7BitEncodedInt(); items.Count < count;)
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
        int shared = input.Read7BitEncodedInt(), rest = input.Read7BitEncodedInt();
        Require((uint)shared <= previous.Length);
        return previous = new GitPath([.. previous.Span[..shared], .. Bytes(rest)]);
    }

    public TreeItem Item() => new((EntryMode)input.ReadUInt16(), Id());

    public FileStatus Status()
    {
        var status = new FileStatus((FileKind)Byte());
        return status.Exists
            ? status with { Stat = new StatData(Time(), Time(), 0, Number(), 0, 0, Number()) }
            : status;
    }

    public void Dispose() => input.Dispose();

    private byte[] Bytes(int count)
    {
        Require(count >= 0 && count <= source.Length - source.Position);
        return input.ReadBytes(count);
    }
}
