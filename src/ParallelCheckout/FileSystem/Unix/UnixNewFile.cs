namespace ParallelCheckout.FileSystem.Unix;

internal sealed unsafe class UnixNewFile(UnixWorkTree tree, GitPath path, int descriptor) : NewFile
{
    private const int Closed = -1;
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
    }

    public override StatData Commit()
    {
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
