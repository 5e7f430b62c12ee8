using System.Text;
using CsCheck;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Objects.Inflation;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Tests.Objects;

public sealed class PackTests
{
    [Fact]
    public void Any_part_of_any_delta_forest_is_read_right_and_each_item_once()
    {
        Seeded.Check(Gen.Int, 60, seed =>
        {
            var random = new Random(seed);
            using var folder = TestRepo.Empty();
            var (pack, contents) = Forest(random, random.Next(1, 400));
            pack.Save(folder.Root);
            byte[][] wanted =
                [.. Enumerable.Range(0, random.Next(600)).Select(_ => contents[random.Next(contents.Count)])];

            ObjectId[] ids = [.. wanted.Select(PackBuilder.IdOf)];
            byte[][] read = Walk(folder.Root, ids, workers: random.Next(1, 5));

            // By their hashes: xUnit compares nested arrays a boxed byte at a time, which takes minutes.
            Assert.Equal(ids, read.Select(PackBuilder.IdOf));
        });
    }

    [Fact]
    public void A_chain_of_fifty_thousand_deltas_is_read_with_no_recursion()
    {
        using var folder = TestRepo.Empty();
        var pack = new PackBuilder();
        List<byte[]> contents = ["the base"u8.ToArray()];
        var id = pack.Blob(contents[0]);
        for (int n = 0; n < 50_000; n++)
        {
            contents.Add([.. "the "u8, .. Encoding.ASCII.GetBytes($"{n}")]);
            id = pack.OffsetDelta(
                PackBuilder.IdOf(contents[^1]), id, PackBuilder.DeltaOf(contents[^2].Length, 4, contents[^1][4..]));
        }

        pack.Save(folder.Root);

        using var store = ObjectStore.Open(folder.Root, ObjectFormat.Sha1);
        using var reader = store.NewReader();
        Assert.Equal(contents[^1], reader.Read(id, ObjectType.Blob));
        Assert.Equal(contents, Walk(folder.Root, [.. contents.Select(PackBuilder.IdOf)]));
    }

    [Fact]
    public void Offsets_past_4_GiB_are_read_as_git_reads_them()
    {
        Needs.Unix();
        using var repo = TestRepo.Create();
        var pack = new PackBuilder();
        var near = pack.Blob("near the start"u8.ToArray());
        pack.SkipTo(5L << 30);
        var far = pack.OffsetDelta(
            PackBuilder.IdOf("near the end"u8.ToArray()), near, PackBuilder.DeltaOf(14, 9, "end"u8.ToArray()));
        pack.Save(repo.PathOf(".git/objects"));

        Assert.Equal(
            repo.Git("cat-file", "blob", far.ToString()).AssertSuccess().OutputBytes,
            Walk(repo.PathOf(".git/objects"), [far])[0]);
    }

    [Fact]
    public void Deltas_between_blobs_too_large_for_memory_go_through_a_file()
    {
        using var folder = TestRepo.Empty();
        var pack = new PackBuilder();
        byte[] large = new byte[BlobLoader.LargestInMemory + 5];
        new Random(1).NextBytes(large.AsSpan(^70_000..));
        byte[] larger = [.. large, 1], small = [0, 0, 2];
        var root = pack.Blob(large);
        var middle = pack.OffsetDelta(
            PackBuilder.IdOf(larger), root, PackBuilder.DeltaOf(large.Length, large.Length, [1]));
        var leaf = pack.IdDelta(PackBuilder.IdOf(small), middle, PackBuilder.DeltaOf(larger.Length, 2, [2]));
        pack.Save(folder.Root);

        Assert.Equal([root, middle, leaf], Walk(folder.Root, [root, middle, leaf]).Select(PackBuilder.IdOf));
    }

    [Fact]
    public void A_pack_on_a_share_gives_the_same_bytes_without_a_mapping()
    {
        using var folder = TestRepo.Empty();
        var builder = new PackBuilder();
        byte[][] contents = [[], "short"u8.ToArray(), new byte[200_000]];
        new Random(2).NextBytes(contents[2]);
        Array.ForEach(contents, content => builder.Blob(content));

        using var pack = new Pack(
            Path.ChangeExtension(builder.Save(folder.Root), ".idx"), ObjectFormat.Sha1, StorageKind.Remote);
        using var inflater = new Inflater();
        Assert.False(pack.Data.IsMapped);
        Assert.All(contents, content =>
        {
            byte[] buffer = new byte[content.Length + Inflater.Slack];
            pack.Inflate(pack.EntryAt(pack.Index.Find(PackBuilder.IdOf(content))), buffer, inflater);
            Assert.Equal(content, buffer[..content.Length]);
        });
    }

