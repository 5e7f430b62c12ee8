using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Transport;

namespace ParallelCheckout.Checkout.Journal;

/// <summary>
/// Writes the parts of a journal: numbers little-endian, counts and strings as BinaryWriter has them.
/// <see cref="FieldReader"/> mirrors it.
/// </summary>
internal sealed class FieldWriter(Stream destination) : BinaryWriter(destination, Encoding.UTF8, leaveOpen: true)
{
    private GitPath previous;

    public void Byte(byte value) => Write(value);

    public FieldWriter Number(uint value)
    {
        Write(value);
        return this;
    }

    public void Count(int count) => Write7BitEncodedInt(count);

    public FieldWriter Flag(bool value)
    {
        Write(value);
        return this;
    }

    public FieldWriter Text(string text)
    {
        Write(text);
        return this;
    }

    public FieldWriter Texts(IReadOnlyList<string> texts)
    {
        Count(texts.Count);
        foreach (string text in texts)
        {
            Text(text);
        }

        return this;
    }

    /// <summary>Text that may quote a command line, and so a URL with a password or a token.</summary>
    public FieldWriter Prose(string text) => Text(Urls.WithoutCredentials(text));

    public FieldWriter OptionalProse(string? text) => text is null ? Flag(false) : Flag(true).Prose(text);

    public FieldWriter OptionalBytes(byte[]? bytes)
    {
        Count(bytes is null ? 0 : bytes.Length + 1);
        OutStream.Write(bytes);
        return this;
    }

    public FieldWriter Id(in ObjectId id)
    {
        Byte((byte)id.Bytes.Length);
        OutStream.Write(id.Bytes);
        return this;
    }

    public FieldWriter Head(in Head head) => Text(head.Branch ?? "").Id(head.Commit);

    public void Time(Timestamp time) => Number(time.Seconds).Number(time.Nanoseconds);

    public void Path(GitPath path)
    {
        int shared = path.Span.CommonPrefixLength(previous.Span);
        Count(shared);
        Count(path.Length - shared);
        OutStream.Write(path.Span[shared..]);
        previous = path;
    }

    public void Item(in TreeItem item)
    {
        Write((ushort)item.Mode);
        Id(item.Id);
    }

    public void Status(in FileStatus status)
    {
        Byte((byte)status.Kind);
        if (status.Exists)
        {
            Time(status.Stat.Changed);
            Time(status.Stat.Modified);
            Number(status.Stat.Inode);
            Number(status.Stat.Size);
        }
    }
}
