namespace ParallelCheckout.Tests.Commands;

public sealed class ResetAndMergeTests(Branches branches) : IClassFixture<Branches>
{
    [Theory]
    [InlineData("", "reset --hard", 0)]
    [InlineData("write a mine; delete same; write extra mine; add extra; write loose mine", "reset --hard", 0)]
    [InlineData("write a mine; write new mine", "reset --hard topic", 0)]
    [InlineData("checkout v2", "reset --hard HEAD~ --", 0)]
    [InlineData("checkout v2", "reset --hard", 0)]
    [InlineData("update-index --skip-worktree same; write same mine", "reset --hard v2", 0)]
    [InlineData(Branches.Conflict, "reset --hard", 0)]
    [InlineData("write a 3; commit -am3; cherry-pick topic", "reset --hard", 0)]
    [InlineData($"{Branches.Unborn}; write a mine; add a", "reset --hard", 0)]
    [InlineData(Branches.Unborn, "reset --hard topic", 0)]
    [InlineData("", "reset --hard nothing", 128)]
    [InlineData("", "reset --hard topic^{tree}", 128)]
    [InlineData("", "reset --hard HEAD -- a", 128)]
    [InlineData("write topic mine", "reset --hard topic", 128)]
    public void Reset_does_what_git_does(string steps, string command, int exitCode) =>
        branches.Compare(steps, command, exitCode);

    [Theory]
    [InlineData("", "merge --ff-only topic", 0)]
    [InlineData("write same mine; write extra mine; add extra", "merge --ff-only v2", 0)]
    [InlineData("checkout v1", "merge --ff-only origin/topic", 0)]
    [InlineData("checkout topic", "merge --ff-only main", 0)]
    [InlineData("checkout topic; checkout main", "merge --ff-only -", 0)]
    [InlineData("branch -u origin/topic", "merge --ff-only", 0)]
    [InlineData(Branches.Unborn, "merge --ff-only topic", 0)]
    [InlineData("", "merge --ff-only", 128)]
    [InlineData("", "merge --ff-only nothing", 1)]
    [InlineData(Branches.Conflict, "merge --ff-only topic", 128)]
    [InlineData($"{Branches.Conflict}; add a", "merge --ff-only topic", 128)]
    public void A_fast_forward_does_what_git_does(string steps, string command, int exitCode) =>
        branches.Compare(steps, command, exitCode);

    // Git moves ORIG_HEAD even when it refuses. Here a refusal changes nothing.
    [Theory]
    [InlineData("write a mine", 1)]
    [InlineData("write new mine", 1)]
    [InlineData("commit --allow-empty -mDiverge", 128)]
    public void A_refused_fast_forward_changes_nothing(string steps, int exitCode)
    {
        using var twins = branches.Twins(steps);
        string before = twins.Subject.Snapshot();

        twins.Run(SnapshotParts.Checkout, "merge", "--ff-only", "topic").AssertExit(exitCode);

        Assert.Equal(before, twins.Subject.Snapshot());
    }

    [Fact]
    public void A_reset_moves_the_branch_however_HEAD_names_it()
    {
        Needs.Unix();
        using var twins = branches.Twins();

        twins.Both(repo => repo.Write(".git/HEAD", "ref:refs/heads/main\r\n"))
            .Run("reset", "--hard", "topic")
            .AssertSuccess();
        twins.Both(repo => repo.Delete(".git/HEAD").Link(".git/HEAD", "refs/heads/main"))
            .Run("reset", "--hard", "v1")
            .AssertSuccess();
        twins.Both(repo => repo.Setup("pack-refs", "--all")).Run("switch", "topic").AssertSuccess();
    }

    [Fact]
    public void A_branch_whose_name_is_not_utf8_is_not_taken_for_an_unborn_one()
    {
        using var repo = branches.Copy().Write(".git/HEAD", [.. "ref: refs/heads/caf"u8, 0xE9, .. "\n"u8]);

        repo.PCheckout("reset", "--hard").AssertExit(128, "not UTF-8");

        Assert.True(repo.Exists("a"));
    }

    [Fact]
    public void A_failing_post_merge_hook_does_not_fail_the_merge()
    {
        using var twins = branches.Twins().Both(repo => repo.Hook("post-merge", "exit 3"));

        twins.Run("merge", "--ff-only", "topic").AssertSuccess();
    }

    [Theory]
    [InlineData("reset topic", "--hard")]
    [InlineData("merge -s ours topic", "ours")]
    public void Other_kinds_of_reset_and_merge_are_left_to_git(string command, string mention)
    {
        using var repo = branches.Copy();

        repo.PCheckout(command.Split(' ')).AssertExit(129, mention);

        Assert.Equal(repo.Id("v1"), repo.Id("HEAD"));
    }
}
