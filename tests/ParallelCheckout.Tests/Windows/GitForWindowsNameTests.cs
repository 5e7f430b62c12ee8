namespace ParallelCheckout.Tests.Windows;

/// <summary>A tree that Git for Windows refuses, cloned by the real program. Git then has to live with it.</summary>
public sealed class GitForWindowsNameTests : IDisposable
{
    private readonly TestRepo clone;

    public GitForWindowsNameTests()
    {
        GitForWindows.Require();
        clone = TestRepo.Empty();
        clone.Program(JudgedOrigin.CloneArguments(JudgedOrigin.Refused))
            .AssertExit(0, "drv/aux.c", "10:30.txt", "Lib/Util.h");
    }

    public void Dispose() => clone.Dispose();

    [Fact]
    public void Git_cannot_clone_it_but_finds_our_clone_clean()
    {
        using var theirs = TestRepo.Empty();

        theirs.Git(JudgedOrigin.CloneArguments(JudgedOrigin.Refused)).AssertExit(128, "invalid path");

        AssertSound();
    }

    [Theory]
    [InlineData("switch topic")]
    [InlineData("reset --hard origin/topic")]
    [InlineData("pull --ff-only origin topic")]
    [InlineData(
        "merge --no-ff --no-commit origin/topic", "-c core.editor=true merge --continue", "cherry-pick origin/side")]
    [InlineData("switch side", "rebase origin/topic", "revert HEAD~1")]
    public void Our_commands_keep_the_skipped_paths(params string[] commands)
    {
        foreach (string command in commands)
        {
            clone.Program(command.Split(' ')).AssertSuccess();
        }

        AssertSound();
    }

    [Theory]
    [InlineData("merge --no-edit --no-ff --no-verify origin/side")]
    [InlineData("cherry-pick origin/side")]
    [InlineData("commit -m message README")]
    [InlineData("switch side", "commit --allow-empty -m message")]
    [InlineData("checkout -b new origin/side", "commit --amend --no-edit")]
    public void The_guard_stops_git_from_recording_the_loss_of_a_file(params string[] commands)
    {
        clone.Write("README", "edited\r\n");

        var last = commands.Select(command => clone.Git(command.Split(' '))).ToList()[^1];

        Assert.NotEqual(0, last.ExitCode);
        last.AssertExit(last.ExitCode, "that pcheckout skipped", "10:30.txt");
        Assert.Empty(FilesThatCommitsLost());
        Assert.Equal("edited\r\n", clone.Read("README"));
        clone.Program("doctor", "--fix").AssertSuccess();
        Assert.Equal("", clone.GitText("diff", "--cached", "--name-only", "--diff-filter=D"));
    }

    [Theory]
    [InlineData("merge")]
    [InlineData("rebase")]
    public void A_conflict_is_settled_beside_the_skipped_paths(string command)
    {
        clone.Program("switch", "clash").AssertSuccess();
        clone.Program(command, "origin/topic").AssertExit(1);

        clone.Write("README", "both\r\n").Setup("add", "README");
        clone.Program("-c", "core.editor=true", command, "--continue").AssertSuccess();

        Assert.Equal("README", clone.GitText("diff", "--name-only", "origin/topic", "HEAD"));
        JudgedOrigin.AssertGitCanGoOn(clone);
    }

    [Fact]
    public void With_the_guard_gits_own_stash_is_whole()
    {
        clone.Write("README", "edited\r\n").Setup("stash");

        Assert.Equal("M\tREADME", clone.GitText("diff", "--name-status", "HEAD", "stash"));
    }

    [Fact]
    public void Our_stash_keeps_the_skipped_paths_and_their_neighbours()
    {
        JudgedOrigin.MakeChanges(clone);
        string status = clone.GitText("status", "--porcelain");

        clone.Program("stash", "-u").AssertSuccess();
        GitForWindows.AssertCleanUnread(clone);
        Assert.Equal("", clone.GitText("diff", "--name-only", "--diff-filter=D", "HEAD", "stash"));
        clone.Program("stash", "pop", "--index").AssertSuccess();

        Assert.Equal(status, clone.GitText("status", "--porcelain"));
    }

    [Fact]
    public void Without_the_guard_git_commits_the_loss_of_the_file_after_a_skipped_one()
    {
        clone.Delete(".git/pcheckout").Write("README", "edited\r\n");

        clone.Setup("commit", "-m", "message", "README");

        Assert.Contains("empty", FilesThatCommitsLost());
    }

    [Fact]
    public void What_git_drops_in_a_command_that_was_handed_over_is_put_back()
    {
        clone.PCheckoutProcess([], "-c", "pcheckout.handOver=true", "read-tree", "-m", "-u", "HEAD", "origin/side")
            .AssertSuccess();

        Assert.Equal(clone.Id("origin/side^{tree}"), clone.GitText("write-tree"));
    }

    private void AssertSound()
    {
        Assert.Equal(clone.Id("HEAD^{tree}"), clone.GitText("write-tree"));
        GitForWindows.AssertCleanUnread(clone);
        JudgedOrigin.AssertGitCanGoOn(clone);
        Assert.Empty(FilesThatCommitsLost());
    }

    /// <summary>The one deletion in the origin's history is that of the file "swap".</summary>
    private IEnumerable<string> FilesThatCommitsLost() => clone
        .GitText("log", "--all", "--reflog", "-m", "--format=", "--name-only", "--no-renames", "--diff-filter=D")
        .Split('\n')
        .Where(path => path is not ("" or "swap" or "swap/now"));
}
