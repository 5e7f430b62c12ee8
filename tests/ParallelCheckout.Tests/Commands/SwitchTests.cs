namespace ParallelCheckout.Tests.Commands;

public sealed class SwitchTests(Branches branches) : IClassFixture<Branches>
{
    private const string SecondRemote = "remote add other ../nowhere; update-ref refs/remotes/other/remote main";

    [Theory]
    [InlineData("", "checkout topic", 0)]
    [InlineData("", "checkout topic --", 0)]
    [InlineData("", "switch -- topic", 0)]
    [InlineData("", "checkout main", 0)]
    [InlineData("", "checkout", 0)]
    [InlineData("", "checkout @", 0)]
    [InlineData("", "checkout v2", 0)]
    [InlineData("", "checkout refs/heads/topic", 0)]
    [InlineData("", "checkout topic~1", 0)]
    [InlineData("", "checkout topic...main", 0)]
    [InlineData("", "checkout --detach", 0)]
    [InlineData("", "switch -d topic", 0)]
    [InlineData("", "checkout nothing", 1)]
    [InlineData("", "checkout nothing --", 128)]
    [InlineData("", "checkout topic^{tree}", 128)]
    [InlineData("", "checkout main topic -- a", 128)]
    [InlineData("", "switch", 128)]
    [InlineData("", "switch HEAD", 128)]
    [InlineData("", "switch v2", 128)]
    [InlineData("", "switch nothing", 128)]
    [InlineData("delete .git/logs", "switch -", 128)]
    [InlineData("tag topic main", "checkout topic", 0)]
    [InlineData("write topic mine", "checkout topic", 0)]
    [InlineData("checkout topic", "checkout -", 0)]
    [InlineData("checkout topic; checkout v1", "switch @{-2}", 0)]
    [InlineData("checkout v2; checkout main", "checkout -", 0)]
    [InlineData("checkout v2; checkout main", "switch -", 128)]
    [InlineData("checkout v1", "checkout v1", 0)]
    [InlineData("checkout v1", "switch topic", 0)]
    [InlineData("branch -u topic", "checkout @{u}", 0)]
    public void The_target_is_understood_as_git_understands_it(string steps, string command, int exitCode)
    {
        Needs.GitVersionFor($"{command} ", " @ ", 2, 45);
        branches.Compare(steps, command, exitCode);
    }

    [Theory]
    [InlineData("", "checkout -b x", 0)]
    [InlineData("", "switch -c x topic", 0)]
    [InlineData("", "switch --create=x v2", 0)]
    [InlineData("", "checkout -qbx topic", 0)]
    [InlineData("", "checkout -B main topic", 0)]
    [InlineData("", "checkout -B topic", 0)]
    [InlineData("", "switch -C topic topic", 0)]
    [InlineData("", "switch -C x", 0)]
    [InlineData("", "checkout -b topic", 128)]
    [InlineData("", "checkout -b a..b", 128)]
    [InlineData("", "checkout -b HEAD", 128)]
    [InlineData("", "checkout -b x nothing", 128)]
    [InlineData("", "checkout -b x -- a", 128)]
    [InlineData("", "switch -c x --detach", 128)]
    [InlineData("write a mine", "checkout -b x topic", 1)]
    [InlineData("write a mine", "checkout -f -b x", 0)]
    public void Branches_are_created_and_reset_as_git_does(string steps, string command, int exitCode) =>
        branches.Compare(steps, command, exitCode);

