using System.Collections.Concurrent;

namespace ParallelCheckout.Tests.Checkout;

public sealed class StorageTests
{
    [Fact]
    public void Only_the_look_before_a_removal_is_made_twice_and_none_at_a_path_that_does_not_change()
    {
        using var repo = TestRepo.Create()
            .Commit("main", [.. Files(40, "one"), ("same/file", "same"), ("old/file", "old")])
            .Commit("topic", [.. Files(40, "two"), ("same/file", "same"), ("new/file", "new")])
            .Checkout("main");
        File.SetLastWriteTimeUtc(repo.PathOf(".git/index"), DateTime.UtcNow.AddSeconds(5));
        ConcurrentBag<string> requests = [];

        repo.PCheckout(WatchedWorkTree.With((verb, path) => requests.Add($"{verb} {path}")), "switch", "-q", "topic")
            .AssertSuccess();

        var secondLooks = requests.Where(request => request.StartsWith("remove ", StringComparison.Ordinal))
            .Select(request => $"stat {request["remove ".Length..]}");
        Assert.Equal(requests.Distinct().Concat(secondLooks).Order(), requests.Order());
        Assert.DoesNotContain(
            requests, request => request.Contains("same", StringComparison.Ordinal) || request == "stat new/file");
    }

    [Theory]
    [InlineData("resume")]
    [InlineData("abort")]
    public void A_volume_that_really_fills_up_is_named_and_both_ways_out_work(string how)
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Runs only on Linux.");
        Needs.Root();
        using var mount = TestRepo.Empty();
        RunResult.Of("mount", mount.Root, ["-t", "tmpfs", "-o", "size=5m", "none", mount.Root]).AssertSuccess();
        try
        {
            mount.Setup("init", "-q")
                .Commit("main", ("a.txt", "old"))
                .Commit("topic", ("a.txt", "new"), ("big.bin", new byte[20 << 20]))
                .Checkout("main");

            mount.PCheckout("switch", "topic").AssertExit(1, "big.bin", "No space left", "pcheckout abort");
            Assert.False(mount.Exists("big.bin"));
            RunResult.Of("mount", "/", ["-o", $"remount,size={(how == "resume" ? 30 : 5)}m", mount.Root])
                .AssertSuccess();
            mount.PCheckout(how).AssertSuccess();

            Assert.Equal(how == "resume" ? "topic" : "main", mount.GitText("branch", "--show-current"));
            mount.AssertClean();
        }
        finally
        {
            RunResult.Of("umount", "/", ["-l", mount.Root]);
        }
    }

    [Fact]
    [Trait("Size", "Huge")]
    public void A_blob_over_4_GiB_streams_from_a_loose_object_and_from_a_pack()
    {
        Needs.HugeTests();
        const long length = (4L << 30) + (1 << 20);
        using var repo = TestRepo.Create().Config("core.compression", "1");
        using (var file = File.Create(repo.PathOf("huge.bin")))
        {
            file.Position = length - 3;
            file.Write("end"u8);
        }

        string id = repo.Setup("add", "huge.bin").Setup("commit", "-qm", "huge").Id("HEAD:huge.bin");
        var smallHeap = new Dictionary<string, string?> { ["DOTNET_GCHeapHardLimit"] = "0x10000000" };
        foreach (bool loose in new[] { false, true })
        {
            if (loose)
            {
                string pack = Directory.GetFiles(repo.PathOf(".git/objects/pack"), "*.pack").Single();
                File.Move(pack, repo.PathOf("../huge.pack"));
                repo.GitWithInput(File.ReadAllBytes(repo.PathOf("../huge.pack")), "unpack-objects", "-q")
                    .AssertSuccess();
            }

            repo.Delete("huge.bin").PCheckoutProcess(smallHeap, "restore", "huge.bin").AssertSuccess();

            Assert.Equal(length, new FileInfo(repo.PathOf("huge.bin")).Length);
            Assert.Equal(id, repo.GitText("hash-object", "huge.bin"));
            repo.AssertClean();
        }
    }

    private static IEnumerable<TestFile> Files(int count, string content) =>
        Enumerable.Range(0, count).Select(n => (TestFile)($"d{n % 7}/f{n}", $"{content} {n}\n"));
}
