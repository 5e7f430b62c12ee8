using static ParallelCheckout.Tests.History.Forks;

namespace ParallelCheckout.Tests.History;

public sealed class PickTests(Forks forks) : IClassFixture<Forks>
{
    [Theory]
    [InlineData("write keep mine; cherry-pick main..topic", 0)]
    [InlineData("cherry-pick -x -s topic topic~2 topic~1", 0)]
    [InlineData("write keep mine; git add keep; cherry-pick -n topic~2..topic", 0)]
    [InlineData("cherry-pick joined; cherry-pick -m 3 joined; cherry-pick -m 1 joined; revert HEAD; revert HEAD", 0)]
    [InlineData("cherry-pick --ff ..ahead; cherry-pick lone", 0)]
    [InlineData("git switch --orphan new; cherry-pick lone", 0)]
    [InlineData("cherry-pick same~2; cherry-pick --continue; cherry-pick --skip", 0)]
    [InlineData("cherry-pick --empty=drop --allow-empty base..same", 0)]
    [InlineData("cherry-pick --empty=keep base..same", 0)]
    [InlineData("git config core.editor echo␣Edited>>; cherry-pick -e topic topic~; revert -e HEAD", 0)]
    [InlineData($"hook prepare-commit-msg {Log} && echo More >>$1; hook post-commit {Log}; cherry-pick ..topic", 0)]
    [InlineData("hook prepare-commit-msg exit 1; cherry-pick ..topic", 1)]
    [InlineData("git checkout joined; revert -m 2 --reference HEAD", 0)]
    [InlineData("revert -n base..; revert --continue", 0)]
    [InlineData("revert topic", 1)]
    [InlineData("git switch --orphan new; cherry-pick topic; cherry-pick --abort; cherry-pick --skip", 0)]
    [InlineData("cherry-pick side topic:", 128)]
    [InlineData("write b mine; cherry-pick topic", 128)]
    [InlineData("write keep mine; git add keep; cherry-pick topic", 128)]
    [InlineData("cherry-pick nothing; cherry-pick main..main; cherry-pick --abort; revert --continue", 128)]
    public void Picks_equal_gits(string steps, int exitCode) => forks.Play(steps).AssertExit(exitCode);

    [Theory]
    [InlineData(
        $"cherry-pick -x ..clash; cherry-pick ..topic; cherry-pick --continue; {Resolve}; git cherry-pick --continue")]
    [InlineData($"git cherry-pick -s -Xpatience ..clash; revert --continue; {Resolve}; cherry-pick --continue")]
    [InlineData($"cherry-pick ..clash; {Resolve}; git commit; cherry-pick --skip; cherry-pick --continue")]
    [InlineData("write keep mine; cherry-pick ..clash; cherry-pick --skip")]
    [InlineData("write keep mine; cherry-pick ..clash; cherry-pick --abort")]
    [InlineData("cherry-pick ..clash; git cherry-pick --abort")]
    [InlineData($"cherry-pick ..clash; {Resolve}; git commit; cherry-pick --abort")]
    [InlineData("cherry-pick ..clash; cherry-pick --quit")]
    [InlineData("git config merge.conflictStyle zdiff3; revert clash~; revert --abort")]
    public void Either_program_ends_a_stopped_pick(string steps) => forks.Play(steps).AssertSuccess();

    [Fact]
    public void Abort_goes_back_to_the_start_after_continue_has_committed_and_been_refused()
    {
        using var repo = forks.Copy();
        string start = repo.Id("HEAD");
        repo.PCheckout("cherry-pick", "..clash").AssertExit(1);
        repo.Write("a", "resolved\n").Setup("add", "a").Write("c3", "mine\n");
        repo.PCheckout("cherry-pick", "--continue").AssertExit(128, "\tc3\n");

        repo.PCheckout("cherry-pick", "--abort").AssertSuccess();

        Assert.Equal((start, "mine\n"), (repo.Id("HEAD"), repo.Read("c3")));
    }

    [Fact]
    public void Abort_goes_back_to_the_start_after_an_edited_pick_and_a_refused_one()
    {
        using var repo = forks.Copy("write d/new mine");
        string start = repo.Id("HEAD");
        repo.PCheckout("cherry-pick", "-e", "..topic").AssertExit(128, "\td/new\n");

        repo.PCheckout("cherry-pick", "--abort").AssertSuccess();

        Assert.Equal((start, "mine\n"), (repo.Id("HEAD"), repo.Read("d/new")));
    }

    [Fact]
    public void A_local_change_in_the_way_of_a_later_commit_refuses_the_whole_range()
    {
        using var repo = forks.Copy("write b mine");
        string before = repo.HistorySnapshot();

        var result = repo.PCheckout("cherry-pick", "..topic").AssertExit(128, "\tb\n");

        Assert.Equal("", result.Output);
        Assert.Equal(before, repo.HistorySnapshot());
    }

    [Fact]
    public void A_message_in_another_encoding_or_a_broken_one_is_converted_as_by_git()
    {
        using var twins = forks.Twins();
        string Commit(TestRepo repo, string header) => repo.RawObject("commit", System.Text.Encoding.Latin1.GetBytes(
            $"tree {repo.Id("side^{tree}")}\nparent {repo.Id("base")}\nauthor Zoë <z@x> 1 +0000\n"
            + $"committer A <a@x> 1 +0000\n{header}\nCafé\n"));
        string declared = Commit(twins.Reference, "encoding ISO-8859-1\n");

        twins.Both(repo => Commit(repo, "encoding ISO-8859-1\n")).Compare("cherry-pick", declared).AssertSuccess();
        twins.Both(repo => repo.Setup("reset", "--hard", "HEAD~").Setup("branch", "broken", Commit(repo, "")));
        twins.Both(repo => repo.Hook("pre-rebase", Forks.Log));
        twins.Reference.Setup("rebase", "main", "broken");
        twins.Subject.PCheckout("rebase", "main", "broken").AssertSuccess();

        Assert.Equal(twins.Reference.Id("broken"), twins.Subject.Id("broken"));
        Assert.Equal(twins.Reference.Read(".git/hooks/log"), twins.Subject.Read(".git/hooks/log"));
    }
}
