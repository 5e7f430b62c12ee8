using System.Buffers;
using System.Security.Cryptography;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Conversion;

/// <summary>A blob in pieces of bounded size, none of which ends inside a CRLF. A small blob is one piece.</summary>
internal ref struct Chunks
{
    public const int MaxLength = 1 << 20;

    private readonly Stream? source;
    private readonly byte[]? buffer;
    private ReadOnlySpan<byte> rest;
    private bool sourceEnded;

    public Chunks(Blob blob)
    {
        rest = blob.Span;
        sourceEnded = blob.IsInMemory;
        if (!blob.IsInMemory)
        {
            source = blob.Open();
            buffer = ArrayPool<byte>.Shared.Rent((int)Math.Clamp(blob.Length + 1, 4096, MaxLength));
        }
    }

    public ReadOnlySpan<byte> Current { get; private set; }

    public readonly bool IsLast => sourceEnded && Current.Length == rest.Length;

    public static void Hash(Blob content, IncrementalHash hash, CancellationToken cancellation)
    {
        using var chunks = new Chunks(content);
        while (chunks.MoveNext())
        {
            cancellation.ThrowIfCancellationRequested();
            hash.AppendData(chunks.Current);
        }
    }

    public bool MoveNext()
    {
        rest = rest[Current.Length..];
        if (!sourceEnded)
        {
            rest.CopyTo(buffer);
            var room = buffer.AsSpan(rest.Length);
            int read = source!.ReadAtLeast(room, room.Length, throwOnEndOfStream: false);
            sourceEnded = read < room.Length;
            rest = buffer.AsSpan(0, rest.Length + read);
        }

        Current = rest[..Math.Min(rest.Length, MaxLength)];
        if (!IsLast && Current[^1] == '\r')
        {
            PutBack(1);
        }

        return !Current.IsEmpty;
    }

    /// <summary>Makes the end of this piece, but not all of it, the start of the next.</summary>
    public void PutBack(int count) => Current = Current[..^count];

    public readonly void Dispose()
    {
        source?.Dispose();
        if (buffer is not null)
        {
            ArrayPool<byte>.Shared.Return(buffer);
        }
    }
}
