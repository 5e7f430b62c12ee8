using System.Buffers;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Conversion;

/// <summary>
/// Holds the output of one conversion for the next: in a pooled buffer, or past a size in a temporary file.
/// </summary>
internal sealed class Spool : WriteOnlyStream
{
    private const int MemoryLimit = 8 << 20;

    private byte[] buffer = [];
    private FileStream? file;
    private long length;

    /// <summary>What was written so far; valid until the next write.</summary>
    public Blob Content =>
        file is null ? new Blob(buffer.AsSpan(0, (int)length)) : new Blob(length, () => new StreamView(file));

    public override void Write(ReadOnlySpan<byte> bytes)
    {
        if (file is null && length + bytes.Length > MemoryLimit)
        {
            // GetTempFileName makes the file private, which matters when a filter decrypts.
            file = new FileStream(
                Path.GetTempFileName(),
                FileMode.Open,
                FileAccess.ReadWrite,
                FileShare.None,
                bufferSize: 0,
                FileOptions.DeleteOnClose);
            file.Write(buffer, 0, (int)length);
        }

        if (file is not null)
        {
            file.Position = length;
            file.Write(bytes);
        }
        else
        {
            if (length + bytes.Length > buffer.Length)
            {
                Replace(ArrayPool<byte>.Shared.Rent((int)length + bytes.Length), keep: (int)length);
            }

            bytes.CopyTo(buffer.AsSpan((int)length));
        }

        length += bytes.Length;
    }

    protected override void Dispose(bool disposing)
    {
        Replace([], keep: 0);
        file?.Dispose();
        base.Dispose(disposing);
    }

    private void Replace(byte[] next, int keep)
    {
        buffer.AsSpan(0, keep).CopyTo(next);
        ArrayPool<byte>.Shared.Return(buffer);
        buffer = next;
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
