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

        theirs.Git(JudgedOrigin.CloneArguments(JudgedOrigin.Refused)).AssertExit(128, "invalid path 'drv/aux.c'");

        AssertSound();
    }

    [Theory]
    [InlineData("switch topic")]
    [InlineData("reset --hard origin/topic")]
    [InlineData("pull --ff-only origin topic")]
    public void Our_commands_keep_the_skipped_paths(params string[] commands)
    {
        foreach (string command in commands)
        {
            clone.Program(command.Split(' ')).AssertSuccess();
        }

        AssertSound();
    }

    [Theory]
    [InlineData("merge --no-edit --no-ff origin/topic")]
    [InlineData("merge --no-edit --no-ff --no-verify origin/side")]
    [InlineData("cherry-pick origin/topic")]
    [InlineData("commit --allow-empty -m message README")]
    [InlineData("switch topic", "commit --allow-empty -m message")]
    [InlineData("checkout -b new origin/side", "commit --amend --no-edit")]
    public void No_command_of_gits_own_commits_the_loss_of_a_file(params string[] commands)
    {
        foreach (string command in commands)
        {
            clone.Git(command.Split(' '));
        }

        AssertNoCommitLacksAFile();
        clone.Program("doctor", "--fix");
        AssertIndexLacksNoFile();
    }

    private void AssertSound()
    {
        Assert.Equal(clone.Id("HEAD^{tree}"), clone.GitText("write-tree"));
        GitForWindows.AssertCleanUnread(clone);
        JudgedOrigin.AssertGitCanGoOn(clone);
        AssertNoCommitLacksAFile();
    }

    /// <summary>The one deletion in the origin's history is that of the file "swap".</summary>
    private void AssertNoCommitLacksAFile()
    {
        string deleted = clone.GitText(
            "log", "--all", "--reflog", "-m", "--format=", "--name-only", "--no-renames", "--diff-filter=D");

        Assert.DoesNotContain(deleted.Split('\n'), path => path is not ("" or "swap"));
    }

    private void AssertIndexLacksNoFile() => Assert.Superset(
        new HashSet<string> { "drv/aux.c", "drv/main.c", "global.json", "notes/10:30.txt", "Lib/Util.h", "run.sh" },
        clone.GitText("ls-files").Split('\n').ToHashSet());
}
