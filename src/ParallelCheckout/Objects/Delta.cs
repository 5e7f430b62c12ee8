namespace ParallelCheckout.Objects;

/// <summary>
/// Reads a delta's instructions, each checked against the base and the promised result.
/// Throws <see cref="InvalidDataException"/>. See "Deltified representation" in
/// https://git-scm.com/docs/gitformat-pack.
/// </summary>
internal struct Delta
{
    private readonly long baseLength;
    private int position;
    private long produced;

    public Delta(ReadOnlySpan<byte> data, long baseLength)
    {
        this.baseLength = ReadLength(data);
        ResultLength = ReadLength(data);
        if (this.baseLength != baseLength)
        {
            throw new InvalidDataException("its delta is for a base of another size");
        }
    }

    public long ResultLength { get; }

    /// <summary>What the instructions promise, which takes no base.</summary>
    public static long ResultLengthOf(ReadOnlySpan<byte> data)
    {
        Delta header = default;
        header.ReadLength(data);
        return header.ReadLength(data);
    }

    /// <summary>The next piece of the result: a range of the base, or of <paramref name="data"/> itself.</summary>
    public bool Next(ReadOnlySpan<byte> data, out Piece piece)
    {
        if (position == data.Length)
        {
            piece = default;
            return produced == ResultLength ? false : throw FalseSize();
        }

        int code = data[position++];
        if (code >= 0x80)
        {
            // Seven flag bits say which bytes of a 4-byte offset and a 3-byte length follow.
            long fields = 0;
            for (int flags = code & 0x7F; flags != 0; flags &= flags - 1)
            {
                fields |= (long)ReadByte(data) << (8 * int.TrailingZeroCount(flags));
            }

            int length = (int)(fields >> 32);
            piece = new Piece(FromBase: true, (uint)fields, length == 0 ? 0x10000 : length);
        }
        else
        {
            piece = new Piece(FromBase: false, position, code);
            position += code;
        }

        produced += piece.Length;
        if (code == 0 || piece.Start + piece.Length > (piece.FromBase ? baseLength : data.Length))
        {
            throw new InvalidDataException("its delta reaches outside its data");
        }

        return produced <= ResultLength ? true : throw FalseSize();
    }

    /// <summary>Walks a copy of the instructions, so that a false size is found before memory is spent on it.</summary>
    public readonly void Check(ReadOnlySpan<byte> data)
    {
        for (var copy = this; copy.Next(data, out _);)
        {
        }
    }

    public void Apply(ReadOnlySpan<byte> data, ReadOnlySpan<byte> source, Span<byte> result)
    {
        while (Next(data, out var piece))
        {
            (piece.FromBase ? source : data).Slice((int)piece.Start, piece.Length).CopyTo(result);
            result = result[piece.Length..];
        }
    }

    private static InvalidDataException FalseSize() => new("its delta does not give the size that it promises");

    private byte ReadByte(ReadOnlySpan<byte> data) =>
        position < data.Length ? data[position++] : throw new InvalidDataException("its delta is cut off");

    private long ReadLength(ReadOnlySpan<byte> data)
    {
        long value = 0;
        for (int shift = 0; shift < 63; shift += 7)
        {
            byte next = ReadByte(data);
            value |= (long)(next & 0x7F) << shift;
            if (next < 0x80)
            {
                return value;
            }
        }

        throw FalseSize();
    }

    internal readonly record struct Piece(bool FromBase, long Start, int Length);
}
