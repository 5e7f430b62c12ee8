using Microsoft.Win32.SafeHandles;

namespace ParallelCheckout.Objects;

/// <summary>
/// An object too large for memory that a delta needs or makes, in a temporary file that vanishes with its handle.
/// </summary>
internal sealed class SpilledObject : IDisposable
{
    private readonly FileStream file;
    private readonly SafeFileHandle handle;

    private SpilledObject(string? folder, Action<Stream> write)
    {
        string path = folder is null ? Path.GetTempFileName() : Path.Join(folder, $"tmp_blob_{Guid.NewGuid():N}");
        file = new FileStream(path, FileMode.OpenOrCreate, FileAccess.ReadWrite, FileShare.Delete, 1 << 16);
        try
        {
            // Unlinked at once, so that not even a kill leaves it behind.
            File.Delete(path);
            write(file);
            file.Flush();
            handle = file.SafeFileHandle;
            Length = file.Length;
        }
        catch
        {
            file.Dispose();
            throw;
        }
    }

    public long Length { get; }

    /// <param name="folder">Null is the system's folder for temporary files.</param>
    public static SpilledObject Of(Stream content, string? folder = null) =>
        new(folder, file => content.CopyTo(file, 1 << 20));

    public static SpilledObject Of(ReadOnlyMemory<byte> content, string? folder = null) =>
        new(folder, file => file.Write(content.Span));

    /// <summary>The result of a delta on this object.</summary>
    public SpilledObject Apply(ReadOnlyMemory<byte> data, string? folder = null) => new(folder, result =>
    {
        byte[] buffer = new byte[1 << 16];
        for (var delta = new Delta(data.Span, Length); delta.Next(data.Span, out var piece);)
        {
            if (!piece.FromBase)
            {
                result.Write(data.Span.Slice((int)piece.Start, piece.Length));
                continue;
            }

            using var source = new Reader(handle, piece.Start);
            for (int left = piece.Length; left > 0; left -= buffer.Length)
            {
                var chunk = buffer.AsSpan(0, Math.Min(left, buffer.Length));
                source.ReadExactly(chunk);
                result.Write(chunk);
            }
        }
    });

    public Stream Open() => new Reader(handle, 0);

    /// <summary>The object must not be empty.</summary>
    public MappedBytes Map() => new(handle);

    public void Dispose() => file.Dispose();

    private sealed class Reader(SafeFileHandle handle, long offset) : ReadOnlyStream
    {
        public override int Read(Span<byte> buffer)
        {
            int count = RandomAccess.Read(handle, buffer, offset);
            offset += count;
            return count;
        }
    }
}
