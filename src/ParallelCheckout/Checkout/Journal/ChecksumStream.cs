using System.Buffers.Binary;
using System.Numerics;

namespace ParallelCheckout.Checkout.Journal;

/// <summary>
/// Passes bytes on and keeps their CRC-32C. That guards against damage, not against an attacker, and unlike a
/// cryptographic hash it needs no library to be loaded.
/// </summary>
internal sealed class ChecksumStream(Stream destination) : WriteOnlyStream
{
    private uint state = uint.MaxValue;

    public uint Checksum => ~state;

    public static uint Of(ReadOnlySpan<byte> bytes) => ~Update(uint.MaxValue, bytes);

    public override void Write(ReadOnlySpan<byte> buffer)
    {
        state = Update(state, buffer);
        destination.Write(buffer);
    }

    private static uint Update(uint state, ReadOnlySpan<byte> bytes)
    {
        for (; bytes.Length >= sizeof(ulong); bytes = bytes[sizeof(ulong)..])
        {
            state = BitOperations.Crc32C(state, BinaryPrimitives.ReadUInt64LittleEndian(bytes));
        }

        foreach (byte b in bytes)
        {
            state = BitOperations.Crc32C(state, b);
        }

        return state;
    }
}
