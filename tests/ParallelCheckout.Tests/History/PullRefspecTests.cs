namespace ParallelCheckout.Tests.History;

public sealed class PullRefspecTests(Forks forks) : IClassFixture<Forks>
{
    [Theory]
    [InlineData("ahead:main")]
    [InlineData("+ahead:refs/heads/main")]
    public void A_fetch_into_the_current_branch_is_left_to_git(string refspec) =>
        forks.AssertLeftToGit("", $"pull . {refspec}", "fetches into the current branch");
}
