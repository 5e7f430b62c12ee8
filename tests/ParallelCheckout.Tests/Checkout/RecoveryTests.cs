using CsCheck;
using ParallelCheckout.Tests.Objects;

namespace ParallelCheckout.Tests.Checkout;

public sealed class RecoveryTests(SwitchFixture fixture) : IClassFixture<SwitchFixture>
{
    [Theory]
    [InlineData("resume")]
    [InlineData("abort")]
    public void A_failure_at_any_request_of_a_switch_can_be_settled(string how)
    {
        int unfinished = 0;
        for (int failing = 1, requests = 1; failing <= requests; failing++)
        {
            using var repo = fixture.Copy();
            requests = 0;
            string request = "";
            var result = SwitchFixture.Fail(
                repo,
                (verb, path) => ++requests == failing && (request = $"{verb} {path}") != "",
                SwitchFixture.Command);
            if (repo.Exists(".git/index.lock"))
            {
                result.AssertExit(1, "pcheckout resume", "pcheckout abort");
                repo.PCheckout(how).AssertSuccess();
                fixture.AssertEnded(repo, how, request);
                Assert.False(repo.Exists(".git/pcheckout/saved"), request);
                unfinished++;
            }
            else if (!request.StartsWith("rmdir", StringComparison.Ordinal))
            {
                fixture.AssertEnded(repo, result.ExitCode == 0 ? "resume" : "abort", request);
            }

            requests += request == "" ? 0 : 1;
        }

        Assert.InRange(unfinished, 25, 100);
    }

    [Theory]
    [InlineData("resume", "abort")]
    [InlineData("abort", "resume")]
    [InlineData("abort", "abort")]
    public void A_recovery_that_fails_at_any_change_can_itself_be_settled(string first, string second)
    {
        for (int failing = 1; ; failing++)
        {
            using var repo = Interrupted();
            int changes = 0;
            if (SwitchFixture.Fail(
                repo,
                (verb, _) => verb is "remove" or "mkdir" or "close" or "link" && ++changes == failing,
                first).ExitCode == 0)
            {
                Assert.True(failing > 3);
                return;
            }

            repo.PCheckout(second).AssertSuccess();
            fixture.AssertEnded(repo, second, $"change {failing}");
        }
    }

    [Theory]
    [InlineData("resume")]
    [InlineData("abort")]
    public void Edits_made_after_the_interruption_are_saved_and_named(string how)
    {
        using var repo = Interrupted()
            .Write("changed.txt", "later edit\n")
            .Write("to-file/note", "in the way\n")
            .Write("to-folder/note", "in the way\n");

        var result = repo.PCheckout(how).AssertExit(0, "changed.txt", "pcheckout/saved");

        var saved = repo.At(Directory.GetDirectories(repo.PathOf(".git/pcheckout/saved")).Single());
        var (moved, kept) = how == "resume" ? ("to-file", "to-folder") : ("to-folder", "to-file");
        Assert.Equal("later edit\n", saved.Read("changed.txt"));
        Assert.Equal("in the way\n", saved.Read($"{moved}/note"));
        fixture.AssertEnded(repo.Delete($"{kept}/note"), how, result.ToString());
    }

    [Fact]
    public void In_a_linked_worktree_a_later_edit_is_saved_in_its_own_git_folder()
    {
        using var repo = fixture.Copy().Setup("worktree", "add", "-q", "--detach", "../linked", "main");
        var linked = repo.At("../linked");
        SwitchFixture.Fail(linked, (verb, _) => verb == "link", "switch", "topic").AssertExit(1);

        linked.Write("new/deep/file", "later edit\n").PCheckout("abort").AssertSuccess();

        linked.AssertClean();
        Assert.Equal(
            "later edit\n",
            File.ReadAllText(
                Directory.GetFiles(
                    repo.PathOf(".git/worktrees/linked/pcheckout/saved"), "*", SearchOption.AllDirectories)
                    .Single()));
    }

    [Fact]
    public void Abort_keeps_changes_that_a_forced_switch_had_not_yet_discarded()
    {
        using var repo = fixture.Copy();
        SwitchFixture.Fail(repo, (verb, _) => verb == "remove", "checkout", "-f", "topic").AssertExit(1);

        repo.PCheckout("abort").AssertSuccess();

        fixture.AssertEnded(repo, "abort");
    }

    [Fact]
    public void An_unfinished_switch_stops_git_and_every_other_command_names_the_way_out()
    {
        using var repo = Interrupted();

        repo.Git("commit", "-am", "half").AssertExit(128, "index.lock");
        Assert.All<string[]>(
            [
                ["switch", "main"],
                ["merge", "--ff-only", "topic"],
                ["restore", "."],
                ["switch", "--dry-run", "main"],
                ["export", "main", "../out"]
            ],
            command => repo.PCheckout(command).AssertExit(1, "was interrupted", "pcheckout resume", "pcheckout abort"));
    }

