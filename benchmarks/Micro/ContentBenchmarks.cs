using System.IO.Compression;
using BenchmarkDotNet.Attributes;
using ParallelCheckout.Conversion;
using ParallelCheckout.Objects;
using ParallelCheckout.Objects.Inflation;

namespace ParallelCheckout.Benchmarks.Micro;

/// <summary>
/// The inner loops between a pack and a file, on about 17 KB of text: the mean size of a file of Linux.
/// </summary>
public class ContentBenchmarks : IDisposable
{
    private readonly byte[] text = SourceText.Lines(seed: 1, count: 700);
    private readonly byte[] output = new byte[1 << 16];
    private readonly Inflater inflater = new();
    private readonly byte[] deflated;
    private readonly byte[] delta;

    public ContentBenchmarks()
    {
        using var packed = new MemoryStream();
        using (var zlib = new ZLibStream(packed, CompressionLevel.Optimal))
        {
            zlib.Write(text);
        }

        // In a pack, more bytes always follow a stream.
        deflated = [.. packed.ToArray(), .. new byte[64]];
        delta = MakeDelta(text.Length);
    }

    [Benchmark]
    public bool Inflate() => inflater.TryInflate(deflated, output, text.Length)
        ? true
        : throw new InvalidDataException("The inflater declined a sound stream.");

    [Benchmark]
    public void InflateWithZLibStream()
    {
        using var zlib = new ZLibStream(new MemoryStream(deflated), CompressionMode.Decompress);
        zlib.ReadExactly(output, 0, text.Length);
    }

    [Benchmark]
    public void ApplyDelta() => new Delta(delta, text.Length).Apply(delta, text, output.AsSpan(0, text.Length));

    [Benchmark]
    public int ClassifyLineEndings() => (int)LineEndings.Classify(new Blob(text));

    [Benchmark]
    public void ConvertToCrlf() => LineEndings.ToCrlf(new Blob(text), Stream.Null);

    public void Dispose()
    {
        inflater.Dispose();
        GC.SuppressFinalize(this);
    }

    /// <summary>
    /// Replaces the first byte of every 256: an insert, then a copy with a two-byte offset and a one-byte length.
    /// </summary>
    private static byte[] MakeDelta(int length)
    {
        using var bytes = new MemoryStream();
        using var writer = new BinaryWriter(bytes);
        writer.Write7BitEncodedInt(length);
        writer.Write7BitEncodedInt(length);
        for (int at = 0; at < length; at += 256)
        {
            writer.Write([1, (byte)'x']);
            if (Math.Min(255, length - at - 1) is > 0 and int count)
            {
                writer.Write([0x93, (byte)(at + 1), (byte)((at + 1) >> 8), (byte)count]);
            }
        }

        return bytes.ToArray();
    }
}
