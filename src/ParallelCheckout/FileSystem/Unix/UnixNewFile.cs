namespace ParallelCheckout.FileSystem.Unix;

/// <param name="oldLength">That of the content being written over.</param>
internal sealed unsafe class UnixNewFile(UnixWorkTree tree, GitPath path, int descriptor, long oldLength = 0) : NewFile
{
    private const int Closed = -1;
    private long length;
    private bool settled;

    public override void Write(ReadOnlySpan<byte> buffer)
    {
        fixed (byte* start = buffer)
        {
            for (int done = 0; done < buffer.Length;)
            {
                int written = Libc.Result(Libc.write(descriptor, start + done, buffer.Length - done));
                done += Check(written);
            }
        }

        length += buffer.Length;
    }

    public override bool TryClone(Stream source) =>
        source is UnixFileReader file && Kernel.Current.TryClone(file.Descriptor, descriptor);

    public override StatData Commit()
    {
        // Cut last: ext4 flushes a file at its close if it was emptied first.
        for (int result = Libc.Interrupted; length < oldLength && result == Libc.Interrupted;)
        {
            result = Libc.Result(Libc.ftruncate(descriptor, length));
            Check(result);
        }

        Check(Kernel.Current.Stat(descriptor, null, out var status, out _));

        // A share may report a full disk only now. An interrupted close has still closed, and is not repeated.
        int closed = Libc.Result(Libc.close(descriptor));
        descriptor = Closed;
        Check(closed);
        settled = true;
        return status.Stat;
    }

    protected override void Dispose(bool disposing)
    {
        if (!settled)
        {
            settled = true;
            if (descriptor != Closed)
            {
                _ = Libc.close(descriptor);
                descriptor = Closed;
            }

            // The failure that led here is the one to report.
            _ = tree.Unlink(path, 0);
        }

        base.Dispose(disposing);
    }

    private int Check(int result) => result switch
    {
        >= 0 => result,
        Libc.Interrupted => 0,
        _ => throw UnixErrors.TransferFailure(result, "write", path),
    };
}
