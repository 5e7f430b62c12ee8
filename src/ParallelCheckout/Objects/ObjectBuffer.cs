using System.Buffers;
using System.Runtime.InteropServices;
using ParallelCheckout.Objects.Inflation;

namespace ParallelCheckout.Objects;

/// <summary>
/// Native memory for one inflated object, so that a large one is given back at once and not at some later collection.
/// </summary>
internal sealed unsafe class ObjectBuffer(int capacity) : MemoryManager<byte>
{
    private readonly byte* start = (byte*)NativeMemory.Alloc((nuint)capacity + Inflater.Slack);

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

    protected override void Dispose(bool disposing) => NativeMemory.Free(start);
}