    [Theory]
    [InlineData("the index has changed", "add", "shared.txt")]
    [InlineData("HEAD has changed", "update-ref", "HEAD", "topic")]
    public void Once_git_has_moved_on_only_quitting_is_left(string message, params string[] gitCommand)
    {
        using var repo = Interrupted().Delete(".git/index.lock").Setup(gitCommand);
        string files = repo.Snapshot();

        repo.PCheckout("resume").AssertExit(1, message, "abort --quit");
        repo.PCheckout("abort").AssertExit(1, message, "abort --quit");
        repo.PCheckout("abort", "--quit").AssertSuccess();

        Assert.Equal(files, repo.Snapshot());
        Assert.False(repo.Exists(".git/index.lock"));
        repo.PCheckout("resume").AssertExit(1, "no interrupted operation");
    }

    [Fact]
    public void A_target_branch_that_has_moved_cannot_be_resumed_but_can_be_aborted()
    {
        using var repo = fixture.Copy();
        SwitchFixture.Fail(repo, (verb, _) => verb == "link", "switch", "topic").AssertExit(1);
        string topic = repo.Id("topic");

        repo.Setup("update-ref", "refs/heads/topic", "main")
            .PCheckout("resume")
            .AssertExit(1, "the branch or HEAD has changed");
        repo.PCheckout("abort").AssertSuccess();

        fixture.AssertEnded(repo.Setup("update-ref", "refs/heads/topic", topic), "abort");
    }

    [Theory]
    [InlineData("-c", "fresh")]
    [InlineData("-C", "topic")]
    public void A_branch_that_got_other_commits_meanwhile_is_neither_moved_nor_deleted(string flag, string branch)
    {
        using var repo = fixture.Copy();
        SwitchFixture.Fail(repo, (verb, _) => verb == "link", "switch", flag, branch, "topic").AssertExit(1);
        string work = repo.GitText("commit-tree", "-m", "work", "main^{tree}");
        repo.Setup("branch", "-f", branch, work);

        repo.PCheckout("resume").AssertExit(1, "the branch or HEAD has changed");
        repo.PCheckout("abort").AssertExit(1, "abort --quit");

        Assert.Equal(work, repo.Id(branch));
    }

    [Fact]
    public void Grep_does_not_pass_an_unfinished_operation_off_as_no_match()
    {
        using var repo = fixture.Copy();
        SwitchFixture.Fail(repo, (verb, _) => verb == "link", "switch", "topic").AssertExit(1);

        repo.PCheckout("grep", "a").AssertExit(128, "pcheckout resume");
    }

    [Fact]
    public void Another_programs_lock_is_named_and_left_alone_by_every_command()
    {
        using var repo = fixture.Copy().Impatient().Write(".git/index.lock", "");

        repo.PCheckout(SwitchFixture.Command).AssertExit(128, "index.lock");
        repo.PCheckout("abort").AssertExit(128, "index.lock");
        repo.PCheckout("abort", "--quit").AssertExit(1);

        Assert.True(repo.Exists(".git/index.lock"));
        fixture.AssertEnded(repo.Delete(".git/index.lock"), "abort");
    }

    [Fact]
    public void A_live_operation_cannot_be_aborted_from_outside()
    {
        using var repo = fixture.Copy().Impatient();
        RunResult? other = null;

        repo.PCheckout(
            WatchedWorkTree.With((verb, _) => other ??= verb == "link" ? repo.PCheckout("abort") : null),
            SwitchFixture.Command)
            .AssertSuccess();

        other!.AssertExit(128, "another pcheckout is running");
        fixture.AssertEnded(repo, "resume");
    }

    [Theory]
    [InlineData("resume")]
    [InlineData("abort")]
    public void A_ref_that_cannot_be_written_leaves_both_ways_open(string how)
    {
        using var repo = fixture.Copy().Impatient();
        repo.PCheckout(
            WatchedWorkTree.With((verb, _) => repo.Write(verb == "link" ? ".git/HEAD.lock" : ".git/description", "")),
            SwitchFixture.Command)
            .AssertExit(128, "HEAD.lock", "pcheckout abort");

        repo.Delete(".git/HEAD.lock").PCheckout(how).AssertSuccess();

        fixture.AssertEnded(repo, how);
    }

    [Fact]
    public void A_damaged_journal_is_an_error_that_quitting_ends()
    {
        using var repo = Interrupted();
        byte[] sound = repo.ReadBytes(".git/pcheckout/journal");
        Seeded.Check(Gen.Int, 300, seed =>
        {
            var result = repo.Write(".git/pcheckout/journal", Mutations.Of(sound, new Random(seed)))
                .PCheckout("resume", "--dry-run");
            Assert.DoesNotContain("fault in pcheckout", result.Error, StringComparison.Ordinal);
        });

        repo.Write(".git/pcheckout/journal", sound[..^30])
            .PCheckout("abort")
            .AssertExit(128, "journal", "abort --quit");
        repo.PCheckout("abort", "--quit").AssertSuccess();
        Assert.False(repo.Exists(".git/index.lock"));
    }

    /// <summary>Stopped with the removals done and some of the files written.</summary>
    private TestRepo Interrupted()
    {
        var repo = fixture.Copy();
        SwitchFixture.Fail(repo, (verb, path) => verb == "create" && path.ToText() == "to-file", SwitchFixture.Command)
            .AssertExit(1, "No space left");
        return repo;
    }
}
