using System.IO.Compression;

namespace ParallelCheckout.Objects.Indexing;

/// <summary>
/// An entry's compressed bytes, for a <see cref="ZLibStream"/>, which does not tell how much input it has used.
/// So it is never given more than the content still owed must take, and ends having used all that it was given.
/// </summary>
internal sealed class EntryStream(EntryReader reader, long offset) : ReadOnlyStream
{
    private ObjectStream? content;

    /// <summary>Once all is read: the offset after the entry.</summary>
    public long End { get; private set; } = offset;

    public Stream Inflate(long length) => content = new ObjectStream(
        new ZLibStream(this, CompressionMode.Decompress),
        length,
        error => new InvalidDataException("its content does not inflate to the size that its header gives", error));

    public override int Read(Span<byte> buffer)
    {
        var bytes = reader.Bytes(End, 1);
        long least = content!.Remaining / Pack.BestCompression;
        int count = (int)Math.Clamp(least, 1, Math.Min(bytes.Length, buffer.Length));
        bytes[..count].CopyTo(buffer);
        End += count;
        return count;
    }
}
