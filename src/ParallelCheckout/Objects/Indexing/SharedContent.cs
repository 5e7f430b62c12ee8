namespace ParallelCheckout.Objects.Indexing;

/// <summary>
/// One object's bytes, which a worker can hash while they serve as a delta's base. Each holder disposes it once,
/// and the last frees it.
/// </summary>
internal sealed class SharedContent : IDisposable
{
    /// <summary>What an object costs in memory beside its bytes.</summary>
    private const int Overhead = 512;

    /// <summary>What a temporary file counts as, so that few are open at once.</summary>
    private const int SpilledWeight = 4 << 20;

    private readonly ObjectBuffer? buffer;
    private int holders = 1;

    public SharedContent(int length) => buffer = new ObjectBuffer(length) { Length = length };

    public SharedContent(SpilledObject spilled) => Spilled = spilled;

    /// <summary>Null when the bytes are in memory.</summary>
    public SpilledObject? Spilled { get; }

    public long Length => Spilled?.Length ?? buffer!.Length;

    /// <summary>Its share of a memory budget.</summary>
    public long Weight => WeightOf(Length, isSpilled: buffer is null);

    public Span<byte> Span => buffer!.GetSpan();

    public Span<byte> WithSlack => buffer!.WithSlack;

    public ReadOnlyMemory<byte> Memory => buffer!.Memory;

    public static long WeightOf(long length, bool isSpilled) => isSpilled ? SpilledWeight : length + Overhead;

    public Blob AsBlob() => Spilled is null ? new Blob(Span) : new Blob(Spilled.Length, Spilled.Open);

    /// <summary>Adds a holder.</summary>
    public SharedContent Share()
    {
        Interlocked.Increment(ref holders);
        return this;
    }

    public void Dispose()
    {
        if (Interlocked.Decrement(ref holders) == 0)
        {
            buffer?.Free();
            Spilled?.Dispose();
        }
    }
}
