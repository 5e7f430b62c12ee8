namespace ParallelCheckout.Tests.Commands;

public sealed class ExportTests(Branches branches) : IClassFixture<Branches>
{
    [Fact]
    public void Export_writes_the_files_of_a_checkout_and_leaves_the_repository_alone()
    {
        using var twins = branches.Twins("write a mine");
        string before = twins.Subject.Snapshot();

        twins.Subject.PCheckout("export", "v2", "../out/deeper").AssertSuccess();

        Assert.Equal(
            twins.Reference.Checkout("topic").Snapshot(SnapshotParts.Files),
            twins.Subject.At("../out/deeper").Snapshot(SnapshotParts.Files));
        Assert.Equal(before, twins.Subject.Snapshot());
    }

    [Fact]
    public void Part_of_a_bare_repository_is_exported_with_the_attributes_of_the_whole_tree()
    {
        using var bare = TestRepo.Create("--bare")
            .Commit("main", (".gitattributes", "*.txt text eol=crlf\n"), ("d/a.txt", "a\n"), ("e/b.txt", "b\n"));

        bare.PCheckout("export", "main", "../out", "--", "d").AssertSuccess();

        Assert.Equal(["d"], Directory.GetFileSystemEntries(bare.PathOf("../out")).Select(Path.GetFileName));
        Assert.Equal("a\r\n", bare.Read("../out/d/a.txt"));
    }

    [Theory]
    [InlineData("export nothing ../out", 128, "nothing")]
    [InlineData("export main ../out -- nothing", 1, "nothing")]
    [InlineData("export main", 129, "missing")]
    public void A_bad_request_writes_nothing(string command, int exitCode, string mention)
    {
        using var repo = branches.Copy();

        repo.PCheckout(command.Split(' ')).AssertExit(exitCode, mention);

        Assert.False(repo.Exists("../out"));
    }

    [Fact]
    public void Export_never_replaces_a_file()
    {
        using var repo = branches.Copy("write ../out/a mine");

        Assert.NotEqual(0, repo.PCheckout("export", "main", "../out").ExitCode);

        Assert.Equal("mine\n", repo.Read("../out/a"));
    }
}
