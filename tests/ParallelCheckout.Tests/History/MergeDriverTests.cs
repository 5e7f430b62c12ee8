namespace ParallelCheckout.Tests.History;

/// <summary>A merge reads attributes from the work tree, and its drivers may read anything there.</summary>
public sealed class MergeDriverTests(Forks forks) : IClassFixture<Forks>
{
    private const string Mine = "write .gitattributes a merge=mine; git config merge.mine.driver ";

    [Theory]
    [InlineData($"{Mine}echo␣merging;git␣merge-file␣%A␣%O␣%B; merge topic; rebase side topic", 0)]
    [InlineData($"{Mine}printf␣'%%s|'␣%S␣%X␣%Y␣%P␣%L>%A; merge clash~0; revert HEAD~2; rebase HEAD~2 topic", 0)]
    [InlineData($"{Mine}cat␣m␣d/x␣keep>%A; write keep mine; rebase --autostash main topic", 0)]
    [InlineData($"{Mine}cat␣c1␣keep>%A; write keep mine; cherry-pick ..clash", 0)]
    [InlineData($"{Mine}cat␣keep>%A; write keep mine; merge --autostash clash", 0)]
    [InlineData($"{Mine}cat␣d/new>%A; git checkout base; write a mine; merge --autostash topic", 0)]
    [InlineData($"{Mine}kill␣-9␣$$; merge topic", 2)]
    [InlineData($"{Mine}kill␣-9␣$$; cherry-pick topic~2", 128)]
    [InlineData(
        "write .gitattributes a merge=union; git checkout clash; write a more; git commit -am More; rebase main", 0)]
    [InlineData("write .gitattributes a merge=union; write a mine; rebase --autostash clash", 0)]
    [InlineData("write .git/mine a merge=union; git config core.attributesFile .git/mine; rebase main clash", 0)]
    public void Drivers_and_attributes_work_as_with_git(string steps, int exitCode)
    {
        using var twins = forks.Twins();
        twins.Play(steps[..steps.LastIndexOf("; ", StringComparison.Ordinal)]);
        string[] last = steps.Split("; ")[^1].Split(' ');

        // Git leaves traces of a merge that broke off.
        Needs.GitVersion(2, 56);
        (exitCode == 0 ? twins.Compare(last) : twins.Run(SnapshotParts.Checkout, last)).AssertExit(exitCode);
    }

    [Fact]
    public void A_driver_that_breaks_off_gives_the_autostash_back()
    {
        using var repo = forks.Copy($"{Mine}kill␣-9␣$$; write keep mine");
        string before = repo.HistorySnapshot(SnapshotParts.Checkout | SnapshotParts.Refs);

        repo.PCheckout("merge", "--autostash", "topic").AssertExit(2, "Merge with strategy ort failed");

        Assert.Equal(before, repo.HistorySnapshot(SnapshotParts.Checkout | SnapshotParts.Refs));
    }

    [Fact]
    public void A_child_that_a_driver_leaves_behind_is_not_waited_for()
    {
        Needs.Unix();
        using var repo = forks.Copy($"{Mine}echo␣merging;(until␣test␣-e␣../over␣-o␣!␣-e␣keep;do␣sleep␣.1;done)&");

        repo.PCheckout("merge", "topic").AssertExit(0, "merging");

        repo.Write("../over", "");
        Assert.Equal(repo.Id("topic"), repo.Id("HEAD^2"));
    }
}
