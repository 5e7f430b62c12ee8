using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Objects;

/// <summary>
/// The bytes of a pack or its index, for any number of threads at once and with no lock. A repository can have more
/// packs than a process may have open files, so few stay open.
/// </summary>
internal sealed unsafe class PackBytes : IDisposable
{
    private const int MostKeptOpen = 32;

    /// <summary>On a share, one request for all of such a file costs no more than the first look into it.</summary>
    private const int LargestCopied = 128 * 1024;

    private static int keptOpen;

    private readonly SafeFileHandle? handle;
    private readonly MappedBytes? mapping;
    private readonly byte[]? copy;
    private readonly byte* start;

    public PackBytes(string path, StorageKind storage)
    {
        Path = path;
        using var file = Open();
        Length = RandomAccess.GetLength(file);

        // An I/O error in a mapped page kills the process, and shares have them.
        if (storage != StorageKind.Remote && Length > 0)
        {
            mapping = new MappedBytes(file);
            start = mapping.Start;
        }
        else if (Length <= LargestCopied)
        {
            copy = GC.AllocateUninitializedArray<byte>((int)Length, pinned: true);
            Length = Read(file, 0, copy);
            start = (byte*)Unsafe.AsPointer(ref MemoryMarshal.GetArrayDataReference(copy));
        }
        else if (Volatile.Read(ref keptOpen) < MostKeptOpen)
        {
            handle = Open();
            Interlocked.Increment(ref keptOpen);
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
        try
        {
            using var own = handle is null ? Open() : null;
            return Read(handle ?? own!, offset, buffer);
        }
        catch (FileNotFoundException) when (IsMapped)
        {
            // A repack has removed the file, which lives on in the mapping.
            return OpenAt(offset).Read(buffer);
        }
    }

    public Stream OpenAt(long offset) => new Reader(this, offset);

    public void Dispose()
    {
        mapping?.Dispose();
        if (handle is { IsClosed: false })
        {
            handle.Dispose();
            Interlocked.Decrement(ref keptOpen);
        }
    }

    /// <summary>Sharing delete lets a concurrent <c>git gc</c> remove the pack on Windows.</summary>
    private SafeFileHandle Open() => File.OpenHandle(Path, share: FileShare.ReadWrite | FileShare.Delete);

    private int Read(SafeFileHandle file, long offset, Span<byte> buffer)
    {
        int total = 0;
        int wanted = (int)Math.Min(Remaining(offset), buffer.Length);
        for (int count; total < wanted && (count = RandomAccess.Read(file, buffer[total..], offset + total)) > 0;)
        {
            total += count;
        }

        return total;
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
