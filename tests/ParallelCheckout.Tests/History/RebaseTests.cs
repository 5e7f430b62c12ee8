using static ParallelCheckout.Tests.History.Forks;

namespace ParallelCheckout.Tests.History;

public sealed class RebaseTests(Forks forks) : IClassFixture<Forks>
{
    private const string Hooks = $"hook pre-rebase {Log}; hook post-checkout {Log}; hook post-commit {Log}; "
        + $"hook post-rewrite {Log} && cat >>${{0%/*}}/log";

    /// <summary>"topic" follows "up", which held its first commit and was then rewritten.</summary>
    private const string Rewritten =
        "git branch up topic~2; git branch -f up main; git checkout topic; git branch -u up";

    [Theory]
    [InlineData("rebase main topic; rebase main; rebase main topic; rebase base main", 0)]
    [InlineData("git checkout --detach joined; rebase main", 0)]
    [InlineData("git config rebase.backend apply; rebase -m ahead", 0)]
    [InlineData("rebase --onto main topic~2 topic", 0)]
    [InlineData("rebase --keep-base main joined", 0)]
    [InlineData("rebase -f base; rebase --signoff base", 0)]
    [InlineData("rebase main same", 0)]
    [InlineData("rebase --reapply-cherry-picks --empty=keep --no-keep-empty main same", 0)]
    [InlineData("rebase --empty=stop main same; rebase --continue", 0)]
    [InlineData("rebase main lone", 0)]
    [InlineData("rebase -Xtheirs main clash", 0)]
    [InlineData($"{Rewritten}; rebase", 0)]
    [InlineData($"{Rewritten}; rebase --no-fork-point", 0)]
    [InlineData("git checkout topic; git tag main base; rebase --fork-point main", 128)]
    [InlineData("git checkout topic; rebase --fork-point main~0", 128)]
    [InlineData("git config notes.rewriteRef refs/notes/*; git notes add -m Note topic; rebase main topic", 0)]
    [InlineData($"{Hooks}; rebase main topic", 0)]
    [InlineData("hook pre-rebase exit 1; rebase topic; rebase --no-verify topic", 0)]
    [InlineData("write keep mine; rebase topic; git add keep; rebase topic", 1)]
    [InlineData("write d/new mine; rebase topic", 1)]
    [InlineData("rebase; rebase nothing; rebase --continue", 128)]
    public void A_rebase_equals_gits(string steps, int exitCode) => forks.Play(steps).AssertExit(exitCode);

    [Theory]
    [InlineData(
        $"rebase -Xpatience --signoff main clash; rebase topic; rebase --continue; {Resolve}; git rebase --continue")]
    [InlineData(
        $"hook post-rewrite cat >>${{0%/*}}/log; git rebase -q -Xpatience main clash; {Resolve}; rebase --continue")]
    [InlineData($"rebase main clash; {Resolve}; git commit; rebase --continue")]
    [InlineData("git rebase main clash; write keep mine; rebase --skip")]
    [InlineData("rebase main clash; git rebase --skip")]
    [InlineData("git rebase main clash; rebase --abort")]
    [InlineData("rebase main clash; git rebase --abort")]
    [InlineData("rebase main clash; write c3 untracked; rebase --abort; delete c3; rebase --abort")]
    [InlineData("rebase main clash; rebase --quit")]
    [InlineData(
        "git config rerere.enabled true; rebase main clash; rebase --abort; rebase main; "
            + $"{Resolve}; rebase --continue")]
    public void Either_program_ends_a_stopped_rebase(string steps) => forks.Play(steps).AssertSuccess();

    [Theory]
    [InlineData("write keep mine; write extra mine; git add extra; rebase --autostash topic")]
    [InlineData("write b mine; git config rebase.autoStash true; rebase topic")]
    [InlineData("write keep mine; rebase --autostash base")]
    [InlineData($"write keep mine; rebase --autostash clash; {Resolve}; rebase --continue")]
    [InlineData("write keep mine; rebase --autostash clash; git rebase --skip")]
    [InlineData("write a mine; git rebase --autostash clash; rebase --abort")]
    [InlineData("write keep mine; rebase --autostash clash; rebase --quit")]
    [InlineData($"{Hooks}; write keep mine; rebase --autostash topic")]
    [InlineData("hook post-rewrite git commit -qam Hook --allow-empty; write keep mine; rebase --autostash topic")]
    public void An_autostash_comes_back_as_with_git(string steps) => forks.Play(steps).AssertSuccess();

    [Fact]
    public void A_file_that_ends_as_it_began_is_not_touched()
    {
        using var repo = forks.Copy("git checkout topic; write keep mine");
        var touched = new System.Collections.Concurrent.ConcurrentBag<string>();
        var watch = WatchedWorkTree.With(
            (verb, path) => (verb is "write" or "remove" ? touched : null)?.Add(path.ToText()));

        repo.PCheckout(watch, "rebase", "--autostash", "main")
            .AssertExit(0, "Successfully rebased and updated refs/heads/topic.");

        Assert.Equal(["a", "d/x", "m"], touched.Distinct().Order());
    }

    [Fact]
    public void With_hooks_a_file_in_the_way_stops_the_rebase_where_it_can_go_on()
    {
        using var repo = forks.Copy("hook post-commit true; write d/new mine");

        repo.PCheckout("rebase", "main", "topic").AssertExit(1, "d/new", "part of the way", "--continue");
        repo.Delete("d/new").PCheckout("rebase", "--continue").AssertSuccess();

        Assert.Equal("3", repo.GitText("rev-list", "--count", "main..topic"));
    }

    [Fact]
    public void Merge_drivers_are_chosen_by_the_attributes_of_the_new_base()
    {
        forks.Play("write .gitattributes a merge=union; git add .; git commit -m Union; rebase main clash")
            .AssertSuccess();
    }

    [Fact]
    public void A_commit_made_on_the_branch_during_a_stop_is_not_dropped()
    {
        using var repo = forks.Copy("git rebase main clash; git update-ref refs/heads/clash topic");

        repo.PCheckout("rebase", "--skip").AssertExit(1, "refs/heads/clash");
        repo.PCheckout("rebase", "--abort").AssertExit(0, "refs/heads/clash has moved");

        Assert.Equal(repo.Id("topic"), repo.Id("clash"));
        repo.AssertClean();
    }

    [Theory]
    [InlineData("", "rebase --root", "--root")]
    [InlineData("git config rebase.rebaseMerges true", "rebase topic", "rebase.rebaseMerges")]
    [InlineData("git config rebase.backend apply", "rebase topic", "rebase.backend")]
    [InlineData("git rebase -r main clash", "rebase --skip", "--rebase-merges")]
    [InlineData("git rebase --ignore-date main clash", "rebase --continue", "ignore_date")]
    [InlineData("git rebase --apply main clash", "rebase --abort", "--apply")]
    public void What_stays_gits_is_refused_by_name(string steps, string command, string mention) =>
        forks.AssertLeftToGit(steps, command, mention);
}