    [Theory]
    [InlineData("", "checkout remote", 0)]
    [InlineData("", "switch remote", 0)]
    [InlineData("", "switch --no-guess remote", 128)]
    [InlineData("config checkout.guess false", "checkout remote", 1)]
    [InlineData("write remote mine", "checkout remote", 128)]
    [InlineData("write remote mine", "checkout remote --", 0)]
    [InlineData(SecondRemote, "switch remote", 128)]
    [InlineData($"{SecondRemote}; config checkout.defaultRemote other", "switch remote", 0)]
    [InlineData("", "checkout --detach remote", 128)]
    [InlineData("", "checkout -t origin/remote", 0)]
    [InlineData("", "switch --track refs/remotes/origin/remote", 0)]
    [InlineData("", "checkout --no-track origin/remote", 0)]
    [InlineData("", "checkout -t topic", 128)]
    [InlineData("", "checkout -b x origin/remote", 0)]
    [InlineData("", "checkout -b x --no-track origin/remote", 0)]
    [InlineData("", "checkout -t -b x", 0)]
    [InlineData("", "switch --track=direct -c x topic", 0)]
    [InlineData("branch -u origin/topic", "switch --track=inherit -c x", 0)]
    [InlineData("branch -u origin/topic", "switch -c x @{u}", 0)]
    [InlineData("config branch.autoSetupMerge false", "switch remote", 0)]
    [InlineData("config branch.autoSetupMerge always", "switch -c x topic", 0)]
    [InlineData("config branch.autoSetupMerge inherit; branch -u origin/topic", "switch -c x", 0)]
    [InlineData("config branch.autoSetupMerge simple", "switch -c x origin/remote", 0)]
    [InlineData("config branch.autoSetupMerge simple", "switch -c remote origin/remote", 0)]
    [InlineData("config branch.autoSetupRebase remote", "switch remote", 0)]
    [InlineData("config branch.autoSetupRebase remote", "switch -t -c x topic", 0)]
    public void Remote_branches_are_guessed_and_tracked_as_git_does(string steps, string command, int exitCode)
    {
        Needs.GitVersion(2, 37);
        branches.Compare(steps, command, exitCode);
    }

    [Theory]
    [InlineData("write same mine", "checkout topic", 0)]
    [InlineData("write same mine; add same; write extra mine; add extra", "checkout topic", 0)]
    [InlineData("write a 2; add a", "checkout topic", 0)]
    [InlineData("delete a", "checkout topic", 0)]
    [InlineData("write built.o mine", "checkout topic", 0)]
    [InlineData("write a mine", "checkout topic", 1)]
    [InlineData("write a mine; add a", "switch topic", 1)]
    [InlineData("write gone mine", "checkout topic", 1)]
    [InlineData("write new mine", "checkout topic", 1)]
    [InlineData("write new mine; add -N new", "checkout topic", 1)]
    [InlineData("rm a", "checkout topic", 1)]
    [InlineData("update-index --assume-unchanged a; write a mine", "checkout topic", 1)]
    [InlineData("checkout topic; write swap/extra mine", "checkout main", 1)]
    [InlineData("checkout topic; write swap/extra.o mine", "checkout main", 0)]
    [InlineData("write a mine; write new mine; write same mine; write extra mine", "checkout -f topic", 0)]
    [InlineData("write a mine; write extra mine; add extra", "switch --discard-changes topic", 0)]
    [InlineData("write a mine; write new mine", "switch --discard-changes topic", 128)]
    [InlineData("write a mine; delete same", "checkout -f", 0)]
    [InlineData(Branches.Conflict, "checkout topic", 1)]
    [InlineData(Branches.Conflict, "checkout", 1)]
    [InlineData(Branches.Conflict, "checkout -f topic", 0)]
    [InlineData(Branches.Conflict, "checkout -b x", 0)]
    [InlineData(Branches.Conflict, "switch -f topic", 128)]
    [InlineData("write a 3; commit -am3; cherry-pick topic", "switch -c x", 128)]
    [InlineData("write a 3; commit -am3; rebase topic", "switch -f main", 128)]
    public void Local_changes_are_carried_refused_or_discarded_as_git_does(
        string steps, string command, int exitCode) => branches.Compare(steps, command, exitCode);

    [Theory]
    [InlineData(Branches.Unborn, "checkout topic", 0)]
    [InlineData(Branches.Unborn, "checkout v1", 0)]
    [InlineData(Branches.Unborn, "switch -c x", 0)]
    [InlineData(Branches.Unborn, "checkout -b x topic", 0)]
    [InlineData(Branches.Unborn, "checkout", 128)]
    [InlineData(Branches.Unborn, "checkout --detach", 128)]
    [InlineData("rm -r .; delete .git/index", "checkout", 0)]
    [InlineData("rm -r .; delete .git/index", "checkout topic", 0)]
    [InlineData("rm -r .; delete .git/index; write a mine", "checkout main", 1)]
    [InlineData("delete .git/index; write a mine; delete swap; write swap/x mine", "checkout -f main", 0)]
    public void An_unborn_branch_and_a_missing_index_are_handled_as_git_does(
        string steps, string command, int exitCode) => branches.Compare(steps, command, exitCode);

