using System.Text.Json;

namespace ParallelCheckout.Tests.History;

/// <summary>What other programs, and kills, can do to a sequence while it runs or waits.</summary>
public sealed class SequenceSafetyTests(Forks forks) : IClassFixture<Forks>
{
    private const string Prune = "git gc -q --prune=now";

    [Theory]
    [InlineData("merge topic")]
    [InlineData("rebase topic")]
    [InlineData("cherry-pick ..topic")]
    [InlineData("rebase -i topic")]
    public void Pruning_while_the_files_change_takes_nothing_that_is_needed(string command)
    {
        using var repo = Filtering($"(cd ../other && {Prune}); cat");

        repo.PCheckout(command.Split(' ')).AssertSuccess();

        AssertWhole(repo);
        Assert.Equal("new", repo.GitText("show", "HEAD:d/new"));
    }

    [Fact]
    public void Pruning_between_two_checkouts_spares_the_autostash()
    {
        using var repo = forks.Copy("write keep mine");

        repo.PCheckout("rebase", "--autostash", "-x", Prune, "topic").AssertSuccess();

        AssertWhole(repo);
        Assert.Equal("mine\n", repo.Read("keep"));
    }

    [Theory]
    [InlineData("merge topic", 0, "Finished")]
    [InlineData("rebase topic", 0, "Finished")]
    [InlineData("merge both", 1, "Automatic merge failed")]
    [InlineData("rebase both", 1, "could not apply")]
    public void After_a_kill_and_a_pruning_resume_ends_as_the_command_would(string command, int exitCode, string says)
    {
        Needs.Unix();
        using var repo = Filtering("test -e ../once || { touch ../once; kill -9 $(cat ../pid); }; cat");
        repo.Setup("checkout", "-qb", "both", "clash").Setup("-c", "filter.x.smudge=cat", "merge", "topic");
        repo.Checkout("main");

        Assert.Equal(137, Killable(repo, command).ExitCode);
        repo.At("../other").Setup(Prune.Split(' ')[1..]);
        var resumed = repo.PCheckout("resume").AssertExit(exitCode);

        Assert.Contains(says, resumed.Output + resumed.Error, StringComparison.Ordinal);
        AssertWhole(repo);
    }

    [Fact]
    public void What_was_pruned_before_it_could_be_held_moves_no_ref()
    {
        // The signer prunes the first copy while the second is being made.
        Needs.Unix();
        using var repo = forks.Copy();
        repo.Config("gpg.program", repo.PathOf("../gpg")).WriteExecutable("../gpg", """
            #!/bin/sh
            sed -n 's,^parent \(..\),.git/objects/\1/,p' | xargs rm -f
            printf '\n[GNUPG:] SIG_CREATED \n' >&2
            printf '%s\n' '-----BEGIN PGP SIGNATURE-----' '' '-----END PGP SIGNATURE-----'
            """);
        string before = repo.HistorySnapshot();

        repo.PCheckout("rebase", "-S", "topic").AssertExit(1, "git has pruned");

        Assert.Equal(before, repo.HistorySnapshot());
        AssertWhole(repo);
    }

    [Theory]
    [InlineData("post-checkout", "KILL")]
    [InlineData("prepare-commit-msg", "KILL")]
    [InlineData("post-commit", "KILL")]
    [InlineData("post-rewrite", "KILL")]
    [InlineData("prepare-commit-msg", "TERM")]
    [InlineData("post-commit", "TERM")]
    public void A_rebase_that_is_stopped_in_a_hook_goes_on_from_there(string hook, string signal)
    {
        Needs.Unix();
        using var repo = forks.Copy("git checkout topic; write keep mine");
        using var undisturbed = repo.Copy();
        repo.Hook(hook, $"rm $0; kill -{signal} $(cat ../pid); sleep .3; exit 1");

        var stopped = Killable(repo, "rebase --autostash main");
        Assert.True(
            signal == "KILL" || stopped.Error.Contains("rebase --continue", StringComparison.Ordinal), $"{stopped}");
        repo.PCheckout("rebase", "--continue").AssertSuccess();

        undisturbed.PCheckout("rebase", "--autostash", "main").AssertSuccess();
        Assert.Equal(undisturbed.GitText("log", "--format=%T %an %s"), repo.GitText("log", "--format=%T %an %s"));
        Assert.Equal(" M keep", repo.GitText("status", "--porcelain"));
    }

    [Theory]
    [InlineData("git-rebase-todo")]
    [InlineData("onto")]
    [InlineData("author-script")]
    public void A_rebase_that_lacks_a_file_does_not_go_on(string file)
    {
        using var repo = forks.Copy($"git rebase main clash; {Forks.Resolve}; delete .git/rebase-merge/{file}");
        string before = repo.HistorySnapshot();

        repo.PCheckout("rebase", "--continue").AssertExit(1);

        Assert.Equal(before, repo.HistorySnapshot());
        repo.PCheckout("rebase", "--abort").AssertSuccess();
    }

    [Fact]
    public void A_path_that_several_checkouts_skip_is_reported_once()
    {
        using var repo = forks.Copy("write aux.c text; git add .; git commit -m Aux; git checkout topic");

        string json =
            repo.PCheckout("rebase", "--json", "--name-rules=windows", "-x", "true", "main").AssertSuccess().Output;

        using var report = JsonDocument.Parse(json);
        Assert.Equal(1, report.RootElement.GetProperty("skipped").GetArrayLength());
    }

    [Fact]
    public void An_autostash_stays_off_the_list_while_a_merge_beside_a_skipped_name_is_committed()
    {
        using var repo = forks.Copy("write aux.c text; git add .; git commit -m Aux; delete aux.c");
        repo.Config("pcheckout.nameRules", "windows").PCheckout("reset", "--hard").AssertSuccess();
        repo.Write("keep", "mine\n").PCheckout("merge", "--autostash", "clash").AssertExit(1);
        repo.Write("a", "resolved\n").Setup("add", "a").Config("core.editor", "git stash list >../list; false");

        repo.PCheckout("merge", "--continue").AssertExit(1);
        repo.PCheckout("merge", "--abort").AssertSuccess();

        Assert.Equal(("", "mine\n"), (repo.Read("../list"), repo.Read("keep")));
    }

    private static void AssertWhole(TestRepo repo)
    {
        repo.Git("fsck", "--full").AssertSuccess();
        Assert.Equal("", repo.GitText("for-each-ref", "refs/pcheckout"));
    }

    /// <summary>Runs the program where a hook or a filter finds its process id.</summary>
    private static RunResult Killable(TestRepo repo, string command) =>
        RunResult.Of("/bin/sh", repo.Root, ["-c", $"echo $$ >../pid; exec \"$0\" {command}", TestRepo.Executable]);

    /// <summary>
    /// The filter runs when "d/new" is written. There is a second work tree, and a list's second is a fixup.
    /// </summary>
    private TestRepo Filtering(string smudge) => forks
        .Copy("git worktree add ../other side; write .git/info/attributes new filter=x; list 2s/pick/fixup/")
        .Config("filter.x.smudge", smudge);
}
