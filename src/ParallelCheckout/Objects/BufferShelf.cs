namespace ParallelCheckout.Objects;

/// <summary>Keeps one thread's buffers for reuse, because fresh pages cost more than inflating into them.</summary>
internal sealed class BufferShelf(LargeBuffers large) : IDisposable
{
    private const int SmallCapacity = 256 * 1024;

    private readonly Stack<ObjectBuffer> small = new();
    private int largeHeld;

    public ObjectBuffer Rent(int length)
    {
        ObjectBuffer buffer;
        if (length <= SmallCapacity)
        {
            buffer = small.TryPop(out var kept) ? kept : new ObjectBuffer(SmallCapacity);
        }
        else
        {
            if (largeHeld++ == 0)
            {
                large.Enter();
            }

            buffer = large.Rent(length);
        }

        buffer.Length = length;
        return buffer;
    }

    public void Return(ObjectBuffer buffer)
    {
        if (buffer.Capacity == SmallCapacity)
        {
            small.Push(buffer);
            return;
        }

        large.Return(buffer);
        if (--largeHeld == 0)
        {
            large.Leave();
        }
    }

    public void Dispose()
    {
        while (small.TryPop(out var buffer))
        {
            buffer.Free();
        }
    }
}

/// <summary>
/// The large buffers that all workers share. Only about one worker a core holds any at a time, so that
/// a pool of 128 on slow storage does not take 128 times the memory. Thread-safe, and met by few objects.
/// </summary>
internal sealed class LargeBuffers : IDisposable
{
    private static readonly int Holders = Math.Max(Environment.ProcessorCount, 4);

    private readonly SemaphoreSlim holders = new(Holders);
    private readonly List<ObjectBuffer> kept = [];
    private long keptBytes;

    public void Enter() => holders.Wait();

    public void Leave() => holders.Release();

    public ObjectBuffer Rent(int length)
    {
        lock (kept)
        {
            int best = kept.FindIndex(buffer => buffer.Capacity >= length);
            if (best >= 0)
            {
                return Take(best);
            }

            // All are too small. As many bytes make way, so the shelf never holds more than was once in use together.
            for (long freed = 0; freed < length && kept.Count > 0;)
            {
                var largest = Take(kept.Count - 1);
                freed += largest.Capacity;
                largest.Free();
            }
        }

        return new ObjectBuffer(length + Math.Min(length / 4, 1 << 20));
    }

    public void Return(ObjectBuffer buffer)
    {
        lock (kept)
        {
            int larger = kept.FindIndex(other => other.Capacity >= buffer.Capacity);
            kept.Insert(larger < 0 ? kept.Count : larger, buffer);
            keptBytes += buffer.Capacity;
            while (keptBytes > Holders * (12L << 20))
            {
                Take(kept.Count - 1).Free();
            }
        }
    }

    public void Dispose()
    {
        kept.ForEach(buffer => buffer.Free());
        holders.Dispose();
    }

    private ObjectBuffer Take(int position)
    {
        var buffer = kept[position];
        kept.RemoveAt(position);
        keptBytes -= buffer.Capacity;
        return buffer;
    }
}
