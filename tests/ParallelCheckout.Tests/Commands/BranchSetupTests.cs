namespace ParallelCheckout.Tests.Commands;

public sealed class BranchSetupTests(Branches branches) : IClassFixture<Branches>
{
    private const string Visited = "switch topic; switch main";
    private const string Alias = "symbolic-ref refs/heads/alias refs/heads/topic";
    private const string PathRemote = "config branch.main.remote ../far; config branch.main.merge refs/heads/x";

    [Theory]
    [InlineData("branch rel; tag rel topic", "switch -c new rel", 128)]
    [InlineData("branch origin/topic", "checkout -B new origin/topic", 128)]
    [InlineData("tag topic", "switch -c new heads/topic", 0)]
    [InlineData("", "checkout -b @", 0)]
    [InlineData("", "checkout -b new @", 0)]
    [InlineData("switch topic", "checkout @~1", 0)]
    [InlineData("", "reset --hard @", 0)]
    [InlineData(Visited, "checkout @{-1}~1", 0)]
    [InlineData(Visited, "switch -c new @{-1}^", 0)]
    [InlineData(Visited, "checkout -B @{-1}", 0)]
    [InlineData("branch -u topic", "checkout @{u}~1", 0)]
    [InlineData("branch -u origin/topic", "checkout @{u}", 0)]
    [InlineData("branch -u origin/topic", "switch -c new @{u}", 0)]
    [InlineData(Alias, "checkout -B alias", 0)]
    [InlineData(Alias, "switch --track -c new alias", 0)]
    [InlineData(PathRemote, "switch --track=inherit -c new", 0)]
    [InlineData(PathRemote + "; config branch.autoSetupRebase remote", "checkout --track=inherit -b new main", 0)]
    [InlineData("", "switch --track=inherit -c new v1", 0)]
    public void Names_upstreams_and_reflogs_are_gits(string steps, string command, int exitCode)
    {
        Needs.GitVersionFor($"{command} ", " @ ", 2, 45);
        branches.Compare(steps, command, exitCode);
    }

    [Fact]
    public void Inheriting_several_upstreams_is_left_to_git()
    {
        using var repo = branches.Copy(PathRemote + "; config --add branch.main.merge refs/heads/y");
        string before = repo.Snapshot();

        repo.PCheckout("switch", "--track=inherit", "-c", "new").AssertExit(128, "several upstreams");

        Assert.Equal(before, repo.Snapshot());
    }

    [Fact]
    public void A_quiet_restore_does_not_name_the_conflicts_that_it_ignores()
    {
        using var twins = branches.Twins(Branches.Conflict);

        Assert.Equal("", twins.Run("restore", "--quiet", "--ignore-unmerged", ".").AssertSuccess().Error);
        twins.Run("restore", "--ignore-unmerged", ".").AssertExit(0, "conflicts");
    }
}
