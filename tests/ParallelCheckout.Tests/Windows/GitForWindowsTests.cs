namespace ParallelCheckout.Tests.Windows;

/// <summary>The real program beside Git for Windows, on a tree that both can check out.</summary>
public sealed class GitForWindowsTests : IDisposable
{
    private readonly TwinRepos twins;

    public GitForWindowsTests()
    {
        GitForWindows.Require();
        twins = new TwinRepos(TestRepo.Empty(), TestRepo.Empty());
        Compare(JudgedOrigin.CloneArguments(JudgedOrigin.Plain));
    }

    public void Dispose() => twins.Dispose();

    [Fact]
    public void A_clone_has_its_line_endings_and_the_stat_data_that_git_records()
    {
        var clone = twins.Subject;
        string ours = clone.GitText("ls-files", "--debug");

        Assert.Equal(("one\r\ntwo\r\n", "echo\n"), (clone.Read("README"), clone.Read("run.sh")));
        GitForWindows.AssertCleanUnread(clone);
        clone.Delete(".git/index").Setup("reset", "-q");
        Assert.Equal(clone.GitText("ls-files", "--debug"), ours);
    }

    [Theory]
    [InlineData("switch topic")]
    [InlineData("switch topic", "checkout main")]
    [InlineData("reset --hard origin/topic")]
    [InlineData("pull --ff-only origin topic")]
    [InlineData("switch side", "merge --no-edit origin/topic")]
    [InlineData("switch side", "rebase origin/topic")]
    [InlineData("switch side", "cherry-pick origin/topic")]
    [InlineData("switch topic", "sparse-checkout set drv", "switch main", "sparse-checkout disable")]
    public void Git_gets_the_same_result_and_can_go_on(params string[] commands)
    {
        foreach (string command in commands)
        {
            Compare(command.Split(' ')).AssertSuccess();
        }

        GitForWindows.AssertCleanUnread(twins.Subject);
        JudgedOrigin.AssertGitCanGoOn(twins.Subject);
    }

    [Theory]
    [InlineData("HEAD")]
    [InlineData("index")]
    public void A_switch_that_a_held_file_of_gits_stops_is_resumed_and_logged_once(string name)
    {
        var clone = twins.Subject;
        using (File.OpenRead(clone.PathOf($".git/{name}")))
        {
            clone.Program("switch", "topic").AssertExit(1, $"{name}': another program", "pcheckout resume");
        }

        clone.Program("resume").AssertSuccess();

        twins.Reference.Setup("switch", "topic");
        twins.AssertSame(SnapshotParts.Checkout | SnapshotParts.Refs);
        Assert.Equal(twins.Reference.GitText("reflog", "HEAD"), clone.GitText("reflog", "HEAD"));
        GitForWindows.AssertCleanUnread(clone);
    }

    [Theory]
    [InlineData("merge")]
    [InlineData("rebase")]
    public void Git_finishes_what_we_leave_at_a_conflict(string command)
    {
        twins.Both(repo => repo.Setup("switch", "-q", "clash"));

        Compare(command, "origin/topic").AssertExit(1);

        twins.Both(repo => repo.Write("README", "both\r\n")
            .Setup("add", "README")
            .Setup("-c", "core.editor=true", command, "--continue"));
        twins.AssertSame(SnapshotParts.Checkout | SnapshotParts.Refs);
        JudgedOrigin.AssertGitCanGoOn(twins.Subject);
    }

    [Fact]
    public void A_stash_comes_back_on_another_branch_as_with_git()
    {
        twins.Both(JudgedOrigin.MakeChanges);

        Compare("stash", "-u").AssertSuccess();
        GitForWindows.AssertCleanUnread(twins.Subject);
        Compare("switch", "topic").AssertSuccess();
        Compare("stash", "pop", "--index").AssertSuccess();

        Assert.Equal(twins.Reference.GitText("status", "--porcelain"), twins.Subject.GitText("status", "--porcelain"));
        twins.Subject.Setup("fsck", "--no-dangling").Setup("stash", "-u").AssertClean();
    }

    [Fact]
    public void A_linked_work_tree_is_one_to_git()
    {
        Compare("worktree", "add", "-q", "../linked", "topic").AssertSuccess();

        twins.At("../linked").AssertSame(SnapshotParts.Checkout);
        GitForWindows.AssertCleanUnread(twins.Subject.At("../linked"));
        twins.Subject.Setup("worktree", "remove", "../linked");
    }

    private RunResult Compare(params string[] arguments)
    {
        var expected = twins.Reference.Git(arguments);
        var actual = twins.Subject.Program(arguments).AssertExit(expected.ExitCode);
        twins.AssertSame(SnapshotParts.Checkout | SnapshotParts.Refs);
        return actual;
    }
}
