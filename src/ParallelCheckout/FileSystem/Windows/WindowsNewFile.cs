namespace ParallelCheckout.FileSystem.Windows;

internal sealed unsafe class WindowsNewFile(WindowsWorkTree tree, GitPath path, nint handle) : NewFile
{
    private bool settled;

    public override void Write(ReadOnlySpan<byte> buffer)
    {
        // File servers fail much larger requests for lack of resources.
        const int LargestWrite = 16 << 20;
        fixed (byte* start = buffer)
        {
            NtDll.IoStatus io;
            for (int done = 0; done < buffer.Length; done += (int)io.Information)
            {
                NtDll.NtWriteFile(
                    handle, 0, 0, 0, &io, start + done, Math.Min(buffer.Length - done, LargestWrite), null, null)
                    .Check("write", path);
            }
        }
    }

    public override StatData Commit()
    {
        var status = new NtFile(handle).Settle();
        CloseHandle().Check("write", path);
        settled = true;
        return (status ?? tree.Stat(path)).Stat;
    }

    protected override void Dispose(bool disposing)
    {
        if (!settled)
        {
            settled = true;
            _ = CloseHandle();

            // The failure that led here is the one to report.
            _ = tree.Delete(path, NtDll.FILE_NON_DIRECTORY_FILE);
        }

        base.Dispose(disposing);
    }

    private NtStatus CloseHandle()
    {
        var status = handle == 0 ? NtStatus.Success : NtDll.NtClose(handle);
        handle = 0;
        return status;
    }
}
