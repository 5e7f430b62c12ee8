namespace ParallelCheckout.Tests.Support;

/// <summary>Every twin test trusts the snapshot, so it must notice each kind of difference.</summary>
public sealed class TwinReposTests
{
    [Theory]
    [InlineData("update-index --assume-unchanged a")]
    [InlineData("update-index --skip-worktree a")]
    [InlineData("update-index --chmod=+x a")]
    [InlineData("restore --source=topic a")]
    [InlineData("checkout --detach")]
    [InlineData("branch other")]
    [InlineData("branch --set-upstream-to=topic")]
    [InlineData("update-ref ORIG_HEAD topic")]
    [InlineData("reflog expire --expire=all HEAD")]
    public void A_snapshot_notices(string command)
    {
        using var twins = TwinRepos.Create(
            repo => repo.Commit("main", ("a", "1\n")).Commit("topic", ("a", "2\n"), ("d/é", "")).Checkout("main"));
        twins.AssertSame();

        twins.Subject.Setup(command.Split(' '));

        Assert.NotEqual(twins.Reference.Snapshot(), twins.Subject.Snapshot());
    }
}
