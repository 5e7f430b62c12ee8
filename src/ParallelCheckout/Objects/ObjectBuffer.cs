using System.Buffers;
using System.Runtime.InteropServices;
using ParallelCheckout.FileSystem.Unix;
using ParallelCheckout.Objects.Inflation;

namespace ParallelCheckout.Objects;

/// <summary>
/// Native memory for one inflated object, so that a large one is given back at once and not at some later collection.
/// </summary>
internal sealed unsafe class ObjectBuffer(int capacity) : MemoryManager<byte>
{
    private readonly byte* start =
        IsMapped(capacity) ? Map(SizeFor(capacity)) : (byte*)NativeMemory.Alloc(SizeFor(capacity));

    public int Capacity => capacity;

    public int Length { get; set; }

    /// <summary>The content and the room that the inflater may scribble on after it.</summary>
    public Span<byte> WithSlack => new(start, Length + Inflater.Slack);

    public override Span<byte> GetSpan() => new(start, Length);

    public override MemoryHandle Pin(int elementIndex = 0) => new(start + elementIndex);

    public override void Unpin()
    {
    }

    public void Free() => Dispose(true);

    protected override void Dispose(bool disposing)
    {
        if (IsMapped(capacity))
        {
            _ = Libc.munmap(start, SizeFor(capacity));
        }
        else
        {
            NativeMemory.Free(start);
        }
    }

    /// <summary>Each thread's heap in glibc would keep the largest blocks that it has ever held.</summary>
    private static bool IsMapped(int capacity) => OperatingSystem.IsLinux() && capacity >= 1 << 20;

    private static nuint SizeFor(int capacity) => (nuint)capacity + Inflater.Slack;

    private static byte* Map(nuint size)
    {
        const int ReadWrite = 3, PrivateAnonymous = 0x22;
        nint pages = Libc.mmap(0, size, ReadWrite, PrivateAnonymous, -1, 0);
        return pages != -1 ? (byte*)pages : throw new InsufficientMemoryException();
    }
}
