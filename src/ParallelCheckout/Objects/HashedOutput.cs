using System.Buffers.Binary;
using System.Security.Cryptography;

namespace ParallelCheckout.Objects;

/// <summary>Writes one of git's files that end in their own hash: the index, or the index of a pack.</summary>
/// <param name="skipsHash">Ends it in zeros instead.</param>
internal sealed class HashedOutput(Stream destination, ObjectFormat format, bool skipsHash = false) : IDisposable
{
    /// <summary>Small enough to stay in the processor's cache between being filled, hashed and written.</summary>
    private const int BufferLength = 128 * 1024;

    private readonly IncrementalHash? hash = skipsHash ? null : format.NewHash();
    private byte[] buffer = GC.AllocateUninitializedArray<byte>(BufferLength);
    private int used;

    /// <summary>At least this much space, of which <see cref="Advance"/> says how much was filled.</summary>
    public Span<byte> Room(int length)
    {
        if (length > buffer.Length - used)
        {
            Flush();
            buffer = length > buffer.Length ? GC.AllocateUninitializedArray<byte>(length + BufferLength) : buffer;
        }

        return buffer.AsSpan(used);
    }

    public void Advance(int length) => used += length;

    public void Write(uint number)
    {
        BinaryPrimitives.WriteUInt32BigEndian(Room(sizeof(uint)), number);
        used += sizeof(uint);
    }

    public void Write(ReadOnlySpan<byte> bytes)
    {
        for (int count; !bytes.IsEmpty; bytes = bytes[count..], used += count)
        {
            count = Math.Min(bytes.Length, BufferLength);
            bytes[..count].CopyTo(Room(count));
        }
    }

    /// <summary>Writes the checksum.</summary>
    public void End()
    {
        Flush();
        var checksum = hash is null ? format.Zero : ObjectFormat.Finish(hash);
        destination.Write(checksum.Bytes);
    }

    public void Dispose() => hash?.Dispose();

    private void Flush()
    {
        hash?.AppendData(buffer, 0, used);
        destination.Write(buffer, 0, used);
        used = 0;
    }
}
