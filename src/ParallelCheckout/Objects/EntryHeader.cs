namespace ParallelCheckout.Objects;

/// <summary>
/// What stands before an entry's compressed data in a pack (https://git-scm.com/docs/gitformat-pack).
/// A delta has no type, its length is that of its instructions, and it names its base by distance or by id.
/// </summary>
/// <param name="Size">The bytes that the header itself takes.</param>
internal readonly record struct EntryHeader(ObjectType Type, long Length, long BaseDistance, ObjectId BaseId, int Size)
{
    public const int LongestNumber = 10;
    public const int Longest = LongestNumber + ObjectId.MaxLength;

    private const int OffsetDelta = 6;
    private const int IdDelta = 7;

    public bool IsDelta => Type == default;

    public static bool NamesBaseById(byte first) => Kind(first) == IdDelta;

    /// <summary>Throws <see cref="InvalidDataException"/>.</summary>
    public static EntryHeader Parse(ReadOnlySpan<byte> bytes, int idLength)
    {
        int used = 0;
        byte next = Next(bytes, ref used);
        int kind = Kind(next);
        long length = next & 15;
        for (int shift = 4; next >= 0x80; shift += 7)
        {
            next = shift < 60 ? Next(bytes, ref used) : throw FalseSize();
            length |= (long)(next & 0x7F) << shift;
        }

        switch (kind)
        {
            case OffsetDelta:
                long distance = Distance(bytes, ref used);
                return new EntryHeader(default, length, distance, default, used);
            case IdDelta when bytes.Length >= used + idLength:
                return new EntryHeader(default, length, 0, new ObjectId(bytes.Slice(used, idLength)), used + idLength);
            case IdDelta:
                throw CutOff();
            case >= (int)ObjectType.Commit and <= (int)ObjectType.Tag:
                return new EntryHeader((ObjectType)kind, length, 0, default, used);
            default:
                throw new InvalidDataException("its type is unknown");
        }
    }

    public static InvalidDataException FalseSize() => new("its header gives a false size");

    public static InvalidDataException NoBase() => new("its delta base is not in the pack");

    private static int Kind(byte first) => (first >> 4) & 7;

    private static long Distance(ReadOnlySpan<byte> bytes, ref int used)
    {
        byte next = Next(bytes, ref used);
        long distance = next & 0x7F;
        while (next >= 0x80)
        {
            next = distance < 1L << 55 ? Next(bytes, ref used) : throw NoBase();
            distance = ((distance + 1) << 7) | (next & 0x7FL);
        }

        return distance > 0 ? distance : throw NoBase();
    }

    private static byte Next(ReadOnlySpan<byte> bytes, ref int used) =>
        used < bytes.Length ? bytes[used++] : throw CutOff();

    private static InvalidDataException CutOff() => new("it is cut off");
}