    [Fact]
    public void Reading_ahead_yields_every_offset_once_and_in_order()
    {
        using var folder = TestRepo.Empty();
        var builder = new PackBuilder();
        var ids = Enumerable.Range(0, 90).Select(n =>
        {
            builder.SkipTo(12 + (n * 400_000L));
            return builder.Blob([(byte)n]);
        }).ToList();
        using var pack = new Pack(
            Path.ChangeExtension(builder.Save(folder.Root), ".idx"), ObjectFormat.Sha1, StorageKind.Rotating);
        long[] offsets = [.. ids.Concat(ids).Select(id => pack.Index.Find(id)).Order()];

        var windows = ReadAhead.Pack(pack, offsets, wide: false).ToList();

        Assert.True(windows.Count > 1);
        Assert.Equal(offsets, windows.SelectMany(window => offsets[window]));
        Assert.Equal([0..offsets.Length], ReadAhead.Pack(pack, offsets, wide: true));
    }

    [Fact]
    public void A_damaged_pack_or_index_gives_an_error_and_never_a_crash_or_a_hang()
    {
        using var folder = TestRepo.Empty();
        var (pack, contents) = Forest(new Random(3), 12);
        string packFile = pack.Save(folder.Root);
        ObjectId[] ids = [.. contents.Select(PackBuilder.IdOf)];
        int refused = 0;
        Seeded.Check(Gen.Int, 800, seed =>
        {
            var random = new Random(seed);
            string file = random.Next(3) == 0 ? Path.ChangeExtension(packFile, ".idx") : packFile;
            byte[] sound = File.ReadAllBytes(file);
            File.WriteAllBytes(file, Mutations.Of(sound, random));
            using (var store = ObjectStore.Open(folder.Root, ObjectFormat.Sha1))
            using (var reader = store.NewReader())
            {
                Exception?[] errors =
                [
                    Record.Exception(() => Walk(folder.Root, ids)),
                    Record.Exception(() => reader.Read(ids[^1], ObjectType.Blob))
                ];
                Assert.All(errors, error => Assert.True(error is null or CheckoutException, error?.ToString()));
                refused += errors[0] is null ? 0 : 1;
            }

            File.WriteAllBytes(file, sound);
        });

        Assert.InRange(refused, 500, 800);
    }

    [Fact]
    public void A_damaged_delta_is_refused_or_gives_exactly_the_length_that_it_promises()
    {
        byte[] source = new byte[300];
        byte[] sound = [.. PackBuilder.DeltaOf(300, 200, [1, 2, 3], claimedLength: 253), 0x91, 250, 50];
        Seeded.Check(Gen.Int, 5000, seed =>
        {
            byte[] data = Mutations.Of(sound, new Random(seed));
            var error = Record.Exception(() =>
            {
                var delta = new Delta(data, source.Length);
                delta.Check(data);
                delta.Apply(data, source, new byte[delta.ResultLength]);
            });
            Assert.True(error is null or InvalidDataException, error?.ToString());
        });
    }

    private static (PackBuilder Pack, List<byte[]> Contents) Forest(Random random, int count)
    {
        var pack = new PackBuilder();
        List<byte[]> contents = [];
        for (int n = 0; n < count; n++)
        {
            byte[] tail = Encoding.ASCII.GetBytes($"object {n}\n");
            if (n == 0 || random.Next(12) == 0)
            {
                contents.Add([.. new byte[random.Next(30) == 0 ? 300_000 : random.Next(200)], .. tail]);
                pack.Blob(contents[^1]);
                continue;
            }

            byte[] source = contents[random.Next(2) == 0 ? n - 1 : random.Next(n)];
            int kept = source.Length - random.Next(9);
            contents.Add([.. source[..kept], .. tail]);
            Func<ObjectId, ObjectId, byte[], ObjectId> add = random.Next(2) == 0 ? pack.OffsetDelta : pack.IdDelta;
            add(
                PackBuilder.IdOf(contents[^1]),
                PackBuilder.IdOf(source),
                PackBuilder.DeltaOf(source.Length, kept, tail));
        }

        return (pack, contents);
    }

    private static byte[][] Walk(string objectsDirectory, ObjectId[] ids, int workers = 1)
    {
        using var store = ObjectStore.Open(objectsDirectory, ObjectFormat.Sha1);
        byte[][] contents = new byte[ids.Length][];
        new BlobWalk(store, new WorkerPool(workers, StorageKind.Solid, CancellationToken.None), ids)
        {
            MostItemsAtOnce = 3
        }
            .Run(() => new Collector(contents));
        return contents;
    }

    private sealed class Collector(byte[][] contents) : IBlobVisitor
    {
        public void Visit(ReadOnlySpan<int> items, Blob blob)
        {
            using var copy = new MemoryStream();
            blob.CopyTo(copy);
            foreach (int item in items)
            {
                Assert.Null(Interlocked.Exchange(ref contents[item], copy.ToArray()));
            }
        }

        public void Dispose()
        {
        }
    }
}
