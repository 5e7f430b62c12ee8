using Microsoft.Win32.SafeHandles;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Objects;

/// <summary>The bytes of a pack or its index, for any number of threads at once and with no lock.</summary>
internal sealed unsafe class PackBytes : IDisposable
{
    private readonly SafeFileHandle handle;
    private readonly MappedBytes? mapping;
    private readonly byte* start;

    public PackBytes(string path, StorageKind storage)
    {
        Path = path;

        // Sharing delete lets a concurrent `git gc` remove the pack on Windows.
        handle = File.OpenHandle(path, share: FileShare.ReadWrite | FileShare.Delete);
        Length = RandomAccess.GetLength(handle);

        // An I/O error in a mapped page kills the process, and shares have them.
        if (storage != StorageKind.Remote && Length > 0)
        {
            mapping = new MappedBytes(handle);
            start = mapping.Start;
        }
    }

    public string Path { get; }

    public long Length { get; }

    public bool IsMapped => start != null;

    /// <summary>As much of the mapping from <paramref name="offset"/> on as a span can hold.</summary>
    public ReadOnlySpan<byte> Mapped(long offset) =>
        new(start + offset, (int)Math.Min(Remaining(offset), int.MaxValue));

    /// <summary>
    /// As many bytes as <paramref name="scratch"/> holds, fewer at the end of the file; only copied when not mapped.
    /// </summary>
    public ReadOnlySpan<byte> Peek(long offset, Span<byte> scratch) => IsMapped
        ? new ReadOnlySpan<byte>(start + offset, (int)Math.Min(Remaining(offset), scratch.Length))
        : scratch[..Read(offset, scratch)];

    /// <summary>A plain read, which also pulls the range into the system's cache.</summary>
    public int Read(long offset, Span<byte> buffer)
    {
        int total = 0;
        int wanted = (int)Math.Min(Remaining(offset), buffer.Length);
        for (int count; total < wanted && (count = RandomAccess.Read(handle, buffer[total..], offset + total)) > 0;)
        {
            total += count;
        }

        return total;
    }

    public Stream OpenAt(long offset) => new Reader(this, offset);

    public void Dispose()
    {
        mapping?.Dispose();
        handle.Dispose();
    }

    private long Remaining(long offset) =>
        (ulong)offset <= (ulong)Length
            ? Length - offset
            : throw Damage.In($"'{Path}'", $"it is cut off before offset {offset}");

    private sealed class Reader(PackBytes file, long offset) : ReadOnlyStream
    {
        public override int Read(Span<byte> buffer)
        {
            var bytes = file.Peek(offset, buffer);
            bytes.CopyTo(buffer);
            offset += bytes.Length;
            return bytes.Length;
        }
    }
}
