using CsCheck;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using static ParallelCheckout.Tests.Index.IndexFixtures;

namespace ParallelCheckout.Tests.Index;

public sealed class IndexFormatTests
{
    [Theory]
    [InlineData(2, "sha1")]
    [InlineData(3, "sha1")]
    [InlineData(4, "sha1")]
    [InlineData(3, "sha256")]
    [InlineData(4, "sha256")]
    public void An_index_of_gits_is_read_as_git_reads_it_and_written_back_byte_for_byte(int version, string hash)
    {
        var format = hash == "sha1" ? ObjectFormat.Sha1 : ObjectFormat.Sha256;
        using var repo = TestRepo.Create($"--object-format={hash}").Config("index.version", $"{version}")
            .Commit(
                "main",
                ("a", "1"),
                ("a.b", "2"),
                ("zz/é", "3"),
                ("b/c/d", "4"),
                TestFile.Executable("b/run", "5"),
                TestFile.Link("link", "a"))
            .Checkout("main").Setup("update-index", "--assume-unchanged", "a");
        string blob = repo.Id("main:a");

        // Around the length that the flags can hold, and longer than the reader's window and the writer's buffer.
        repo.SetEntries([
            .. new[] { 4092, 4093, 4094, 300_000 }.Select(length => $"100644 {blob} 0\tl/{new string('n', length)}"),
            .. Enumerable.Range(0, 3000).Select(i => $"100644 {blob} 0\tmany/{i}"),
            $"160000 {blob} 0\tmodule", $"100644 {blob} 1\tm", $"100755 {blob} 3\tm"]);
        if (version > 2)
        {
            repo.Setup("update-index", "--skip-worktree", "a.b").Write("new", "").Setup("add", "-N", "new");
        }

        var index = repo.ReadIndex(format);

        Assert.Equal(version, index.Version);
        Assert.Equal(repo.Listing(), Listing(index.Entries));
        Assert.Equal([1, 3], index.Unmerged.Select(entry => (int)entry.Stage));
        Assert.Equal(1, index.Entries[index.Find(GitPath.From("m"))].Stage);
        Assert.Equal(~1, index.Find(GitPath.From("a-")));
        Assert.Equal(repo.ReadBytes(IndexPath), Serialize(index, format: format));
    }

    [Fact]
    public void Any_entries_come_back_from_our_reader_and_from_gits()
    {
        var entry =
            from path in Gen.OneOf("a", "ab", "a.c", "é", new string('x', 200)).Array[1, 4]
            from stat in Gen.UInt.Array[9]
            from mode in Gen.OneOf(EntryMode.File, EntryMode.Executable, EntryMode.Symlink, EntryMode.Submodule)
            from marks in Gen.OneOf(Gen.Const(0), Gen.Int[0, 7])
            from id in Gen.Byte.Array[20]
            select new IndexEntry
            {
                Path = GitPath.From(string.Join('/', path)),
                Stat = new StatData(
                    new(stat[0], stat[1]), new(stat[2], stat[3]), stat[4], stat[5], stat[6], stat[7], stat[8]),
                Mode = mode,
                Marks = (EntryMarks)marks,
                Id = new ObjectId(id),
            };
        using var repo = TestRepo.Create();
        var random = new PCG(1, 1);
        for (int round = 0; round < 60; round++)
        {
            IndexEntry[] entries =
                [.. entry.Array[0, 30].Generate(random, null, out _).DistinctBy(e => e.Path).OrderBy(e => e.Path)];

            repo.Write(IndexPath, Serialize(new GitIndex(), entries, settings: $"index.version={2 + (round % 3)}"));

            var read = repo.ReadIndex().Entries;
            Assert.Equal(repo.Listing(), Listing(entries));
            Assert.Equal(Listing(entries), Listing(read));
            Assert.Equal(entries.Select(e => e.Marks), read.Select(e => e.Marks));
        }
    }

