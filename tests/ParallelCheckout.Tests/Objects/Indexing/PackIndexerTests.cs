using System.Collections.Concurrent;
using System.IO.Compression;
using System.IO.Pipes;
using System.Text;
using CsCheck;
using ParallelCheckout.Objects;
using ParallelCheckout.Objects.Indexing;

namespace ParallelCheckout.Tests.Objects.Indexing;

public sealed class PackIndexerTests
{
    private static readonly ObjectId Absent = ObjectId.Parse(new string('7', 40));

    [Fact]
    public void The_index_of_a_random_pack_is_gits_byte_for_byte() => Seeded.Check(Gen.Int, 60, seed =>
    {
        var random = new Random(seed);
        var pack = RandomPack.Of(random, mostBlobs: 60);
        using var folder = new IndexingFolder { Workers = random.Next(1, 5), CacheBytes = 1L << random.Next(24) };

        // With much of the pack behind it, a delta whose base has left the cache waits for its family.
        byte[] noise = new byte[random.Next(2) << 20];
        random.NextBytes(noise);
        if (noise.Length > 0)
        {
            pack.Add(ObjectType.Blob, noise);
        }

        var name = folder.Index(
            noise.Length > 0 ? new MemoryStream(pack.ToBytes()) : new Trickle(pack.ToBytes(), random), pack.Format);

        folder.AssertAsGit(name, pack.Format);
    });

    [Fact]
    public void A_pack_of_no_objects_has_gits_index()
    {
        using var folder = new IndexingFolder();
        folder.AssertAsGit(folder.Index(new SentPack(ObjectFormat.Sha1)), ObjectFormat.Sha1);
    }

    [Fact]
    public void Blobs_too_large_for_memory_are_indexed_whole_or_as_deltas()
    {
        byte[] large = new byte[BlobLoader.LargestInMemory + 1];
        new Random(1).NextBytes(large.AsSpan(0, 100_000));
        var pack = new SentPack(ObjectFormat.Sha1);
        pack.Add(ObjectType.Blob, large);
        pack.AddDelta(PackBuilder.DeltaOf(large.Length, 10, [1]));
        pack.Entries.Add(new(SentPack.OffsetDelta, PackBuilder.DeltaOf(large.Length, large.Length, [2])) { Base = 0 });
        using var folder = new IndexingFolder();

        folder.AssertAsGit(folder.Index(pack), pack.Format);
    }

    [Fact]
    public void Offsets_past_four_gibibytes_are_found_again()
    {
        long[] offsets = [12, int.MaxValue, int.MaxValue + 1L, 5L << 30, 6L << 30];
        ObjectId IdAt(long offset) => PackBuilder.IdOf(BitConverter.GetBytes(offset));
        var table = new ObjectTable(offsets.Length);
        Array.ForEach(offsets, offset => table.Name(table.Add(offset), IdAt(offset)));
        using var index = new MemoryStream();
        using var repo = TestRepo.Create();

        new IndexFiles(table, ObjectFormat.Sha1, Absent).WriteIndex(index);

        string[] lines = repo.GitWithInput(index.ToArray(), "show-index").AssertSuccess().Output.TrimEnd().Split('\n');
        Assert.Equivalent(offsets.Select(offset => $"{offset} {IdAt(offset)} (00000000)"), lines, strict: true);
    }

    [Fact]
    [Trait("Size", "Huge")]
    public void A_pack_over_four_gibibytes_has_gits_index()
    {
        Needs.HugeTests();
        using var origin = TestRepo.Create().Config("core.compression", "0").Config("core.bigFileThreshold", "1m");
        using (var file = File.Create(origin.PathOf("huge")))
        {
            file.SetLength((4L << 30) + 1);
        }

        origin.Write("later", "after the huge one\n").Setup("add", ".").Setup("commit", "-qm", "huge");
        using var sender = RunResult.Start("git", origin.Root, ["pack-objects", "--all", "--stdout", "-q"]);
        sender.StandardInput.Close();
        using var folder = new IndexingFolder();

        folder.AssertAsGit(folder.Index(sender.StandardOutput.BaseStream, ObjectFormat.Sha1), ObjectFormat.Sha1);
    }

