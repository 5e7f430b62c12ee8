using System.Buffers.Binary;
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

    public readonly int IdLength => idLength;

    /// <param name="earlier">A copy of this parser.</param>
    public readonly ReadOnlyMemory<byte> TakenSince(ExtensionParser earlier) => buffer.AsMemory(earlier.next..next);

    public bool TryBytes(long count, out ReadOnlySpan<byte> bytes)
    {
        bool present = count <= Rest.Length;
        bytes = present ? buffer.AsSpan(next, (int)count) : [];
        next += bytes.Length;
        return present;
    }

    public bool TryWord(out uint word)
    {
        word = 0;
        return TryBytes(sizeof(uint), out var bytes) && BinaryPrimitives.TryReadUInt32BigEndian(bytes, out word);
    }

    /// <summary>Reads what <see cref="IndexNumbers.PutVarint"/> writes.</summary>
    public bool TryVarint(out int number)
    {
        for (number = -1; number < int.MaxValue >> 7 && TryBytes(1, out var digit);)
        {
            number = ((number + 1) << 7) + (digit[0] & 0x7F);
            if (digit[0] < 0x80)
            {
                return true;
            }
        }

        return false;
    }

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
        bool present = TryBytes(idLength, out var bytes);
        id = present ? new ObjectId(bytes) : default;
        return present;
    }
}
