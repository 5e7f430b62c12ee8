namespace ParallelCheckout.Tests.Commands;

/// <summary>Faults that people report against other tools.</summary>
public sealed class EverydaySwitchingTests
{
    private static readonly DateTime LongAgo = new(2020, 1, 1, 0, 0, 0, DateTimeKind.Utc);

    [Fact]
    public void Another_programs_lock_is_named_and_left_alone()
    {
        using var repo = TestRepo.Create()
            .Commit("main", ("a", "1\n"))
            .Commit("topic", ("a", "2\n"))
            .Checkout("main")
            .Write(".git/index.lock", "theirs");
        string before = repo.Snapshot();

        repo.PCheckout("switch", "topic").AssertExit(128, "index.lock");
        Assert.NotEqual(0, repo.PCheckout("abort").ExitCode);

        Assert.Equal("theirs", repo.Read(".git/index.lock"));
        Assert.Equal(before, repo.Snapshot());
    }

    [Theory]
    [InlineData("true")]
    [InlineData("input")]
    [InlineData("false")]
    public void A_file_committed_with_CRLF_before_text_auto_never_blocks_a_switch(string autocrlf)
    {
        TestFile attributes = (".gitattributes", "* text=auto\n");
        using var twins = TwinRepos.Create(repo => repo
            .Commit("main", ("old.txt", "one\r\n"))
            .Commit("main", ("old.txt", "one\r\n"), attributes)
            .Commit("topic", ("old.txt", "two\r\n"), attributes)
            .Config("core.autocrlf", autocrlf));

        foreach (var (branch, content) in new[] { ("main", "one\r\n"), ("topic", "two\r\n"), ("main", "one\r\n") })
        {
            twins.Run("checkout", branch).AssertSuccess();
            Assert.Equal(content, twins.Subject.Read("old.txt"));

            // A changed time makes the next switch compare the content.
            twins.Both(repo => File.SetLastWriteTimeUtc(repo.PathOf("old.txt"), LongAgo));
        }
    }

    [Fact]
    public void An_edit_that_keeps_size_and_time_is_seen_when_the_index_is_no_newer()
    {
        using var twins = TwinRepos.Create(repo =>
        {
            repo.Commit("main", ("a", "1\n"))
                .Commit("topic", ("a", "2\n"))
                .Checkout("main")
                .Config("core.trustctime", "false");
            File.SetLastWriteTimeUtc(repo.PathOf("a"), LongAgo);
            repo.Setup("update-index", "--refresh").Write("a", "3\n");
            File.SetLastWriteTimeUtc(repo.PathOf("a"), LongAgo);
            File.SetLastWriteTimeUtc(repo.PathOf(".git/index"), LongAgo);
        });

        twins.Run("switch", "topic").AssertExit(1);

        Assert.Equal("3\n", twins.Subject.Read("a"));
    }

    [Fact]
    public void A_small_switch_in_a_large_tree_rewrites_only_what_differs()
    {
        const int Files = 2000, Every = Files / 10;
        string[] paths = [.. Enumerable.Range(0, Files).Select(i => $"d{i % 37}/f{i}")];
        using var repo = TestRepo.Create()
            .Commit("main", paths.Select(path => (TestFile)(path, "old\n")))
            .Commit("topic", paths.Select((path, i) => (TestFile)(path, i % Every == 0 ? "new\n" : "old\n")));
        repo.PCheckout("checkout", "main").AssertSuccess();
        Array.ForEach(paths, path => File.SetLastWriteTimeUtc(repo.PathOf(path), LongAgo));
        repo.Setup("update-index", "--refresh");

        repo.PCheckout("switch", "topic").AssertSuccess();

        Assert.Equal(
            paths.Where((_, i) => i % Every == 0),
            paths.Where(path => File.GetLastWriteTimeUtc(repo.PathOf(path)) != LongAgo));

        // Unlike status, this trusts the index's stat data and hashes nothing to excuse it.
        repo.Git("diff-files", "--quiet").AssertSuccess();
        Assert.Equal(repo.Id("topic^{tree}"), repo.GitText("write-tree"));
    }
}
