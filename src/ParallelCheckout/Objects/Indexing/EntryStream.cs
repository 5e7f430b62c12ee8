using System.IO.Compression;

namespace ParallelCheckout.Objects.Indexing;

/// <summary>
/// An entry's content by way of <see cref="ZLibStream"/>, which does not tell how much input it has used.
/// So it is never given more than the content still owed must take, and ends having used all that it was given.
/// </summary>
internal sealed class EntryStream : ReadOnlyStream
{
    private readonly EntryReader reader;
    private readonly ZLibStream inflated;
    private long owed;

    public EntryStream(EntryReader reader, long offset, long length)
    {
        (this.reader, End, owed) = (reader, offset, length);
        inflated = new ZLibStream(new Rations(this), CompressionMode.Decompress);
    }

    /// <summary>Once all is read: the offset after the entry.</summary>
    public long End { get; private set; }

    public override int Read(Span<byte> buffer)
    {
        try
        {
            int wanted = (int)Math.Min(buffer.Length, owed);
            int count = wanted == 0 ? 0 : inflated.Read(buffer[..wanted]);
            owed -= count;
            bool isShort = count == 0 && wanted > 0;
            return isShort || (owed == 0 && inflated.ReadByte() >= 0) ? throw new InvalidDataException() : count;
        }
        catch (Exception error) when (ObjectStream.IsDamage(error))
        {
            throw new InvalidDataException("its content does not inflate to the size that its header gives", error);
        }
    }

    protected override void Dispose(bool disposing)
    {
        inflated.Dispose();
        base.Dispose(disposing);
    }

    private sealed class Rations(EntryStream entry) : ReadOnlyStream
    {
        public override int Read(Span<byte> buffer)
        {
            var bytes = entry.reader.Bytes(entry.End, 1);
            int count = (int)Math.Clamp(entry.owed / Pack.BestCompression, 1, Math.Min(bytes.Length, buffer.Length));
            bytes[..count].CopyTo(buffer);
            entry.End += count;
            return count;
        }
    }
}