    [Theory]
    [InlineData("", "checkout topic", 0, "d")]
    [InlineData("worktree add ../linked topic", "checkout -f topic", 128, ".")]
    [InlineData("worktree add ../linked topic", "checkout --detach topic", 0, ".")]
    [InlineData("worktree add ../linked topic", "switch --ignore-other-worktrees topic", 0, ".")]
    [InlineData("worktree add ../linked topic", "switch main", 128, "../linked")]
    [InlineData("worktree add ../linked topic", "switch -c x main", 0, "../linked/d")]
    public void Subfolders_and_linked_worktrees_work(string steps, string command, int exitCode, string folder) =>
        branches.Compare(steps, command, exitCode, folder);

    [Theory]
    [InlineData("", true)]
    [InlineData("reset --hard", true)]
    [InlineData("commit --allow-empty -mMore; checkout HEAD~", true)]
    [InlineData("tag blob HEAD:a; tag -amKeep keep", false)]
    [InlineData("commit --allow-empty -mMore; branch keep; reset --hard HEAD~", false)]
    [InlineData("reset --hard v2", false)]
    [InlineData("tag kept", false)]
    [InlineData("branch kept", false, "checkout -B kept topic")]
    [InlineData("commit --allow-empty -mMore; checkout HEAD~", false, "checkout -")]
    public void Leaving_a_commit_that_no_ref_holds_warns_when_git_does(
        string steps, bool warns, string command = "switch main")
    {
        // With git on PATH the history comes from it, and without from libgit2.
        foreach (var environment in new[] { [], Origin.NoGit() })
        {
            using var twins = branches.Twins($"checkout --detach; commit --allow-empty -mWork; {steps}");
            string left = twins.Subject.Id("HEAD")[..7];

            string said = twins.Subject.PCheckoutProcess(environment, command.Split(' ')).AssertSuccess().Error;

            Assert.Equal(
                warns, twins.Reference.Git(command.Split(' ')).Error.Contains("behind", StringComparison.Ordinal));
            Assert.Equal(warns, said.Contains("git branch", StringComparison.Ordinal));
            Assert.Equal(warns, said.Contains($"git branch NAME {left}", StringComparison.Ordinal));
        }
    }

    [Fact]
    public void A_linked_worktree_gets_the_files_index_and_reflog()
    {
        using var twins = branches.Twins("worktree add --detach ../linked");

        twins.At("../linked").Run("switch", "topic").AssertSuccess();

        twins.AssertSame();
    }

    [Fact]
    public void A_branch_that_another_worktree_holds_is_not_reset()
    {
        using var repo = branches.Copy("worktree add ../linked topic");

        repo.PCheckout("checkout", "-B", "topic").AssertExit(128, "linked");

        Assert.Equal(repo.Id("v2^{}"), repo.Id("topic"));
    }

    [Theory]
    [InlineData("checkout -b topic/x topic", "topic")]
    [InlineData("checkout -t -b x v2", "v2")]
    public void A_branch_that_cannot_be_made_is_found_out_before_any_file_changes(string command, string mention)
    {
        using var repo = branches.Copy();
        string before = repo.Snapshot();

        repo.PCheckout(command.Split(' ')).AssertExit(128, mention);

        Assert.Equal(before, repo.Snapshot());
    }

    [Fact]
    public void A_refusal_lists_every_blocking_path()
    {
        using var repo = branches.Copy("write d/x mine; write gone mine; write new mine; write swap mine; add swap");

        repo.PCheckout("switch", "topic").AssertExit(1, "d/x", "gone", "new", "swap");
    }

    [Fact]
    public void A_failing_hook_fails_the_command_but_the_switch_stands()
    {
        using var twins = branches.Twins().Both(repo => repo.Hook("post-checkout", "echo from the hook; exit 7"));

        twins.Run("switch", "topic").AssertExit(1, "from the hook");
    }

    [Fact]
    public void Leaving_commits_that_no_ref_holds_names_them()
    {
        using var repo = branches.Copy("checkout --detach; commit --allow-empty -mStranded");
        string stranded = repo.Id("HEAD")[..7];

        repo.PCheckout("switch", "topic").AssertExit(0, stranded, "Stranded");
    }
}
