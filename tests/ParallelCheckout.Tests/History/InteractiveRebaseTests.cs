using ParallelCheckout.Tests.Naming;
using static ParallelCheckout.Tests.History.Forks;

namespace ParallelCheckout.Tests.History;

/// <summary>
/// "topic" has three commits that copy cleanly onto "main"; of those of "clash" the second conflicts.
/// </summary>
public sealed class InteractiveRebaseTests(Forks forks) : IClassFixture<Forks>
{
    private const string Editing = "git config core.editor echo␣Edited>>";
    private const string Rewrites = $"hook post-rewrite {Log} && cat >>${{0%/*}}/log";
    private const string Marked =
        "git checkout topic; write b one; git commit -am fixup!␣Change␣b; write keep two; "
        + "git commit -a --squash=HEAD~2 -m More; write d/x three; git commit -a -m amend!␣Change␣b -m Better";

    [Theory]
    [InlineData($"{Editing}; {Rewrites}; list 1s/pick/r/ 2s/pick/drop/; rebase -i main topic")]
    [InlineData($"{Editing}; list 2s/pick/reword/; rebase -i base topic")]
    [InlineData($"{Editing}; {Rewrites}; list 2s/pick/squash/ 3s/pick/f/; rebase -i main topic")]
    [InlineData("list 2s/pick/fixup/ 3s/pick/fixup␣-C/; rebase -i --signoff main topic")]
    [InlineData($"{Editing}; hook prepare-commit-msg {Log}; list 2s/pick/f␣-c/ 3s/pick/f/; rebase -i base topic")]
    [InlineData("list 1{h;d} 3G; write keep mine; rebase -i --autostash main topic")]
    [InlineData($"{Marked}; rebase --autosquash base")]
    [InlineData($"{Marked}; git config rebase.autoSquash true; rebase base; list s/^x/x/; rebase -i -x true base")]
    [InlineData($"hook post-commit {Log}; rebase -x ls>>.git/hooks/log -x git␣commit␣-q␣--amend␣-mNew main topic")]
    [InlineData("git branch one topic~2; git branch two topic~; git worktree add ../other two; git branch three topic; "
        + "rebase --update-refs main topic")]
    [InlineData("git branch one topic~; git config rebase.updateRefs true; rebase --no-update-refs main topic")]
    [InlineData("list 1a␣u␣refs/heads/new 2a␣b; rebase -i main topic; rebase --continue")]
    [InlineData("git config core.editor echo␣x␣touch␣ran>>.git/rebase-merge/git-rebase-todo;:; list 1s/pick/r/; "
        + "rebase -i main topic")]
    [InlineData("list d; write keep mine; rebase -i --autostash main topic", 1)]
    [InlineData("git config sequence.editor false; rebase -i main topic", 1)]
    [InlineData("list s/^x/x/; rebase -i main main")]
    public void A_list_is_followed_as_by_git(string steps, int exitCode = 0) => forks.Play(steps).AssertExit(exitCode);

    [Theory]
    [InlineData("list 2s/pick/edit/; rebase -i main topic; write keep more; git add keep; NEXT --continue")]
    [InlineData("list 1s/pick/e/ 2s/pick/f/; rebase -i base topic; git commit --amend -mMine; NEXT --continue")]
    [InlineData($"list 2s/pick/squash/ 3s/pick/fixup/; rebase -i main clash; {Resolve}; NEXT --continue")]
    [InlineData("list 1a␣fixup␣topic~ 2s/pick/fixup/; rebase -i main clash; NEXT --skip")]
    [InlineData("git branch one clash~2; git branch two clash~; rebase --update-refs main clash; NEXT --skip")]
    [InlineData("rebase --reschedule-failed-exec -x test␣-f␣ok main topic; write ok; NEXT --continue")]
    [InlineData("list 1a␣break; rebase -i main topic; list 1d; NEXT --edit-todo; NEXT --continue")]
    public void Either_program_goes_on_with_a_list(string steps)
    {
        forks.Play(steps.Replace("NEXT", "rebase", StringComparison.Ordinal)).AssertSuccess();
        forks.Play(steps.Replace("NEXT", "git rebase", StringComparison.Ordinal)).AssertSuccess();
    }

