using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Tests.Repository;

public sealed class LimitTests
{
    [Fact]
    public void More_packs_and_workers_than_descriptors_do_no_harm()
    {
        Needs.Unix();
        using var repo = ManyPacks(300, bytes: 10);

        RunResult.Of("sh", repo.Root, ["-c", "ulimit -n 256; \"$0\" reset --hard --workers=128", TestRepo.Executable])
            .AssertSuccess();

        repo.AssertClean();
    }

    [Theory]
    [InlineData("restore --pathspec-from-file=../list")]
    [InlineData("stash push --pathspec-from-file=../list")]
    [InlineData("grep -f ../list")]
    public void A_huge_list_is_refused(string command)
    {
        using var repo = TestRepo.Create().Commit("main", ("a", "1")).Checkout("main").Write("a", "mine");
        using (var list = File.Create(repo.PathOf("../list")))
        {
            list.SetLength(OwnFiles.StateLimitBytes + 1);
        }

        repo.PCheckout(command.Split(' ')).AssertExit(128, "'../list'", "64 MiB");

        Assert.Equal("mine", repo.Read("a"));
    }

    [Fact]
    public void So_is_an_endless_one_on_standard_input()
    {
        Needs.Unix();
        using var repo = TestRepo.Create();

        RunResult.Of("sh", repo.Root, ["-c", "yes | \"$0\" restore --pathspec-from-file=-", TestRepo.Executable])
            .AssertExit(128, "64 MiB");
    }

    [Fact]
    public void On_a_share_only_some_packs_stay_open_and_all_are_read()
    {
        using var repo = ManyPacks(40, bytes: 140_000);
        var packs = Directory.GetFiles(repo.PathOf(".git/objects/pack"), "*.pack")
            .Select(file => new PackBytes(file, StorageKind.Remote)).ToList();

        Assert.All(
            packs, pack => Assert.Equal(File.ReadAllBytes(pack.Path).AsSpan(9, 90), pack.Peek(9, new byte[90])));
        if (OperatingSystem.IsLinux())
        {
            var open = new DirectoryInfo("/proc/self/fd").GetFileSystemInfos().Select(entry => entry.LinkTarget);
            Assert.InRange(open.Intersect(packs.Select(pack => pack.Path)).Count(), 0, 32);
        }

        packs.ForEach(pack => pack.Dispose());
    }

    [Theory]
    [InlineData("rebase-merge/git-rebase-todo", "rebase --continue")]
    [InlineData("rebase-merge/head-name", "rebase --abort")]
    [InlineData("MERGE_MSG", "reset --hard")]
    [InlineData("HEAD", "switch main")]
    [InlineData("config", "switch main")]
    [InlineData("packed-refs", "reset --hard nowhere")]
    [InlineData("objects/info/alternates", "reset --hard")]
    [InlineData("pcheckout/journal", "resume")]
    public void A_file_of_3_GB_is_refused_by_name_under_a_cap_on_memory(string name, string command)
    {
        Needs.Unix();
        Needs.GitVersion(2, 45);
        using var repo = TestRepo.Create()
            .Commits([("main", [("a", "1\n")]), ("topic", [("a", "2\n")]), ("main", [("a", "3\n")])])
            .Checkout("main");
        repo.Git("rebase", "topic").AssertExit(1);
        using (var file = File.OpenWrite(repo.Write($".git/{name}", "").PathOf($".git/{name}")))
        {
            file.SetLength(3L << 30);
        }

        repo.PCheckoutProcess(new() { ["DOTNET_GCHeapHardLimit"] = "0x8000000" }, command.Split(' '))
            .AssertExit(128, name, "is larger than");
    }

    [Fact]
    public void Of_a_reflog_of_any_size_the_end_is_read()
    {
        Needs.Unix();
        using var repo = TestRepo.Create().Commits([("main", [("a", "1\n")]), ("topic", [])]).Checkout("main");
        using (var log = File.OpenWrite(repo.PathOf(".git/logs/HEAD")))
        {
            log.SetLength(3L << 30);
        }

        repo.PCheckout("switch", "topic").AssertSuccess();
        repo.PCheckout("switch", "-").AssertSuccess();

        Assert.Equal("1\n", repo.Read("a"));
    }

    /// <summary>A pack for each file.</summary>
    private static TestRepo ManyPacks(int count, int bytes)
    {
        var random = new Random(1);
        var script = new StringBuilder();
        for (int n = 0; n < count; n++)
        {
            script.Append("commit refs/heads/main\ncommitter T <t@example.invalid> 1 +0000\ndata 0\nM 644 inline d")
                .Append(n).Append("/f\ndata <<END\n").Append(random.GetHexString(2 * bytes))
                .Append("\nEND\ncheckpoint\n");
        }

        var repo = TestRepo.Create().Config("fastimport.unpackLimit", "0").Config("core.fsync", "none");
        repo.GitWithInput(Encoding.ASCII.GetBytes(script.ToString()), "fast-import", "--quiet").AssertSuccess();
        return repo;
    }
}
