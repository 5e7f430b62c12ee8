using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;

namespace ParallelCheckout.Objects.Inflation;

/// <summary>The checksum that ends a zlib stream (RFC 1950), for which .NET has no public API.</summary>
internal static class Adler32
{
    private const uint Modulus = 65521;

    /// <summary>16 vectors: the most whose weighted sums fit 16-bit lanes.</summary>
    private const int Block = 256;

    /// <summary>The most blocks whose sums fit 32 bits.</summary>
    private const int BlocksPerReduction = 21;

    public static uint Of(ReadOnlySpan<byte> data)
    {
        uint low = 1, high = 0;
        var evenPlaces = Vector128.Create((ushort)0, 2, 4, 6, 8, 10, 12, 14);
        var oddPlaces = evenPlaces + Vector128<ushort>.One;
        var lowBytes = Vector128.Create((ushort)0xFF);
        while (data.Length >= Block)
        {
            int blocks = Math.Min(data.Length / Block, BlocksPerReduction);
            Vector128<uint> sums = default, weighted = default;
            for (int b = 0; b < blocks; b++, data = data[Block..])
            {
                // Adding the running sum after each vector weights a byte by the vectors that follow it;
                // its place within its vector is taken off afterwards.
                Vector128<ushort> even = default, odd = default, evenRun = default, oddRun = default;
                foreach (var pairs in MemoryMarshal.Cast<byte, Vector128<ushort>>(data[..Block]))
                {
                    even += pairs & lowBytes;
                    odd += pairs >>> 8;
                    evenRun += even;
                    oddRun += odd;
                }

                weighted += (sums << 8)
                    + ((Fold(evenRun) + Fold(oddRun)) << 4) - Fold(even * evenPlaces) - Fold(odd * oddPlaces);
                sums += Fold(even + odd);
            }

            high = (high + (low * (uint)(blocks * Block)) + Vector128.Sum(weighted)) % Modulus;
            low = (low + Vector128.Sum(sums)) % Modulus;
        }

        foreach (byte next in data)
        {
            low += next;
            high += low;
        }

        return ((high % Modulus) << 16) | (low % Modulus);
    }

    private static Vector128<uint> Fold(Vector128<ushort> lanes) =>
        (lanes.AsUInt32() & Vector128.Create(0xFFFFu)) + (lanes.AsUInt32() >>> 16);
}
