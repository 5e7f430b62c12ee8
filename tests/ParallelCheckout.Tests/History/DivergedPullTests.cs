using static ParallelCheckout.Tests.History.Forks;

namespace ParallelCheckout.Tests.History;

public sealed class DivergedPullTests(Forks forks) : IClassFixture<Forks>
{
    private const string Remote =
        "git remote add origin .; git config branch.main.remote origin; git config branch.main.merge refs/heads/topic";

    [Theory]
    [InlineData("pull", 128)]
    [InlineData("pull --cleanup=nonsense origin ahead", 128)]
    [InlineData("pull --no-rebase --log", 0)]
    [InlineData("pull --ff origin v1", 0)]
    [InlineData("pull --rebase", 0)]
    [InlineData("list 1d; pull --rebase=interactive", 0)]
    [InlineData("git config pull.rebase false; git config branch.main.rebase true; pull; pull", 0)]
    [InlineData("git config pull.ff only; git config pull.rebase true; pull; pull --rebase", 0)]
    [InlineData("git config pull.ff false; pull origin ahead", 0)]
    [InlineData("write keep mine; pull --rebase origin ahead; pull --rebase --autostash origin ahead", 0)]
    [InlineData("write keep mine; git config pull.autoStash true; pull -r", 0)]
    [InlineData("git branch up main~; git branch -f up clash; pull --rebase . up", 0)]
    [InlineData("pull --no-rebase origin clash", 1)]
    [InlineData($"pull --rebase origin clash; {Resolve}; rebase --continue", 0)]
    [InlineData("git update-ref refs/remotes/origin/topic main~; pull --rebase", 0)]
    public void A_pull_equals_gits(string steps, int exitCode) => forks.Play($"{Remote}; {steps}").AssertExit(exitCode);

    [Fact]
    public void The_fetch_says_what_moved_unless_it_is_to_be_quiet()
    {
        using var repo = forks.Copy(Remote);

        repo.PCheckout("pull", "--no-rebase").AssertExit(0, "-> origin/topic");

        Assert.Equal("", repo.PCheckout("pull", "-v", "-q", "--no-rebase").AssertSuccess().Error);
    }

    [Theory]
    [InlineData("", "pull origin topic side", "octopus")]
    [InlineData("", "pull origin ahead:main", "current branch")]
    [InlineData("", "pull --dry-run", "dry run")]
    [InlineData("git config pull.rebase merges", "pull", "merges")]
    [InlineData("git config rebase.rebaseMerges true", "pull -r", "rebase.rebaseMerges")]
    public void What_stays_gits_is_refused_before_the_fetch(string steps, string command, string mention) =>
        forks.AssertLeftToGit($"{Remote}; {steps}", command, mention);
}
