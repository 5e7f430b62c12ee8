using ParallelCheckout.Tests.Index;

namespace ParallelCheckout.Tests.Sparse;

public sealed class SparseIndexTests(SparseFixture fixture) : IClassFixture<SparseFixture>
{
    [Theory]
    [InlineData("switch topic")]
    [InlineData("reset --hard topic")]
    [InlineData("merge --ff-only topic")]
    [InlineData("restore --staged --source topic in")]
    [InlineData("sparse-checkout set out/deep")]
    [InlineData("sparse-checkout set out/absent")]
    [InlineData("sparse-checkout add out")]
    [InlineData("sparse-checkout set --no-cone in")]
    [InlineData("sparse-checkout disable")]
    [InlineData("-c index.sparse=false switch topic")]
    public void The_index_is_stored_as_sparse_as_git_stores_it(string command)
    {
        using var twins = fixture.Twins("--sparse-index", "in");

        SparseFixture.Compare(twins, command.Split(' '));

        Assert.Equal(Stored(twins.Reference), Stored(twins.Subject));
        Assert.Equal(twins.Reference.GitText("status", "--porcelain"), twins.Subject.GitText("status", "--porcelain"));
        Assert.Equal(twins.Reference.GitText("write-tree"), twins.Subject.GitText("write-tree"));
    }

    [Fact]
    public void Git_neither_expands_nor_converts_the_index_after_a_switch()
    {
        using var twins = fixture.Twins("--sparse-index", "in");

        twins.Subject.PCheckout("switch", "topic").AssertSuccess();

        string trace = string.Concat(WatchedRepo.Trace(twins.Subject, "status"));
        Assert.Contains("do_read_index", trace, StringComparison.Ordinal);
        Assert.DoesNotContain("ensure_full_index", trace, StringComparison.Ordinal);
        Assert.DoesNotContain("convert_to_sparse", trace, StringComparison.Ordinal);
    }

    [Fact]
    public void A_folder_with_a_file_on_disk_keeps_its_entries()
    {
        using var twins = fixture.Twins("--sparse-index", "in");

        twins.Subject.Write("out/deep/same", "mine").PCheckout("switch", "topic").AssertSuccess();

        Assert.Contains("out/deep/er/\n", Stored(twins.Subject), StringComparison.Ordinal);
        Assert.Equal(" M out/deep/same", twins.Subject.GitText("status", "--porcelain"));
    }

    [Fact]
    public void A_staged_change_outside_the_cone_survives()
    {
        using var twins = fixture.Twins("--sparse-index", "in");
        twins.Both(repo =>
            repo.Write("out/same", "staged").Setup("add", "--sparse", "out/same").Setup("sparse-checkout", "reapply"));

        twins.Subject.PCheckout("switch", "topic").AssertSuccess();

        Assert.Equal("M  out/same", twins.Subject.GitText("status", "--porcelain"));
        Assert.Equal(
            twins.Reference.Setup("switch", "topic").GitText("write-tree"), twins.Subject.GitText("write-tree"));
    }

    /// <summary>
    /// The entries in the file itself: git's listing would first bring them to the form that its settings ask for.
    /// </summary>
    private static string Stored(TestRepo repo) => string.Concat(
        ParallelCheckout.Index.IndexFile.Read(
            repo.PathOf(IndexFixtures.IndexPath), ParallelCheckout.Objects.ObjectFormat.Sha1)!
            .Entries
            // Git stores a folder with a submodule in it either way, depending on the commands before.
            .Where(entry => !entry.Path.Span.StartsWith("modules/"u8))
            .Select(entry => $"{entry.Marks} {entry.Id} {entry.Path}\n"));
}
