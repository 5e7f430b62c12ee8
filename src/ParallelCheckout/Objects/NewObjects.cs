using System.Buffers.Binary;
using System.IO.Compression;
using System.IO.Hashing;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects.Indexing;

namespace ParallelCheckout.Objects;

/// <summary>
/// The trees and commits that a command makes. They wait in memory until another reader needs them, so that the
/// thousands of a long rebase become one pack and not a file each. One a thread.
/// </summary>
internal sealed class NewObjects(ObjectStore store) : IDisposable
{
    /// <summary>Where git too prefers a pack: the default of transfer.unpackLimit.</summary>
    private const int FewestInPack = 100;
    private const int MostWaitingBytes = 16 << 20;

    private readonly ObjectReader reader = store.NewReader();
    private readonly ObjectWriter writer = new(store);
    private readonly Dictionary<ObjectId, (ObjectType Type, byte[] Content)> waiting = [];
    private long waitingBytes;

    /// <summary>
    /// What has been stored since this was last cleared; of a pack, one object. No ref holds them yet.
    /// </summary>
    public List<ObjectId> Stored { get; } = [];

    public ObjectId Add(ObjectType type, byte[] content)
    {
        if (waitingBytes > MostWaitingBytes)
        {
            StoreAll();
        }

        var id = store.Format.Hash(type, content);
        waitingBytes += waiting.TryAdd(id, (type, content)) ? content.Length : 0;
        return id;
    }

    public byte[] Read(in ObjectId id, ObjectType type) =>
        waiting.TryGetValue(id, out var made) ? made.Content : reader.Read(id, type);

    /// <summary>Stores a tree, with those below it.</summary>
    public void Store(ObjectId tree)
    {
        if (!waiting.Remove(tree, out var made))
        {
            return;
        }

        for (var entries = new TreeParser(made.Content, tree); entries.MoveNext();)
        {
            if (entries.Mode == EntryMode.Tree)
            {
                Store(entries.Id);
            }
        }

        waitingBytes -= made.Content.Length;
        Stored.Add(writer.Write(made.Type, made.Content));
    }

    public void StoreAll()
    {
        if (waiting.Count < FewestInPack)
        {
            Stored.AddRange(waiting.Values.Select(made => writer.Write(made.Type, made.Content)));
        }
        else
        {
            WritePack();
            store.Rescan();
            Stored.Add(waiting.Keys.Last());
        }

        waiting.Clear();
        waitingBytes = 0;
    }

    public void Dispose() => reader.Dispose();

    /// <summary>An entry without a delta. See https://git-scm.com/docs/gitformat-pack.</summary>
    private static ReadOnlySpan<byte> Entry(MemoryStream buffer, ObjectType type, byte[] content)
    {
        buffer.SetLength(0);
        int bits = ((int)type << 4) | (content.Length & 0xF);
        for (int rest = content.Length >> 4; rest > 0; bits = rest & 0x7F, rest >>= 7)
        {
            buffer.WriteByte((byte)(bits | 0x80));
        }

        buffer.WriteByte((byte)bits);
        using (var zipped = new ZLibStream(buffer, CompressionLevel.Fastest, leaveOpen: true))
        {
            zipped.Write(content);
        }

        return buffer.GetBuffer().AsSpan(0, (int)buffer.Length);
    }

    private void WritePack()
    {
        string folder = Path.Join(store.OwnDirectory, "pack");
        store.Writing.CreateFolder(folder);
        var table = new ObjectTable(waiting.Count);
        using var checksum = store.Format.NewHash();
        using var entry = new MemoryStream();
        using var file = store.Writing.CreateObjectFile(folder, "pack", bufferBytes: 1 << 16);
        try
        {
            byte[] header = [.. "PACK"u8, 0, 0, 0, 2, 0, 0, 0, 0];
            BinaryPrimitives.WriteInt32BigEndian(header.AsSpan(^sizeof(int)), waiting.Count);
            checksum.AppendData(header);
            file.Write(header);
            foreach (var (id, (type, content)) in waiting)
            {
                var bytes = Entry(entry, type, content);
                ref var row = ref table[table.Add(file.Position)];
                (row.Id, row.Crc) = (id, Crc32.HashToUInt32(bytes));
                checksum.AppendData(bytes);
                file.Write(bytes);
            }

            var name = ObjectFormat.Finish(checksum);
            file.Write(name.Bytes);
            store.Writing.Flush(file, Flushed.Pack);
            file.Close();
            var index = new IndexFiles(table, store.Format, name);
            PackFolder.Install(file.Name, name, index, new PackCompanions(HasReverseIndex: false), store.Writing);
        }
        catch
        {
            OwnFiles.Delete(file.Name);
            throw;
        }
    }
}