    [Theory]
    [InlineData("2s/pick/pik/", "invalid command 'pik'", "invalid line 2: pik ")]
    [InlineData("2s/pick [^ ]*/pick nothing/", "could not parse 'nothing'", "invalid line 2")]
    [InlineData("1s/pick/fixup/", "without a previous commit", "invalid line 1")]
    [InlineData("1a pick joined", "a merge commit", "invalid line 2")]
    [InlineData("1a update-ref topic", "full name of a ref", "invalid line 2")]
    [InlineData("2d", "dropped accidentally", "# Add a file in d")]
    public void A_wrong_line_is_named_and_nothing_is_lost(string edit, string problem, string place)
    {
        using var repo = forks.Copy("git config rebase.missingCommitsCheck error; write keep mine");
        string tip = repo.Id("topic");

        HistoryTwins.Take(repo, ["list", edit]);
        repo.PCheckout("rebase", "-i", "--autostash", "main", "topic").AssertExit(1, problem, place, "--edit-todo");
        repo.PCheckout("rebase", "--continue").AssertExit(1, problem);
        using (var given = repo.Copy())
        {
            given.PCheckout("rebase", "--abort").AssertSuccess();
            Assert.Equal((tip, "mine\n"), (given.Id("HEAD"), given.Read("keep")));
        }

        repo.Config("sequence.editor", "printf '\\357\\273\\277p topic~2\\r\\np topic~\\r\\np topic\\r\\n' >");
        repo.PCheckout("rebase", "--edit-todo").AssertSuccess();
        repo.PCheckout("rebase", "--continue").AssertSuccess();
        Assert.Equal(("3", "mine\n"), (repo.GitText("rev-list", "--count", "main..topic"), repo.Read("keep")));
    }

    [Fact]
    public void A_rebase_that_is_refused_after_its_list_was_edited_leaves_nothing_behind()
    {
        using var repo = forks.Copy("git checkout topic; write m mine; write keep mine; list 1d");
        string before = repo.HistorySnapshot();

        repo.PCheckout("rebase", "-i", "--autostash", "main").AssertExit(1, "\tm\n", "Nothing was changed");

        Assert.Equal(before, repo.HistorySnapshot());
    }

    [Fact]
    public void A_rebase_that_was_killed_in_the_editor_does_not_go_on_with_the_branch_itself()
    {
        Needs.Unix();
        using var repo = forks.Copy("git checkout topic; write keep mine; git config sequence.editor kill␣-9␣$PPID;:");
        Assert.Equal(137, repo.PCheckoutProcess([], "rebase", "-i", "--autostash", "main").ExitCode);

        repo.PCheckout("rebase", "--continue").AssertExit(1, "had not begun");
        repo.PCheckout("rebase", "--abort").AssertSuccess();

        Assert.Equal(" M keep", repo.GitText("status", "--porcelain"));
    }

    [Fact]
    public void An_instruction_that_is_gits_waits_for_git()
    {
        using var repo = forks.Copy("list 1a␣label␣here");

        repo.PCheckout("rebase", "-i", "main", "topic").AssertExit(1, "only git follows 'label'");
        repo.PCheckout("rebase", "--continue").AssertExit(128, "The instruction 'label'");

        Assert.Equal("3", repo.Setup("rebase", "--continue").GitText("rev-list", "--count", "main..topic"));
    }

    [Fact]
    public void A_branch_that_has_moved_meanwhile_is_not_updated()
    {
        using var repo = forks.Copy("git branch one topic~");

        repo.PCheckout("rebase", "--update-refs", "-x", "git update-ref refs/heads/one side", "main", "topic")
            .AssertExit(1, "Failed to update", "\trefs/heads/one");

        Assert.Equal((repo.Id("side"), repo.Id("main")), (repo.Id("one"), repo.Id("topic~3")));
    }

    [Fact]
    public void A_skipped_name_outlasts_every_instruction()
    {
        using var repo = forks.Copy("git checkout topic; write aux.c text; git add .; git commit -m Aux; delete aux.c");
        repo.Config("pcheckout.nameRules", "windows").PCheckout("reset", "--hard").AssertSuccess();
        HistoryTwins.Take(repo, ["list", "1s/pick/reword/", "2s/pick/edit/", "4s/pick/squash/"]);

        repo.PCheckout("rebase", "-i", "main").AssertExit(0, "Stopped at");
        Assert.Equal(("2\n", "4\n"), (repo.Read(".git/rebase-merge/msgnum"), repo.Read(".git/rebase-merge/end")));
        repo.PCheckout("rebase", "--continue").AssertSuccess();

        Assert.Equal("text", repo.GitText("show", "HEAD:aux.c"));
        repo.AssertSkips("aux.c");
    }
}
