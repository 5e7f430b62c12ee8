using System.Buffers.Text;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Index;

/// <summary>
/// Takes names, numbers and ids from the front of an index extension. Each answers false at malformed data.
/// </summary>
internal struct ExtensionParser(byte[] buffer, int start, int length, int idLength)
{
    private readonly int end = start + length;
    private int next = start;

    public readonly ReadOnlySpan<byte> Rest => buffer.AsSpan(next, end - next);

    public bool TryText(char terminator, out GitPath text)
    {
        int count = Rest.IndexOf((byte)terminator);
        text = new GitPath(buffer, next, Math.Max(count, 0));
        next += count + 1;
        return count >= 0;
    }

    public bool TryNumber(char terminator, out int number)
    {
        number = 0;
        return TryText(terminator, out var text)
            && Utf8Parser.TryParse(text.Span, out number, out int used)
            && used == text.Length;
    }

    public bool TryId(out ObjectId id)
    {
        bool present = Rest.Length >= idLength;
        id = present ? new ObjectId(Rest[..idLength]) : default;
        next += id.Bytes.Length;
        return present;
    }
}
