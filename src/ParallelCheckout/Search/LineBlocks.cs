namespace ParallelCheckout.Search;

/// <summary>
/// Reads a stream in blocks of whole lines, through one buffer that stays in the processor's cache. One a worker.
/// </summary>
internal sealed class LineBlocks
{
    public const int LongestBlock = 1_000_000_000;
    public const int UsualSize = 256 << 10;

    private const int LargestKept = 8 << 20;

    private byte[] buffer = [];
    private Stream stream = Stream.Null;
    private GitPath path;
    private long unread;
    private int filled;
    private int handedOut;

    /// <summary>Whether the block that was returned last ends the stream.</summary>
    public bool AtEnd => unread == 0;

    /// <summary>
    /// Starts on a stream. The block has at least <paramref name="least"/> bytes, if the stream does.
    /// </summary>
    public ReadOnlySpan<byte> First(Stream source, long length, long least, GitPath name)
    {
        (stream, unread, path, filled, handedOut) = (source, length, name, 0, 0);
        if (buffer.Length < Math.Max(least, UsualSize) || buffer.Length > LargestKept)
        {
            Resize(Math.Max(least, UsualSize));
        }

        return Fill(least);
    }

    public ReadOnlySpan<byte> Next()
    {
        buffer.AsSpan(handedOut..filled).CopyTo(buffer);
        filled -= handedOut;
        return Fill(1);
    }

    private ReadOnlySpan<byte> Fill(long least)
    {
        while (true)
        {
            // Trusting the length saves the read that would only find the end.
            int wanted = (int)Math.Min(unread, buffer.Length - filled);
            int read = stream.ReadAtLeast(buffer.AsSpan(filled, wanted), wanted, throwOnEndOfStream: false);
            filled += read;
            unread = read < wanted ? 0 : unread - read;
            handedOut = AtEnd ? filled : buffer.AsSpan(0, filled).LastIndexOf(Line.Feed) + 1;
            if (AtEnd || handedOut >= least)
            {
                return buffer.AsSpan(0, handedOut);
            }

            Resize(Math.Clamp(2L * filled, filled + 1L, Math.Max(LongestBlock, filled + 1L)));
        }
    }

    private void Resize(long size)
    {
        byte[] resized = size <= LongestBlock
            ? GC.AllocateUninitializedArray<byte>((int)size)
            : throw CheckoutException.Fatal($"'{path}' has a line, or with -B, -p, -W or --all-match a length, "
                + $"above the limit of 1 GB; leave it out with ':!{path}'");
        buffer.AsSpan(0, filled).CopyTo(resized);
        buffer = resized;
    }
}
