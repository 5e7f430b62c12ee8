using ParallelCheckout.Objects;

namespace ParallelCheckout.Conversion;

/// <summary>
/// Holds the output of one conversion for the next: in memory, or past a size in a temporary file.
/// </summary>
internal sealed class Spool : WriteOnlyStream
{
    private const int MemoryLimit = 8 << 20;

    private Stream held = new MemoryStream();

    /// <summary>What was written so far; valid until the next write.</summary>
    public Blob Content => held is MemoryStream memory
        ? new Blob(memory.GetBuffer().AsSpan(0, (int)memory.Length))
        : new Blob(held.Length, () => new StreamView(held));

    public override void Write(ReadOnlySpan<byte> bytes)
    {
        if (held is MemoryStream memory && memory.Length + bytes.Length > MemoryLimit)
        {
            // GetTempFileName makes the file private, which matters when a filter decrypts.
            held = File.Create(Path.GetTempFileName(), bufferSize: 0, FileOptions.DeleteOnClose);
            memory.WriteTo(held);
        }

        held.Seek(0, SeekOrigin.End);
        held.Write(bytes);
    }

    protected override void Dispose(bool disposing)
    {
        held.Dispose();
        base.Dispose(disposing);
    }
}

/// <summary>Reads a seekable stream from its start, and leaves it open for the next pass.</summary>
internal sealed class StreamView(Stream seekable) : ReadOnlyStream
{
    private long position;

    public override int Read(Span<byte> buffer)
    {
        seekable.Position = position;
        int read = seekable.Read(buffer);
        position += read;
        return read;
    }
}
