using static ParallelCheckout.FileSystem.Windows.NtDll;

namespace ParallelCheckout.FileSystem.Windows;

/// <summary>Shares one file's clusters with another, which ReFS can do, and so a Dev Drive.</summary>
internal static unsafe class BlockCloning
{
    private const uint FSCTL_DUPLICATE_EXTENTS_TO_FILE = 0x98344, FSCTL_GET_INTEGRITY_INFORMATION = 0x9027C;

    /// <summary>One request must stay below 4 GiB.</summary>
    private const long LargestRequest = 1L << 31;

    /// <summary>After a failure the destination may have any length and content.</summary>
    public static bool TryClone(nint source, nint destination, long length)
    {
        // Only ReFS answers this, and the fourth word of the answer is the size of a cluster.
        const int ClusterBytes = 3, Words = 4;
        uint* integrity = stackalloc uint[Words];
        IoStatus io;
        var status = NtFsControlFile(
            source, 0, 0, 0, &io, FSCTL_GET_INTEGRITY_INFORMATION, null, 0, integrity, Words * sizeof(uint));
        if (status != NtStatus.Success
            || integrity[ClusterBytes] == 0
            || WindowsRewriting.SetLength(destination, length) != NtStatus.Success)
        {
            return false;
        }

        // A request covers whole clusters, even where the file ends inside one.
        long cluster = integrity[ClusterBytes], end = (length + cluster - 1) / cluster * cluster;
        for (long offset = 0; offset < end && status == NtStatus.Success; offset += LargestRequest)
        {
            var range = new DuplicateExtents(source, offset, offset, Math.Min(end - offset, LargestRequest));
            status = NtFsControlFile(
                destination, 0, 0, 0, &io, FSCTL_DUPLICATE_EXTENTS_TO_FILE, &range, sizeof(DuplicateExtents), null, 0);
        }

        return status == NtStatus.Success;
    }

    /// <summary>DUPLICATE_EXTENTS_DATA.</summary>
    private readonly record struct DuplicateExtents(nint Source, long SourceOffset, long TargetOffset, long Bytes);
}
