namespace ParallelCheckout.Tests.Commands;

public sealed class WorktreeStartTests(Branches branches) : IClassFixture<Branches>
{
    [Theory]
    [InlineData("../new", 0)]
    [InlineData("-b first ../new", 0)]
    [InlineData("-B main ../new", 0)]
    [InlineData("--guess-remote -f ../new", 0)]
    [InlineData("--guess-remote ../new", 128)]
    [InlineData("--detach ../new", 128)]
    [InlineData("--no-checkout ../new", 128)]
    [InlineData("--track -b first ../new", 128)]
    public void Before_the_first_commit_the_new_branch_is_an_orphan(string arguments, int exitCode)
    {
        using var twins = TwinRepos.Create(repo => repo.Setup("remote", "add", "origin", "../nowhere"));

        Compare(twins, arguments, exitCode);
    }

    [Theory]
    [InlineData("", "--orphan ../new", 0)]
    [InlineData("", "--orphan -B topic ../new", 128)]
    [InlineData("", "--orphan ../new topic", 128)]
    [InlineData(Branches.Unborn, "../new", 128)]
    [InlineData("", "-b @ ../new", 0)]
    [InlineData("tag topic", "../new topic", 0)]
    [InlineData("tag topic", "--detach ../new topic", 0)]
    [InlineData("switch topic; switch main", "-b x ../new -", 0)]
    [InlineData("worktree add --lock -d ../new; delete ../new", "-f -d ../new", 128)]
    [InlineData("worktree add --lock -d ../new; delete ../new", "-ff -d ../new", 0)]
    public void The_branch_and_the_commit_are_those_that_git_chooses(string steps, string arguments, int exitCode)
    {
        using var twins = branches.Twins(steps);

        Compare(twins, arguments, exitCode);
    }

    private static void Compare(TwinRepos twins, string arguments, int exitCode)
    {
        Needs.GitVersion(2, 42);
        twins.Run(SnapshotParts.Refs, ["worktree", "add", .. arguments.Split(' ')]).AssertExit(exitCode);

        Assert.Equal(exitCode == 0, twins.Subject.Exists("../new"));
        if (exitCode == 0)
        {
            twins.At("../new").AssertSame();
            Assert.True(twins.Subject.Exists(".git/worktrees/new/index"));
        }
    }
}
