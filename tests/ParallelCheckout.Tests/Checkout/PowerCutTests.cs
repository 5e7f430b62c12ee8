using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.Checkout;

/// <summary>Real volumes in an image, which are shut down with their log written and their waiting data lost.</summary>
public sealed class PowerCutTests : IDisposable
{
    private const string Mount = "mount -o loop image volume";

    private readonly TestRepo scratch = TestRepo.Empty();
    private bool isMounted;

    public void Dispose()
    {
        if (isMounted)
        {
            Shell("umount -l volume");
        }

        scratch.Dispose();
    }

    [Theory]
    [InlineData("ext4")]
    [InlineData("xfs")]
    public void After_a_power_cut_git_lists_every_file_that_is_wrong(string fileSystem)
    {
        // Of one length on both branches, so that nothing but the way of writing can give old bytes away.
        string[] names = [.. Enumerable.Range(100, 100).Select(n => $"d{n % 4}/in/f{n}")];
        var repo = RepositoryOn(fileSystem)
            .Commit("main", [.. names.Select(name => (TestFile)(name, $"old {name}\n"))])
            .Commit("topic", [.. names.Select(name => (TestFile)(name, $"new {name}\n"))])
            .Checkout("main");
        Shell("sync -f volume");

        repo.PCheckout("switch", "topic").AssertSuccess();

        // Git would read files that are as young as the index, whatever their stat data says.
        File.SetLastWriteTimeUtc(repo.PathOf(".git/index"), DateTime.UtcNow.AddMinutes(1));
        Shell("find volume/repo/.git -exec sync {} +");
        Shell($"'{Needs.Program("xfs_io")}' -x -c 'shutdown -f' volume && umount volume && {Mount}");

        string[] wrong = Array.FindAll(names, name => !repo.Exists(name) || repo.Read(name) != $"new {name}\n");
        Assert.NotEmpty(wrong);
        Assert.Equal(wrong.Order(), repo.GitText("status", "--porcelain").Split('\n').Select(line => line[3..]));
    }

    [Fact]
    public void A_volume_in_an_image_is_of_the_kind_that_holds_the_image() =>
        Assert.Equal(Storage.Probe(scratch.Root), Storage.Probe(RepositoryOn("ext4").Root));

    private TestRepo RepositoryOn(string fileSystem)
    {
        Needs.Root();
        Needs.That(File.Exists("/dev/loop-control"), "loop devices");
        Shell($"truncate -s 300M image && '{Needs.Program($"mkfs.{fileSystem}")}' -q image");
        Shell($"mkdir volume && {Mount} && mkdir volume/repo");
        isMounted = true;
        return scratch.At("volume/repo").Setup("init", "-q", "--template=");
    }

    private void Shell(string command) => RunResult.Of("sh", scratch.Root, ["-c", command]).AssertSuccess();
}
