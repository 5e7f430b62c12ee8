using System.Collections.Concurrent;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.Checkout;

/// <summary><c>worktree add</c> on a real XFS volume.</summary>
public sealed class BlockCloneTests : IDisposable
{
    private readonly TestRepo scratch = TestRepo.Empty();
    private bool isMounted;

    public void Dispose()
    {
        if (isMounted)
        {
            Shell("umount -l xfs");
        }

        scratch.Dispose();
    }

    [Fact]
    public void Only_large_files_that_a_checkout_would_write_alike_share_their_blocks()
    {
        string[] large = ["plain", "deep/in/plain", "edited", "raced", "now-crlf", "was-crlf", "deleted"];
        var repo = RepositoryOnXfs()
            .Commit("main", [.. large.Select(name => (TestFile)(name, Large(name))), ("small", "small\n")])
            .Write(".git/info/attributes", "was-crlf eol=crlf\n")
            .Checkout("main");
        Array.ForEach(large, name => File.SetLastWriteTimeUtc(repo.PathOf(name), DateTime.UtcNow.AddHours(-1)));
        repo.Setup("update-index", "--refresh")
            .Write(".git/info/attributes", "now-crlf eol=crlf\n")
            .Write("edited", Large("EDITED"))
            .Delete("deleted");
        ConcurrentBag<string> written = [];
        var watching = WatchedWorkTree.With((verb, path) =>
        {
            if (verb == "clone" && path.ToText() == "raced")
            {
                repo.Write("raced", Large("RACED"));
            }
            else if (verb == "write")
            {
                written.Add(path.ToText());
            }
        });

        repo.PCheckout(watching, "worktree", "add", "--detach", "../ours").AssertSuccess();
        repo.Write("plain", "changed afterwards\n").Setup("worktree", "add", "--detach", "../gits");

        Assert.Equal(["deleted", "edited", "now-crlf", "raced", "small", "was-crlf"], written.Distinct().Order());
        Assert.All(large, name => Assert.Equal(repo.Read($"../gits/{name}"), repo.Read($"../ours/{name}")));
        Assert.Equal("", repo.At("../ours").GitText("diff-files"));
    }

    [Fact]
    public void A_volume_in_an_image_is_of_the_kind_that_holds_the_image() =>
        Assert.Equal(Storage.Probe(scratch.Root), Storage.Probe(RepositoryOnXfs().Root));

    private static string Large(string word) => string.Concat(Enumerable.Repeat($"{word}\n", 10_000));

    private TestRepo RepositoryOnXfs()
    {
        Needs.Unix();
        Needs.Root();
        Needs.That(File.Exists("/dev/loop-control"), "loop devices");
        Shell($"truncate -s 300M image && '{Needs.Program("mkfs.xfs")}' -q image");
        Shell("mkdir xfs && mount -o loop image xfs && mkdir xfs/repo");
        isMounted = true;
        return scratch.At("xfs/repo").Setup("init", "-q", "--template=");
    }

    private void Shell(string command) => RunResult.Of("sh", scratch.Root, ["-c", command]).AssertSuccess();
}
