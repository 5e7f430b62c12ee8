using System.Collections;
using System.Text;
using CsCheck;
using ParallelCheckout.Index;
using static ParallelCheckout.Tests.Index.IndexFixtures;

namespace ParallelCheckout.Tests.Index;

public sealed class StatusCacheTests
{
    private static readonly TestFile[] Common =
        [.. Enumerable.Range(0, 150).Select(i => (TestFile)($"d{i / 2}/e/f{i}", "1"))];

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void Status_after_a_switch_looks_only_at_what_changed(bool hasMonitor)
    {
        using var repo = TestRepo.Create()
            .Commit("main", [.. Common, ("d1/e/changed", "1"), ("d2/removed", "1")])
            .Commit("topic", [.. Common, ("d1/e/changed", "2"), ("d3/new/added", "2")])
            .Checkout("main").Write("d9/e/untracked", "").Write("d8/e/f16", "edited");
        var watched = new WatchedRepo(repo, hasMonitor);
        watched.Settle();

        repo.PCheckout("switch", "topic").AssertSuccess();

        var (folders, files) = watched.StatusWork();
        Assert.InRange(folders, 4, 6);
        Assert.Equal(hasMonitor ? 3 : Common.Length + 2, files);
        Assert.Equal(" M d8/e/f16\n?? d9/e/untracked", repo.GitText("status", "--porcelain"));
    }

    [Theory]
    [InlineData("sha1")]
    [InlineData("sha256")]
    public void An_unchanged_index_keeps_its_caches_byte_for_byte(string hash)
    {
        using var repo = WithCaches(hash);
        var format = hash == "sha1"
            ? ParallelCheckout.Objects.ObjectFormat.Sha1
            : ParallelCheckout.Objects.ObjectFormat.Sha256;

        Assert.Equal(repo.ReadBytes(IndexPath), Serialize(repo.ReadIndex(format), format: format));
    }

    [Theory]
    [InlineData(false, "normal")]
    [InlineData(false, "all")]
    [InlineData(true, "normal")]
    [InlineData(true, "all")]
    public void Status_is_never_wrong_after_random_commands(bool hasMonitor, string shown)
    {
        var random = new PCG(1, (ulong)(shown.Length + (hasMonitor ? 10 : 0)));
        var paths = Gen.Select(Gen.OneOf("a", "b", "c").Array[0, 3], Gen.OneOf("f", "g.o", "h", ".gitignore"))
            .Select((folders, name) => string.Join('/', [.. folders, name]));
        var files = Gen.Select(paths, Gen.OneOf("*.o\n", "h\n", "c/\n")).Select((path, text) => (TestFile)(path, text));
        T Pick<T>(Gen<T> choices) => choices.Generate(random, null, out _);

        string[] branches = ["main", "one", "two", "three"];
        using var repo = TestRepo.Create()
            .Commits(branches.Select(name => (name, Pick(files.Array[2, 9]).AsEnumerable())));
        var watched = new WatchedRepo(repo.Checkout("main").Config("status.showUntrackedFiles", shown), hasMonitor);
        var commands = Gen.Select(Gen.OneOf(branches), Gen.OneOf(".", "a", "b", "c"), Gen.Int[0, 6])
            .Select((branch, folder, kind) => kind switch
            {
                0 => $"switch {branch}",
                1 => $"switch -f {branch}",
                2 => $"restore --worktree --source {branch} {folder}",
                3 => $"checkout {branch} -- {folder}",
                _ => $"restore --staged --source {branch} {folder}",
            });
        for (int round = 0; round < 20; round++)
        {
            repo.Write(Pick(paths), $"round {round}\n");
            watched.Settle();
            if (Pick(Gen.Bool))
            {
                repo.Write(Pick(paths), "after git looked\n");
            }

            Assert.InRange(repo.PCheckout(Pick(commands).Split(' ')).ExitCode, 0, 1);

            Assert.Contains("UNTR", Encoding.Latin1.GetString(repo.ReadBytes(IndexPath)), StringComparison.Ordinal);
            watched.AssertStatusIsRight();
        }
    }

