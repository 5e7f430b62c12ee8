namespace ParallelCheckout.FileSystem.Unix;

/// <summary>
/// Reads a file up to the length it had when it was opened. A <see cref="FileStream"/> would add
/// three system calls and a finalizer to every file that grep reads.
/// </summary>
internal sealed unsafe class UnixFileReader(GitPath path, int descriptor, long length) : ReadOnlyStream
{
    private const int Closed = -1;

    public override bool CanSeek => true;

    public override long Length => length;

    public override long Position { get; set; }

    public override long Seek(long offset, SeekOrigin origin) =>
        Position = offset + origin switch { SeekOrigin.Begin => 0, SeekOrigin.Current => Position, _ => length };

    public override int Read(Span<byte> buffer)
    {
        if (Position >= length)
        {
            return 0;
        }

        int count;
        fixed (byte* start = buffer)
        {
            do
            {
                count = Libc.Result(
                    Libc.pread(descriptor, start, (nint)Math.Min(buffer.Length, length - Position), Position));
            }
            while (count == Libc.Interrupted);
        }

        Position += count >= 0 ? count : throw UnixErrors.TransferFailure(count, "read", path);
        return count;
    }

    protected override void Dispose(bool disposing)
    {
        if (descriptor != Closed)
        {
            _ = Libc.close(descriptor);
            descriptor = Closed;
        }

        base.Dispose(disposing);
    }
}
