using System.IO.Compression;
using CsCheck;
using ParallelCheckout.Objects;
using ParallelCheckout.Objects.Inflation;

namespace ParallelCheckout.Tests.Objects;

/// <summary>The fast inflater is held to System.IO.Compression: it may give up, but never differ.</summary>
public sealed class InflaterTests
{
    private const byte Canary = 0xA5;

    [Fact]
    public void It_inflates_what_zlib_deflates_and_seldom_gives_up()
    {
        using var inflater = new Inflater();
        int taken = 0;
        Seeded.Check(Gen.Int, 1500, seed =>
        {
            byte[] content = Content(new Random(seed));
            if (TryFast(inflater, Deflate(content, new Random(seed)), content.Length) is { } inflated)
            {
                Assert.Equal(content, inflated);
                taken++;
            }
        });

        Assert.InRange(taken, 1400, 1500);
    }

    [Fact]
    public void On_damaged_input_it_accepts_only_what_zlib_accepts_and_stays_in_its_buffer()
    {
        using var inflater = new Inflater();
        Seeded.Check(Gen.Int, 6000, seed =>
        {
            var random = new Random(seed);
            byte[] content = Content(random, 3000);
            byte[] damaged = Mutations.Of(Deflate(content, random), random);
            int length = random.Next(8) == 0 ? random.Next(content.Length + 9) : content.Length;
            if (TryFast(inflater, damaged, length) is { } inflated)
            {
                byte[] expected = new byte[length];
                using var stream = ObjectStream.Inflate(
                    new MemoryStream([.. damaged, .. new byte[20]]), length, "the sample");
                ObjectStream.Fill(stream, expected);
                Assert.Equal(expected, inflated);
            }
        });
    }

    [Theory]
    [InlineData(0)]
    [InlineData(255)]
    [InlineData(256)]
    [InlineData(5376)]
    [InlineData(300_001)]
    public void The_checksum_is_zlibs_even_when_every_byte_is_the_largest(int length)
    {
        byte[] content = new byte[length];
        Array.Fill(content, byte.MaxValue);

        Assert.Equal(
            System.Buffers.Binary.BinaryPrimitives.ReadUInt32BigEndian(PackBuilder.Deflate(content).AsSpan()[^4..]),
            Adler32.Of(content));
    }

    /// <summary>Skewed literals make long codes; copies at all distances make every kind of match.</summary>
    private static byte[] Content(Random random, int longest = 70_000)
    {
        byte[] content = new byte[1 + random.Next(1 + random.Next(longest))];
        double skew = 1 + (random.NextDouble() * 40), copies = random.NextDouble() / 2;
        for (int at = 0; at < content.Length;)
        {
            if (at == 0 || random.NextDouble() > copies)
            {
                content[at++] = (byte)(-Math.Log(1 - random.NextDouble()) * skew);
                continue;
            }

            int distance = 1 + random.Next(Math.Min(at, 1 << random.Next(16)));
            for (int end = Math.Min(content.Length, at + random.Next(1 << random.Next(10))); at < end; at++)
            {
                content[at] = content[at - distance];
            }
        }

        return content;
    }

    private static byte[] Deflate(byte[] content, Random random) =>
        PackBuilder.Deflate(content, new ZLibCompressionOptions
        {
            CompressionLevel = random.Next(10),
            CompressionStrategy = random.Next(3) > 0
                ? ZLibCompressionStrategy.Default
                : (ZLibCompressionStrategy)random.Next(5),
        });

    private static byte[]? TryFast(Inflater inflater, byte[] compressed, int length)
    {
        byte[] buffer = new byte[length + Inflater.Slack + 64];
        Array.Fill(buffer, Canary);
        bool taken = inflater.TryInflate(
            [.. compressed, .. new byte[20]], buffer.AsSpan(0, length + Inflater.Slack), length);
        Assert.False(buffer.AsSpan(length + Inflater.Slack).ContainsAnyExcept(Canary));
        return taken ? buffer[..length] : null;
    }
}