    [Fact]
    public void A_folder_that_changed_in_the_second_in_which_git_looked_stays_in_doubt()
    {
        using var repo = TestRepo.Create()
            .Commit("main", ("a/f", "1"), ("b", "1"))
            .Commit("topic", ("a/f", "1"), ("b", "2"));
        var watched = new WatchedRepo(
            repo.Checkout("main").Config("core.trustCtime", "false").Config("core.checkStat", "minimal"), false);
        watched.Settle();
        var looked = Directory.GetLastWriteTimeUtc(repo.PathOf("a"));
        Directory.SetLastWriteTimeUtc(repo.Write("a/g", "").PathOf("a"), looked);
        File.SetLastWriteTimeUtc(repo.PathOf(IndexPath), looked);

        repo.PCheckout("switch", "topic").AssertSuccess();

        Assert.Equal("?? a/g", repo.GitText("status", "--porcelain"));
    }

    [Fact]
    public void A_folder_is_found_in_the_cache_when_its_case_on_disk_is_not_the_index_s()
    {
        using var repo = TestRepo.Create()
            .Commit("main", ("dir/f", "1"), ("dir/g", "1"))
            .Commit("topic", ("dir/f", "1"));
        Directory.Move(repo.Checkout("main").Config("core.ignoreCase", "true").PathOf("dir"), repo.PathOf("DIR"));
        var watched = new WatchedRepo(repo, hasMonitor: false);
        watched.Settle();

        repo.PCheckout("restore", "--staged", "--source", "topic", ".").AssertSuccess();

        watched.AssertStatusIsRight();
    }

    [Fact]
    public void A_damaged_cache_is_dropped_or_kept_but_stops_nothing()
    {
        using var repo = WithCaches("sha1");
        byte[] sound = repo.ReadBytes(IndexPath);
        int untracked = sound.AsSpan().IndexOf("UNTR"u8), monitor = sound.AsSpan().IndexOf("FSMN"u8);
        var places = Gen.OneOf(Gen.Int[untracked + 8, monitor - 1], Gen.Int[monitor + 8, sound.Length - 21]);
        Seeded.Check(Gen.Select(places, Gen.Byte), 300, damage =>
        {
            byte[] damaged = [.. sound];
            damaged[damage.Item1] = damage.Item2;
            var index = repo.Write(IndexPath, damaged).ReadIndex();

            Assert.Equal(
                index.Entries.Length - 1,
                repo.Write(IndexPath, Serialize(index, index.Entries[1..])).ReadIndex().Entries.Length);
        });

        sound[monitor + 11] = 9;
        string withUnknownToken = Encoding.Latin1.GetString(Serialize(repo.Write(IndexPath, sound).ReadIndex()));
        Assert.DoesNotContain("UNTR", withUnknownToken, StringComparison.Ordinal);
    }

    [Fact]
    public void A_bitmap_is_read_as_it_was_written()
    {
        var runs = Gen.Select(Gen.Bool, Gen.OneOf(Gen.Int[1, 5], Gen.Int[60, 300])).Array[0, 12];
        Seeded.Check(runs, 300, drawn =>
        {
            bool[] bits = [.. drawn.SelectMany(run => Enumerable.Repeat(run.Item1, run.Item2))];
            using var stored = new MemoryStream();

            // Made from all ones, as the monitor's is, so that a stray bit past its end would show.
            Ewah.Write(stored, new BitArray(bits.Length, defaultValue: true).Xor(new BitArray(bits).Not()));
            var parser = new ExtensionParser(stored.ToArray(), 0, (int)stored.Length, 20);

            Assert.True(Ewah.TryRead(ref parser, bits.Length, out var read));
            Assert.Equal(bits, read.Cast<bool>());
        });
    }

    private static TestRepo WithCaches(string hash)
    {
        var repo = TestRepo.Create($"--object-format={hash}")
            .Commit("main", [.. Common, ("d5/.gitignore", "*.o\n")])
            .Checkout("main")
            .Write("d5/x.o", "").Write("d6/untracked", "").Write("new/deep/file", "").Write("d70/e/f140", "edited");
        new WatchedRepo(repo, hasMonitor: true).Settle();
        return repo;
    }
}
