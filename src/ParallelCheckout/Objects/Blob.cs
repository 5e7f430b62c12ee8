namespace ParallelCheckout.Objects;

/// <summary>
/// A blob's content, lent for the length of one call. A large one is not in memory and must be streamed.
/// </summary>
internal readonly ref struct Blob
{
    private readonly Func<Stream>? open;

    public Blob(ReadOnlySpan<byte> content)
    {
        Span = content;
        Length = content.Length;
    }

    public Blob(long length, Func<Stream> open)
    {
        Length = length;
        this.open = open;
    }

    public long Length { get; }

    public bool IsInMemory => open is null;

    /// <summary>The content, when <see cref="IsInMemory"/>.</summary>
    public ReadOnlySpan<byte> Span { get; }

    /// <summary>Reads from the start; may be called more than once.</summary>
    public Stream Open() => open is null ? new MemoryStream(Span.ToArray(), writable: false) : open();

    public void CopyTo(Stream destination)
    {
        if (open is null)
        {
            destination.Write(Span);
            return;
        }

        using var source = open();
        source.CopyTo(destination, 1 << 20);
    }
}
