using System.IO.Hashing;

namespace ParallelCheckout.Objects.Indexing;

/// <summary>
/// The part of indexing that must be serial, as an entry starts where the one before it ends. It inflates each entry,
/// and queues it for the workers.
/// </summary>
internal sealed class PackScanner(
    EntryReader reader, ObjectFormat format, ObjectTable table, WaitingDeltas waiting, ObjectQueue queue)
{
    private const int LargeObject = 4 << 20;

    private readonly Crc32 crc = new();

    /// <summary>Once the pack is scanned: the offset after its checksum.</summary>
    public long Position { get; private set; }

    /// <summary>Reads the pack to its end, and returns the checksum that it claims, which is its name.</summary>
    public ObjectId Scan()
    {
        Pass(Pack.HeaderLength);
        while (table.Count < table.Promised)
        {
            int number = table.Add(Position);
            try
            {
                ScanEntry(number);
            }
            catch (InvalidDataException error)
            {
                throw BadPack.DamagedAt(table[number].Offset, error.Message);
            }
        }

        var claimed = new ObjectId(reader.Bytes(Position, format.IdLength)[..format.IdLength]);
        Position += format.IdLength;
        return claimed;
    }

    private void ScanEntry(int number)
    {
        ref var row = ref table[number];
        var header = reader.HeaderAt(row.Offset);
        reader.Expect(row.Offset, header);
        using var inflated = reader.Inflate(row.Offset, header, out long end);
        row.Crc = Pass(end);
        long weight = inflated.Weight;
        if (!header.IsDelta)
        {
            row.Type = header.Type;
        }
        else if (!header.BaseId.IsNone)
        {
            waiting.AddById(number, header.BaseId);
        }
        else if (table[row.Base = BaseOf(row.Offset, header)].Type == default)
        {
            waiting.Add(number);
        }
        else
        {
            table.Adopt(number);
            weight += EntryReader.ResultWeight(inflated, row.Type);
        }

        table[row.Root].HasLargeFamily |= weight >= LargeObject;
        queue.Add(new QueuedEntry(number, row.Type, inflated, weight, reader.HasPlentyAfter(Position)));
    }

    private int BaseOf(long offset, in EntryHeader header) =>
        table.At(offset - header.BaseDistance) is not ObjectTable.None and int number
            ? number
            : throw EntryHeader.NoBase();

    /// <summary>Moves on to <paramref name="end"/>, and returns the CRC of the bytes on the way.</summary>
    private uint Pass(long end)
    {
        crc.Reset();
        while (Position < end)
        {
            var bytes = reader.Bytes(Position, 1);
            bytes = bytes[..(int)Math.Min(bytes.Length, end - Position)];
            crc.Append(bytes);
            Position += bytes.Length;
        }

        return crc.GetCurrentHashAsUInt32();
    }
}