    [Fact]
    public void Trees_can_be_read_and_blobs_are_delivered_before_the_pack_ends()
    {
        var pack = new SentPack(ObjectFormat.Sha1);
        var first = PackBuilder.IdOf("first"u8.ToArray());
        byte[] tree = [.. "100644 a\0"u8, .. first.Bytes];
        var treeId = pack.Add(ObjectType.Tree, tree);
        pack.Add(ObjectType.Blob, "first"u8.ToArray());
        pack.Add(ObjectType.Blob, "unwanted"u8.ToArray());
        byte[] bytes = pack.ToBytes();
        using var server = new AnonymousPipeServerStream(PipeDirection.Out);
        using var source = new AnonymousPipeClientStream(PipeDirection.In, server.ClientSafePipeHandle);
        server.Write(bytes.AsSpan(..^1));
        using var folder = new IndexingFolder { Workers = 1 };
        using var indexer = folder.Start(source, pack.Format, TestContext.Current.CancellationToken);
        ConcurrentQueue<string> seen = [];

        Assert.Equal(ObjectType.Tree, indexer.TypeOf(treeId));
        Assert.Equal(tree, indexer.Read(treeId));
        indexer.Deliver([first, Absent, first], () => new Recorder(seen));

        Assert.Equal(["0 first", "2 first"], seen.Order(StringComparer.Ordinal));
        Assert.Null(indexer.TypeOf(Absent));

        // The server keeps its end open, as one without a side band does.
        server.Write(bytes.AsSpan(^1));
        folder.AssertAsGit(indexer.Finish(new PackCompanions()), pack.Format);
        server.Close();
    }

    [Fact]
    public void Families_that_wait_for_the_end_are_delivered_and_outlast_a_visitor_that_fails()
    {
        // Two histories in turns. A base that is named by its id makes all that follows from it wait.
        var pack = WithBlob();
        ObjectId[] roots = [PackBuilder.IdOf(pack.Entries[0].Data), pack.Add(ObjectType.Blob, "more"u8.ToArray())];
        for (int n = 0; n < 20; n++)
        {
            var delta = PackBuilder.DeltaOf(4, 2, Encoding.ASCII.GetBytes($"{n:00}"));
            pack.Entries.Add(n < 2
                ? new(SentPack.IdDelta, delta) { BaseId = roots[n] }
                : new(SentPack.OffsetDelta, delta) { Base = n });
        }

        using var folder = new IndexingFolder();
        using var indexer =
            folder.Start(new MemoryStream(pack.ToBytes()), pack.Format, TestContext.Current.CancellationToken);
        ObjectId IdOf(string text) => PackBuilder.IdOf(Encoding.ASCII.GetBytes(text));
        ConcurrentQueue<string> seen = [];

        Assert.Throws<IOException>(() => indexer.Deliver([IdOf("te04")], () => new Recorder(seen: null)));
        indexer.Deliver([IdOf("te18")], () => new Recorder(seen));

        Assert.Equal(["0 te18"], seen);
        folder.AssertAsGit(indexer.Finish(new PackCompanions()), pack.Format);
    }

    [Fact]
    public void Cancelling_ends_the_wait_for_a_silent_server_and_leaves_no_file()
    {
        var pack = new SentPack(ObjectFormat.Sha1) { ClaimedCount = 2 };
        using var server = new AnonymousPipeServerStream(PipeDirection.Out);
        using var source = new AnonymousPipeClientStream(PipeDirection.In, server.ClientSafePipeHandle);
        server.Write(pack.ToBytes().AsSpan(0, Pack.HeaderLength));
        using var folder = new IndexingFolder();
        using var cancel = new CancellationTokenSource();
        using (var indexer = folder.Start(source, pack.Format, cancel.Token))
        {
            cancel.CancelAfter(20);
            Assert.ThrowsAny<OperationCanceledException>(() => indexer.Finish(new PackCompanions()));
        }

        Assert.Empty(folder.Files);
        server.Close();
    }

