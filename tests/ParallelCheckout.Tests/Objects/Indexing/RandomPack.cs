using System.IO.Compression;
using System.Text;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Tests.Objects.Indexing;

/// <summary>
/// Makes the pack of a random history, in any order, with deltas of both kinds and objects sent twice.
/// </summary>
internal static class RandomPack
{
    public static SentPack Of(Random random, int mostBlobs)
    {
        var pack = new SentPack(random.Next(4) == 0 ? ObjectFormat.Sha256 : ObjectFormat.Sha1);
        var objects = History(random, pack.Format, random.Next(1, mostBlobs)).DistinctBy(made => made.Id).ToArray();

        // A base is always an earlier object, so there is no cycle; but by id it may be sent later.
        int[] bases = [.. objects.Select((made, i) => BaseFor(random, objects, i))];
        int[] order = [.. Enumerable.Range(0, objects.Length)];
        if (random.Next(2) == 0)
        {
            random.Shuffle(order);
        }

        int byIdPercent = random.Next(3) * 50;
        foreach (int i in order)
        {
            var entry = new SentPack.Entry((int)objects[i].Type, objects[i].Content);
            if (bases[i] >= 0)
            {
                var source = objects[bases[i]];
                byte[] delta = Delta(source.Content, objects[i].Content);
                int place = Array.IndexOf(order, bases[i]);
                entry = place > pack.Entries.Count || random.Next(100) < byIdPercent
                    ? new SentPack.Entry(SentPack.IdDelta, delta) { BaseId = source.Id }
                    : new SentPack.Entry(SentPack.OffsetDelta, delta) { Base = place };
            }

            pack.Entries.Add(entry with { Compression = Compression(random) });
        }

        if (random.Next(3) == 0 && !bases.Contains(objects.Length - 1))
        {
            pack.Add(objects[^1].Type, objects[^1].Content);
        }

        return pack;
    }

    private static int BaseFor(Random random, Made[] objects, int i)
    {
        int candidate = i - 1 - (random.Next(3) == 0 ? random.Next(i + 1) : 0);
        return candidate >= 0 && objects[candidate].Type == objects[i].Type && random.Next(5) > 0 ? candidate : -1;
    }

    private static IEnumerable<Made> History(Random random, ObjectFormat format, int blobCount)
    {
        Made New(ObjectType type, byte[] content) => new(type, content, format.Hash(type, content));
        Made Text(ObjectType type, string text) => New(type, Encoding.ASCII.GetBytes(text));

        const string Person = "Test <test@example.invalid> 1700000000 +0000";
        List<Made> blobs = [], trees = [], commits = [];
        for (byte[] last = []; blobs.Count < blobCount;)
        {
            byte[] alphabet = [.. Enumerable.Range(0, random.Next(1, 257)).Select(letter => (byte)letter)];
            byte[] tail = random.GetItems(alphabet, random.Next(1 << random.Next(17)));
            blobs.Add(New(ObjectType.Blob, last = [.. last[..random.Next(last.Length + 1)], .. tail]));
        }

        for (int version = random.Next(1, 6); version > 0; version--)
        {
            byte[] files = [.. blobs.Skip(version - 1).SelectMany((blob, i) => Line($"100644 f{i:D4}", blob))];
            trees.Add(New(ObjectType.Tree, [.. files, .. trees.TakeLast(1).SelectMany(tree => Line("40000 z", tree))]));
            string parent = commits.Count > 0 ? $"parent {commits[^1].Id}\n" : "";
            commits.Add(
                Text(ObjectType.Commit, $"tree {trees[^1].Id}\n{parent}author {Person}\ncommitter {Person}\n\nwork\n"));
        }

        var tag = Text(ObjectType.Tag, $"object {commits[^1].Id}\ntype commit\ntag v1\ntagger {Person}\n\nfirst\n");
        return [.. commits, tag, .. trees, .. blobs];
    }

    private static byte[] Line(string modeAndName, Made target) =>
        [.. Encoding.ASCII.GetBytes(modeAndName), 0, .. target.Id.Bytes];

    private static byte[] Delta(byte[] source, byte[] result)
    {
        int shared = source.AsSpan().CommonPrefixLength(result);
        byte[] copy = [0xF0, .. BitConverter.GetBytes(shared)[..3]];
        var inserts = result[shared..].Chunk(127).SelectMany(piece => piece.Prepend((byte)piece.Length));
        byte[] sizes = [.. PackBuilder.Varint(source.Length), .. PackBuilder.Varint(result.Length)];
        return [.. sizes, .. shared > 0 ? copy : [], .. inserts];
    }

    private static ZLibCompressionOptions Compression(Random random) => new()
    {
        CompressionLevel = random.Next(10),
        CompressionStrategy = random.GetItems(Enum.GetValues<ZLibCompressionStrategy>(), 1)[0],
    };

    private sealed record Made(ObjectType Type, byte[] Content, ObjectId Id);
}
