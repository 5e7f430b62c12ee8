using System.IO.Hashing;

namespace ParallelCheckout.Objects.Indexing;

/// <summary>
/// The part of indexing that must be serial, as an entry starts where the one before it ends. It inflates each entry,
/// applies deltas while their bases are at hand, and queues the objects for the workers.
/// </summary>
internal sealed class PackScanner(
    EntryReader reader,
    ObjectFormat format,
    ObjectTable table,
    BaseCache cache,
    Rebuilder rebuilder,
    ObjectQueue queue) : IDisposable
{
    private readonly Crc32 crc = new();
    private readonly WaitingDeltas waiting = new(table);

    /// <summary>The work done for objects as they came. Rebuilding bases may cost as much again, and no more.</summary>
    private long earned;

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

    /// <summary>Makes the objects that had to wait, each family depth first so that its bases stay at hand.</summary>
    public void ResolveWaiting()
    {
        if (waiting.IsEmpty)
        {
            return;
        }

        queue.Drain();
        waiting.Start();
        while (waiting.TryTake(out int number))
        {
            Adopt(number);
            using var content = rebuilder.Build(number);
            var type = table[number].Type;
            var id = waiting.WantsIds ? CheckedHash.Of(format, type, content) : default;
            waiting.Release(number, id);
            queue.Add(new WholeObject(number, type, content, id));
        }

        waiting.RequireNoneLeft();
        queue.Drain();
        waiting.RequireSingleBases();
    }

    public void Dispose() => reader.Dispose();

    private void ScanEntry(int number)
    {
        ref var row = ref table[number];
        var header = reader.HeaderAt(row.Offset);
        reader.Expect(row.Offset, header);
        using var inflated = reader.Inflate(row.Offset, header, out long end);
        row.Crc = Pass(end);
        if (!header.IsDelta)
        {
            row.Type = header.Type;
            Publish(number, inflated);
            return;
        }

        if (!header.BaseId.IsNone)
        {
            waiting.AddById(number, header.BaseId);
            return;
        }

        row.Base = table.At(row.Offset - header.BaseDistance);
        using var source = row.Base != ObjectTable.None ? AffordableBase(row.Base) : throw EntryHeader.NoBase();
        if (source is null)
        {
            waiting.Add(number);
            return;
        }

        Adopt(number);
        using var result = reader.Patch(source, inflated, row.Type);
        Publish(number, result);
    }

    private SharedContent? AffordableBase(int number)
    {
        if (table[number].Type == default)
        {
            return null;
        }

        return cache.Find(number) ?? (rebuilder.Cost < earned ? rebuilder.Build(number) : null);
    }

    /// <summary>Gives a delta what it inherits from its base.</summary>
    private void Adopt(int number)
    {
        ref var row = ref table[number];
        ref readonly var source = ref table[row.Base];
        (row.Type, row.Root, row.Depth) = (source.Type, source.Root, (ushort)(source.Depth + 1));
        if (row.Depth > BadPack.DeepestDelta)
        {
            throw BadPack.PastLimit("a delta at a depth", row.Depth, BadPack.DeepestDelta);
        }
    }

    private void Publish(int number, SharedContent content)
    {
        earned += content.Length + Rebuilder.StepCost;
        cache.Add(number, content);
        queue.Add(new WholeObject(number, table[number].Type, content, default));
    }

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