    [Fact]
    public void A_download_that_breaks_off_is_refused_without_indexing_what_has_come()
    {
        var pack = new SentPack(ObjectFormat.Sha1);
        var stored = new ZLibCompressionOptions { CompressionLevel = 0 };
        pack.Entries.AddRange(Enumerable.Range(0, 40_000)
            .Select(_ => new SentPack.Entry((int)ObjectType.Blob, new byte[300]) { Compression = stored }));
        byte[] bytes = pack.ToBytes()[..^1000];
        using var folder = new IndexingFolder { Workers = 1 };
        using var source = new MemoryStream(bytes);
        using var indexer = folder.Start(source, pack.Format, TestContext.Current.CancellationToken);

        // Nothing is taken in before it is asked for, so the scanner is soon held up.
        SpinWait.SpinUntil(() => indexer.BytesReceived == bytes.Length);
        var failure = Assert.Throws<CheckoutException>(() => indexer.Finish(new PackCompanions()));

        Assert.Contains("broke off", failure.Message, StringComparison.Ordinal);
        Assert.InRange(indexer.ObjectsIndexed, 0, 30_000);
    }

    [Fact]
    public void A_pack_that_is_cut_off_anywhere_or_has_a_wrong_checksum_is_refused()
    {
        byte[] bytes = WithBlob().ToBytes();
        using var folder = new IndexingFolder();
        for (int length = 0; length < bytes.Length; length++)
        {
            folder.AssertRefused(bytes[..length], "broke off");
        }

        bytes[^1] ^= 1;
        folder.AssertRefused(bytes, "checksum is wrong");
    }

    [Theory]
    [InlineData("count", "an object count of 4294967295")]
    [InlineData("blob", "a blob with a size of")]
    [InlineData("tree", "a tree with a size of")]
    [InlineData("delta", "a delta with a size of")]
    [InlineData("result", "a blob with a size of")]
    [InlineData("depth", "a delta at a depth of 10001")]
    public void What_is_past_a_limit_is_refused(string what, string mention)
    {
        var pack = WithBlob();
        switch (what)
        {
            case "count":
                pack.ClaimedCount = uint.MaxValue;
                break;
            case "blob" or "tree" or "delta":
                int kind = what switch { "blob" => 3, "tree" => 2, _ => SentPack.OffsetDelta };
                pack.Entries.Add(new(kind, [1]) { ClaimedLength = BadPack.LargestBlob + 1 });
                break;
            case "result":
                pack.AddDelta(PackBuilder.DeltaOf(4, 4, [1], claimedLength: BadPack.LargestDeltaResult + 1));
                break;
            default:
                for (int depth = 0; depth <= BadPack.DeepestDelta; depth++)
                {
                    pack.AddDelta(PackBuilder.DeltaOf(4, 0, BitConverter.GetBytes(depth)));
                }

                break;
        }

        using var folder = new IndexingFolder();
        folder.AssertRefused(pack.ToBytes(), mention);
    }

    [Fact]
    public void A_delta_that_is_too_short_for_git_is_refused()
    {
        var pack = WithBlob();
        pack.AddDelta([4, 0]);
        using var folder = new IndexingFolder();

        folder.AssertRefused(pack.ToBytes(), "cut off");
    }

    [Fact]
    public void A_delta_needs_exactly_one_base_in_the_pack()
    {
        var pack = WithBlob();
        var copy = new SentPack.Entry(SentPack.IdDelta, PackBuilder.DeltaOf(4, 3, "t"u8.ToArray()));
        using var folder = new IndexingFolder();

        pack.Entries.Add(copy with { BaseId = Absent });
        folder.AssertRefused(pack.ToBytes(), $"lacks {Absent}");

        pack.Entries[^1] = copy with { BaseId = PackBuilder.IdOf(pack.Entries[0].Data) };
        folder.AssertRefused(pack.ToBytes(), "twice");
    }

