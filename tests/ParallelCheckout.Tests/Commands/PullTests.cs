namespace ParallelCheckout.Tests.Commands;

public sealed class PullTests(Origin origin) : IClassFixture<Origin>
{
    [Theory]
    [InlineData("pull --ff-only", 0)]
    [InlineData("pull --prune --ff-only origin topic", 0)]
    [InlineData("pull --ff-only origin v1", 0)]
    [InlineData("pull --ff-only origin nothing", 1)]
    public void A_pull_equals_gits(string command, int exitCode)
    {
        using var twins = Behind();

        twins.Run(command.Split(' ')).AssertExit(exitCode);
    }

    [Fact]
    public void A_pull_refuses_what_git_refuses()
    {
        using var twins = Behind().Both(repo => repo.Write("a.txt", "mine\n"));

        twins.Run(SnapshotParts.Checkout, "pull", "--ff-only").AssertExit(1, "a.txt");
        twins.Both(repo => repo.Setup("commit", "-qam", "mine"))
            .Run(SnapshotParts.Checkout, "pull", "--ff-only")
            .AssertExit(128, "no fast-forward");
        twins.Both(repo => repo.Setup("switch", "-qc", "local"))
            .Run(SnapshotParts.Checkout, "pull", "--ff-only")
            .AssertExit(1, "upstream");
    }

    [Theory]
    [InlineData("main", "fetch origin topic")]
    [InlineData("v1", "fetch origin")]
    public void A_merge_of_FETCH_HEAD_takes_only_what_was_fetched_for_merging(string start, string fetch)
    {
        using var twins = Behind().Both(repo => repo.Checkout(start).Setup(fetch.Split(' ')));

        twins.Run("merge", "--ff-only", "FETCH_HEAD").AssertSuccess();
    }

    [Fact]
    public void A_merge_of_FETCH_HEAD_does_not_pick_one_of_several_branches()
    {
        using var twins = Behind().Both(repo => repo.Setup("fetch", "origin", "main", "topic"));

        twins.Subject.PCheckout("merge", "--ff-only", "FETCH_HEAD").AssertExit(128, "Several branches");

        twins.AssertSame();
    }

    [Fact]
    public void Without_git_a_pull_is_the_same()
    {
        using var twins = Behind();

        twins.Reference.Setup("pull", "--ff-only");
        twins.Subject.PCheckoutProcess(Origin.NoGit(), "pull", "--ff-only").AssertSuccess();

        twins.AssertSame(SnapshotParts.Checkout | SnapshotParts.Refs);
    }

    [Fact]
    public void A_dry_run_goes_by_the_last_fetch()
    {
        using var twins = Behind().Both(repo => repo.Setup("fetch", "-q"));

        Assert.Contains(
            "write 2,",
            twins.Subject.PCheckout("pull", "--ff-only", "--dry-run").AssertSuccess().Output,
            StringComparison.Ordinal);

        twins.AssertSame();
    }

    private TwinRepos Behind() =>
        origin.Clones().Both(
            repo => repo.Setup("reset", "-q", "--hard", "v1").Setup("update-ref", "refs/remotes/origin/main", "HEAD"));
}