    [Theory]
    [InlineData]
    [InlineData("index.version=3")]
    [InlineData("index.version=4")]
    [InlineData("index.version=9")]
    [InlineData("index.skipHash=true")]
    [InlineData("feature.manyFiles=true")]
    [InlineData("feature.manyFiles=true", "index.version=2", "index.skipHash=false")]
    public void A_new_index_takes_its_version_and_checksum_from_the_config(params string[] settings)
    {
        Needs.GitVersion(2, 40);
        using var repo = TestRepo.Create().Commit("main", ("a/b", "1"));
        repo.Setup(
            [
                .. settings.Append("core.untrackedCache=false").SelectMany(setting => new[] { "-c", setting }),
                "read-tree",
                "main"
            ]);
        var index = repo.ReadIndex();

        Assert.Equal(
            repo.ReadBytes(IndexPath), Serialize(new GitIndex(), index.Entries, index.Tree, settings: settings));
        Assert.Equal(index.Version, Serialize(index, settings: "index.version=4")[7]);
    }

    [Fact]
    public void The_time_of_the_index_is_that_of_its_file_and_no_file_is_an_empty_index()
    {
        using var repo = TestRepo.Create().Commit("main", ("a", "1"));
        Assert.False(repo.ReadIndex().Exists);

        File.SetLastWriteTimeUtc(
            repo.Checkout("main").PathOf(IndexPath), DateTime.UnixEpoch.AddSeconds(1_700_000_000).AddTicks(1234));

        Assert.Equal(new Timestamp(1_700_000_000, 123_400), repo.ReadIndex().Written);
    }

    [Fact]
    public void An_index_past_the_size_limit_is_refused_unread()
    {
        using var repo = TestRepo.Create();
        using (var file = File.Create(repo.PathOf(IndexPath)))
        {
            file.SetLength(EntryParser.MaxFileLength + 1);
        }

        Assert.Contains(
            "limit of 1 GiB",
            Assert.Throws<CheckoutException>(() => repo.ReadIndex()).Message,
            StringComparison.Ordinal);
    }

    [Theory]
    [InlineData(2, "--no-split-index")]
    [InlineData(4, "--no-split-index")]
    [InlineData(4, "--split-index")]
    public void Damage_gives_a_clear_error_or_an_index_that_can_be_written(int version, string split)
    {
        using var repo = TestRepo.Create()
            .Config("index.version", $"{version}")
            .Config("splitIndex.maxPercentChange", "100")
            .Commit("main", ("a/b", "1"), ("a/c/d", "2"), ("e", "3"), ("f", "4")).Checkout("main");
        string blob = repo.Id("main:e");
        repo.Setup("update-index", split)
            .SetEntries($"0 {blob} 0\te", $"100644 {blob} 2\te", $"100755 {blob} 0\tf")
            .Setup("add", "e");
        byte[] sound = repo.ReadBytes(IndexPath);
        var damage = Gen.Select(
            Gen.Int[0, sound.Length - 1], Gen.OneOf(Gen.Byte, Gen.OneOf<byte>(0, 0xFF))).Array[1, 3];
        var random = new PCG(1, 2);
        using var objects = repo.OpenObjects();
        int refused = 0;
        for (int round = 0; round < 1500; round++)
        {
            byte[] bytes = sound[..Math.Min(round, sound.Length)];
            foreach (var (at, value) in round < sound.Length ? [] : damage.Generate(random, null, out _))
            {
                bytes[at] = value;
            }

            repo.Delete(IndexPath).Write(IndexPath, bytes);
            try
            {
                var index = IndexReader.Read(repo.PathOf(IndexPath), objects.Format, () => objects);
                Assert.Equal(
                    index.Entries.Select(entry => entry.Path).Order(), index.Entries.Select(entry => entry.Path));
                Serialize(index, tree: CacheTree.Update(index.Tree, index.Entries, [GitPath.From("a/b")], objects));
            }
            catch (CheckoutException failure)
            {
                Assert.Contains(repo.PathOf(IndexPath), failure.Message, StringComparison.Ordinal);
                refused++;
            }
        }

        Assert.InRange(refused, sound.Length, 1499);
    }
}
