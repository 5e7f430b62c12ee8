namespace ParallelCheckout.Tests.Naming;

/// <summary>Entries that a volume cannot hold leave the user a way on, and the advice given leads there.</summary>
public sealed class DeadEndTests : IDisposable
{
    private readonly TestRepo repo = TestRepo.Create().Commit("main", ("old", "old")).Checkout("main");

    public void Dispose() => repo.Dispose();

    [Theory]
    [InlineData("", 'n', 300, "", "posix")]
    [InlineData("a/", 'n', 256, "/deep/file", "posix")]
    [InlineData("a/", '語', 100, "", "windows")]
    [InlineData("", 'n', 20_000_000, "", "posix")]
    [InlineData("", 'n', 20_000_000, "", "windows")]
    public void A_name_that_is_too_long_is_refused_before_any_change(
        string before, char letter, int count, string after, string rules)
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "The limits are those of Linux.");
        string[] names = $"{before}{new string(letter, count)}{after}".Split('/');
        string tree = repo.RawTree(("100644", names[^1], repo.Blob("")));
        repo.CommitTree(
            "long",
            Enumerable.Reverse(names[..^1]).Aggregate(tree, (inner, name) => repo.RawTree(("40000", name, inner))));
        string state = repo.Snapshot();

        var result = repo.PCheckout("switch", $"--name-rules={rules}", "long").AssertExit(128, "Nothing was changed");

        Assert.InRange(result.Error.Length, 0, 2000);
        Assert.Equal(state, repo.Snapshot());
    }

    [Fact]
    public void The_longest_name_that_fits_is_written()
    {
        string path = $"{new string('d', 255)}/{new string('f', 255)}";

        repo.Commit("long", (path, "fits")).PCheckout("switch", "long").AssertSuccess();

        Assert.Equal("fits", repo.Read(path));
    }

    [Theory]
    [InlineData("README.md", 9000)]
    [InlineData("docs/deep/README.md", 100_000)]
    [InlineData("README.md", 0)]
    public void A_link_with_an_impossible_target_is_skipped_until_it_is_made_a_file(string path, int length)
    {
        Needs.Unix();
        string text = new('x', length);
        repo.Commit("link", TestFile.Link(path, text), TestFile.Link("fine", "other"), ("other", "written"));
        Assert.Equal(
            [$"{path} link-target", "fine symlink"],
            repo.PCheckout("check", "--format=json", "link").AssertExit(1).Reasons("findings"));

        repo.PCheckout("clone", "--branch=link", ".", "../clone").AssertExit(0, path, "symbolic link");

        var clone = repo.At("../clone");
        clone.AssertSkips(path);
        Assert.Equal(("written", false), (clone.Read("fine"), clone.Exists(".git/pcheckout/guard")));
        Assert.Equal("", clone.PCheckout("reset", "--hard", "-q").AssertSuccess().Error);

        clone.PCheckout("-c", "core.symlinks=false", "restore", "--ignore-skip-worktree-bits", path).AssertSuccess();
        clone.Setup("commit", "-qam", "Make it a file").AssertSkips();
        Assert.StartsWith("100644", clone.GitText("ls-tree", "HEAD", path), StringComparison.Ordinal);
        Assert.Equal(text, clone.Read(path));
    }

    [Fact]
    public void A_clone_that_no_retry_can_finish_advises_another_revision()
    {
        repo.Commit("bad", ("git~1", ""));

        var result = repo.PCheckout("clone", "--branch=bad", ".", "../clone")
            .AssertExit(128, "checkout --force REVISION");

        Assert.DoesNotContain("reset --hard", result.Error, StringComparison.Ordinal);
        repo.At("../clone").PCheckout("checkout", "--force", "main").AssertSuccess();
        Assert.Equal("old", repo.Read("../clone/old"));
    }

    [Theory]
    [InlineData("restore drv/aux.c", "reserves the name")]
    [InlineData("restore --source=HEAD --staged drv", "git mv --sparse")]
    [InlineData("checkout -- */aux.c old", "drv/aux.c")]
    [InlineData("restore hidden", "--ignore-skip-worktree-bits")]
    [InlineData("restore drv/typo.c", "Check the spelling")]
    public void A_restore_that_selects_no_file_says_why(string command, string mention)
    {
        repo.Config("pcheckout.nameRules", "windows").Commit("names", ("drv/aux.c", ""), ("old", ""), ("hidden", ""));
        repo.PCheckout("switch", "names").AssertSuccess();
        repo.Setup("update-index", "--skip-worktree", "hidden");

        repo.PCheckout(command.Split(' ')).AssertExit(1, mention);
    }
}
