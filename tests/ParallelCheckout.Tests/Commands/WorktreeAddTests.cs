namespace ParallelCheckout.Tests.Commands;

public sealed class WorktreeAddTests(Origin origin) : IClassFixture<Origin>
{
    [Theory]
    [InlineData("../new")]
    [InlineData("../new topic")]
    [InlineData("../new v1")]
    [InlineData("--detach --lock --reason why ../new")]
    [InlineData("-b fix ../new origin/topic")]
    [InlineData("--no-checkout --no-track -B fix ../new origin/topic")]
    [InlineData("-f ../new main")]
    [InlineData("--relative-paths ../new")]
    public void A_new_worktree_equals_gits(string arguments)
    {
        Needs.GitVersion(2, 48);
        using var twins = origin.Clones().Both(repo => repo.Hook("post-checkout", "echo \"$@\" >hooked"));

        twins.Run(["worktree", "add", .. arguments.Split(' ')]).AssertSuccess();

        twins.At("../new").AssertSame();
        Assert.Equal(Records(twins.Reference), Records(twins.Subject));
    }

    [Fact]
    public void A_kill_during_the_checkout_would_leave_the_worktree_unlocked()
    {
        using var repo = origin.Repo.Copy();
        bool? isLocked = null;
        var watch = WatchedWorkTree.With((_, path) =>
            isLocked = path.ToText() == "new/c.txt" ? repo.Exists(".git/worktrees/side/locked") : isLocked);

        repo.PCheckout(watch, "worktree", "add", "--workers", "1", "../side", "topic").AssertSuccess();

        Assert.False(isLocked);
    }

    [Fact]
    public void What_git_refuses_is_refused()
    {
        using var twins = origin.Clones().Both(
            repo => repo.Write("../full/mine", "").Setup("worktree", "add", "-q", "-d", "../gone").Delete("../gone"));
        string before = twins.Subject.Snapshot() + Records(twins.Subject);

        foreach (string arguments in new[]
        {
            "../new main", "-f -B main ../new", "-b main ../new", "-d ../full", "../new nothing", "-d ../gone",
            "--track -d ../new"
        })
        {
            Assert.NotEqual(0, twins.Reference.Git(["worktree", "add", .. arguments.Split(' ')]).ExitCode);
            twins.Subject.PCheckout(["worktree", "add", .. arguments.Split(' ')]).AssertExit(128);
        }

        twins.Subject.PCheckout("worktree", "list").AssertExit(129, "worktree list");
        twins.Subject.PCheckout("worktree", "add", "--dry-run", "../new").AssertSuccess();
        Assert.Equal(before, twins.Subject.Snapshot() + Records(twins.Subject));
        Assert.False(twins.Subject.Exists("../new"));
    }

    [Fact]
    public void Records_are_named_and_reused_as_in_git()
    {
        using var twins = origin.Clones()
            .Both(repo => repo.Setup("worktree", "add", "-q", "-d", "../gone").Delete("../gone"));

        foreach (string folder in new[] { "../gone", "../other/gone", "../.odd name..lock" })
        {
            twins.Run(SnapshotParts.None, "worktree", "add", "-f", "-d", folder).AssertSuccess();
        }

        twins.Run("worktree", "add", "--guess-remote", "../topic").AssertSuccess();
        Assert.Equal(Records(twins.Reference), Records(twins.Subject));
    }

    [Fact]
    public void A_sparse_checkout_is_inherited()
    {
        using var twins = origin.Clones("--sparse");

        twins.Run("worktree", "add", "../new").AssertSuccess();

        twins.At("../new").AssertSame(SnapshotParts.Checkout);
        Assert.False(twins.Subject.Exists("../new/dir"));
    }

    [Fact]
    public void A_failed_checkout_takes_the_worktree_back()
    {
        using var repo = TestRepo.Create();
        repo.CommitTree("main", repo.RawTree(("100644", "..", repo.Blob("x"))));

        repo.PCheckout("worktree", "add", "-d", "../new").AssertExit(128, "invalid path");

        Assert.False(repo.Exists("../new") || repo.Exists(".git/worktrees/new"));
    }

    private static string Records(TestRepo repo) => string.Join(
        '\n',
        [
            repo.GitText("worktree", "list", "--porcelain"),
            repo.GitText("config", "--local", "-l"),
            .. Directory.GetFiles(repo.PathOf(".git/worktrees"), "gitdir", SearchOption.AllDirectories)
                .Order()
                .Select(file => file + File.ReadAllText(file))
        ])
        .Replace(repo.PathOf(".."), "", StringComparison.Ordinal)
        .Replace(repo.PathOf("..").Replace('\\', '/'), "", StringComparison.Ordinal);
}