    [Theory]
    [InlineData("commit", "tree {absent}\n", "lacks the tree")]
    [InlineData("commit", "tree {tree}\nparent {absent}\n", "lacks the commit")]
    [InlineData("commit", "tree {blob}\n", "is to be both")]
    [InlineData("commit", "tree {tree}\nparent x\n", "is malformed")]
    [InlineData("tag", "object {absent}\ntype blob\n", "lacks the blob")]
    [InlineData("tag", "object {tree}\ntype commit\n", "is to be both")]
    [InlineData("tree", "100644 a\0twenty bytes of an id", "is malformed")]
    [InlineData("tree", "100644 a\0an id that is absent", "lacks the blob")]
    public void A_link_that_leads_nowhere_is_refused_unless_the_pack_may_lack_objects(
        string type, string text, string mention)
    {
        var pack = new SentPack(ObjectFormat.Sha1);
        text = text.Replace("{absent}", $"{Absent}")
            .Replace("{tree}", $"{pack.Add(ObjectType.Tree, [])}")
            .Replace("{blob}", $"{pack.Add(ObjectType.Blob, [])}");
        pack.Add(Enum.Parse<ObjectType>(type, ignoreCase: true), Encoding.ASCII.GetBytes(text));
        using IndexingFolder whole = new(), partial = new() { IsSelfContained = false };

        whole.AssertRefused(pack.ToBytes(), mention);
        partial.AssertAsGit(partial.Index(pack), pack.Format);
    }

    [Fact]
    public void A_link_that_a_delta_brings_into_a_tree_is_followed_wherever_it_stands() =>
        Seeded.Check(Gen.Int, 30, seed =>
        {
            var random = new Random(seed);
            var pack = WithBlob();
            var blob = PackBuilder.IdOf(pack.Entries[0].Data);
            byte[] Entry(ObjectId id) => [.. Encoding.ASCII.GetBytes($"100644 {random.Next(20)}\0"), .. id.Bytes];
            List<byte[]> entries = [.. Enumerable.Range(0, random.Next(1, 4)).Select(_ => Entry(blob))];
            byte[] older = [.. entries.SelectMany(entry => entry)];
            pack.Add(ObjectType.Tree, older);

            // An id that differs in one byte, in place of an entry or beside it; the order of names is anybody's.
            int at = random.Next(entries.Count);
            byte[] wrong = random.Next(2) == 0 ? [.. entries[at]] : Entry(blob);
            wrong[^random.Next(1, 21)] ^= 1;
            entries.RemoveRange(at, random.Next(2));
            entries.Insert(at, wrong);
            pack.AddDelta(PackBuilder.DeltaOf(older.Length, 0, [.. entries.SelectMany(entry => entry)]));
            using var folder = new IndexingFolder();

            folder.AssertRefused(pack.ToBytes(), $"lacks the blob {new ObjectId(wrong.AsSpan(^20))}");
        });

    /// <summary>
    /// No known collision survives git's header before it, so the library's build is what can be checked.
    /// </summary>
    [Fact]
    public void The_libgit2_of_every_platform_detects_collisions()
    {
        string runtimes = Path.Join(AppContext.BaseDirectory, "runtimes");
        string[] libraries = Directory.GetFiles(runtimes, $"*{CheckedHash.Library}.*", SearchOption.AllDirectories);

        Assert.True(CheckedHash.Serves(ObjectFormat.Sha1));
        Assert.NotEmpty(libraries);
        Assert.All(libraries, file => Assert.True(File.ReadAllBytes(file).IndexOf("SHA1 collision attack"u8) >= 0));
    }

    private static SentPack WithBlob()
    {
        var pack = new SentPack(ObjectFormat.Sha1);
        pack.Add(ObjectType.Blob, "text"u8.ToArray());
        return pack;
    }

    private sealed class Trickle(byte[] bytes, Random random) : ReadOnlyStream
    {
        private readonly MemoryStream source = new(bytes);

        public override int Read(Span<byte> buffer) => source.Read(buffer[..random.Next(1, 2 << random.Next(14))]);
    }

    private sealed class Recorder(ConcurrentQueue<string>? seen) : IBlobVisitor
    {
        public void Visit(ReadOnlySpan<int> items, Blob blob)
        {
            foreach (int item in items)
            {
                (seen ?? throw new IOException()).Enqueue($"{item} {Encoding.ASCII.GetString(blob.Span)}");
            }
        }

        public void Dispose()
        {
        }
    }
}
