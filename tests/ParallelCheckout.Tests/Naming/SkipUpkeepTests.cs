using ParallelCheckout.SkippedPaths;

namespace ParallelCheckout.Tests.Naming;

/// <summary>
/// What follows when git drops or renames a skipped entry.
/// The stand-in for "aux.c" is that of <see cref="CommitGuardTests"/>.
/// </summary>
public sealed class SkipUpkeepTests : IDisposable
{
    private const string Skipped = "drv/.g\u200cit/aux.c";
    private const string NewName = "drv/auxiliary.c";

    private static readonly TestFile[] Others = [("drv/main.c", ""), ("global.json", "")];

    private readonly TestRepo repo;

    public SkipUpkeepTests()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Elsewhere the stand-in name is refused outright.");
        repo = TestRepo.Empty().Init().Config("pcheckout.nameRules", "windows").Commits(
        [
            ("main", [(Skipped, "kept"), .. Others]),
            ("side", [(Skipped, "kept"), .. Others, ("b", "side")]),
        ]);
        repo.Config("pcheckout.handOver", "true").PCheckout("checkout", "main").AssertSuccess();
    }

    public void Dispose() => repo.Dispose();

    [Theory]
    [InlineData("switch main")]
    [InlineData("switch -c new")]
    [InlineData("restore global.json")]
    [InlineData("status")]
    public void Any_command_puts_a_dropped_entry_back(string command)
    {
        Git("switch side").AssertExit(0, "invalid path");

        repo.PCheckoutProcess([], command.Split(' ')).AssertExit(0, "put back", "aux.c");

        repo.AssertSkips(Skipped);
    }

    [Fact]
    public void So_does_a_command_that_was_given_to_the_git_that_dropped_it()
    {
        repo.Config("alias.drop", "!git -c core.protectHFS=true switch side");

        repo.PCheckoutProcess([], "drop").AssertExit(0, "invalid path", "put back");

        repo.AssertSkips(Skipped);
    }

    [Theory]
    [InlineData(Skipped)]
    [InlineData("new/.g\u200cit/aux.c")]
    public void A_command_of_gits_that_fails_on_a_skipped_name_ends_with_the_cause_and_the_cure(string path)
    {
        TestFile[] files = [(path, "changed"), (Skipped, "kept"), .. Others];
        repo.Setup("branch", "other").Commit("other", files.DistinctBy(file => file.Path));
        repo.Config("alias.fail", "!git -c core.protectHFS=true merge other");

        string last = repo.PCheckoutProcess([], "fail").AssertExit(1, "invalid path").Error.TrimEnd().Split('\n')[^1];

        Assert.Matches("aux.c', which pcheckout skips because Windows reserves .* Use the commands", last);
        Assert.Empty(repo.PCheckoutProcess([], "diff", "--quiet", "..other", "--", path).AssertExit(1).Error);
    }

    [Theory]
    [InlineData("GIT_OPTIONAL_LOCKS", "0", "status")]
    [InlineData("GIT_INDEX_FILE", ".git/index", "status")]
    [InlineData(CommitGuard.ReleaseVariable, "1", "status")]
    [InlineData("UNRELATED", "", "switch --dry-run main")]
    public void But_not_a_poll_a_hook_or_a_dry_run(string variable, string value, string command)
    {
        Git("switch side").AssertSuccess();

        repo.PCheckoutProcess(new() { [variable] = value }, command.Split(' ')).AssertSuccess();

        Assert.Empty(repo.Marked());
    }

    [Fact]
    public void An_entry_that_was_removed_through_pcheckout_stays_away()
    {
        repo.PCheckoutProcess([], "rm", "--sparse", Skipped).AssertSuccess();

        repo.PCheckout("switch", "-c", "new").AssertSuccess();

        Assert.Empty(repo.Marked());
    }

    [Theory]
    [InlineData("git commit -m Rename", "restore global.json")]
    [InlineData("restore global.json", "git commit -m Rename", "restore global.json")]
    [InlineData("doctor --fix", "doctor --fix", "git commit -m Rename", "doctor --fix")]
    public void A_rename_passes_the_guard_and_the_next_command_writes_the_file(params string[] commands)
    {
        Git($"mv --sparse {Skipped} {NewName}").AssertSuccess();

        foreach (string command in commands)
        {
            bool isGits = command.StartsWith("git ", StringComparison.Ordinal);
            (isGits ? Git(command["git ".Length..]) : repo.PCheckout(command.Split(' '))).AssertSuccess();
        }

        Assert.Equal("kept", repo.Read(NewName));
        repo.AssertSkips();
        Assert.Equal($"R100\t{Skipped}\t{NewName}", LastChange());
        Assert.False(repo.Exists(".git/pcheckout/skipped"));
    }

    [Fact]
    public void A_renamed_file_may_be_edited_before_the_commit()
    {
        repo.PCheckoutProcess([], "mv", "--sparse", Skipped, NewName).AssertSuccess();

        repo.Write(NewName, "edited");
        Git("commit -am Rename").AssertSuccess();

        Assert.Equal("edited", repo.GitText("show", $"HEAD:{NewName}"));
    }

    [Fact]
    public void A_new_file_with_the_same_content_is_no_rename()
    {
        repo.Write(NewName, "kept").Setup("add", NewName).Setup("update-index", "--force-remove", Skipped);

        Git("commit -m message").AssertExit(1, "aux.c");
        repo.PCheckout("switch", "-c", "new").AssertExit(0, "put back");
    }

    [Theory]
    [InlineData("merge --no-ff --no-edit renamed")]
    [InlineData("cherry-pick renamed")]
    [InlineData("merge --no-ff --no-commit renamed")]
    public void A_rename_that_somebody_else_made_comes_in_unhindered(string command)
    {
        repo.Setup("branch", "renamed").Commit("renamed", [(NewName, "kept"), .. Others]);

        Git(command).AssertSuccess();
        repo.PCheckout("restore", "global.json").AssertSuccess();
        Git("commit --no-edit");

        Assert.Equal(repo.Id("renamed^{tree}"), repo.Id("HEAD^{tree}"));
        repo.AssertSkips();
    }

    [Fact]
    public void In_an_unfinished_merge_the_entry_comes_back_as_the_merge_had_changed_it()
    {
        repo.Setup("branch", "edited").Commit("edited", [(Skipped, "theirs"), .. Others]);
        repo.PCheckout("merge", "--no-ff", "--no-commit", "edited").AssertSuccess();
        repo.Setup("update-index", "--force-remove", Skipped);

        repo.PCheckout("doctor", "--fix").AssertSuccess();

        Assert.Equal(repo.Id("edited^{tree}"), repo.GitText("write-tree"));
    }

    [Theory]
    [InlineData("change", "merge --squash other")]
    [InlineData("change", "cherry-pick -n other")]
    [InlineData("change", "git merge --squash other")]
    [InlineData("change", "merge other", "git reset --soft HEAD~")]
    [InlineData("add", "cherry-pick -n other")]
    [InlineData("delete", "cherry-pick -n other")]
    public void What_is_staged_outlives_git_dropping_the_entry(string kind, params string[] commands)
    {
        Needs.GitVersionFor(commands[0], "cherry-pick -n", 2, 45);
        TestFile[] files = kind switch
        {
            "change" => [(Skipped, "changed")],
            "add" => [(Skipped, "kept"), ("drv/.g\u200cit/nul", "new")],
            _ => [],
        };
        repo.Setup("branch", "other").Commit("other", [.. files, .. Others]);
        foreach (string[] words in commands.Select(command => command.Split(' ')))
        {
            (words[0] == "git" ? repo.Git(words[1..]) : repo.PCheckout(words)).AssertSuccess();
        }

        Git("checkout -b work HEAD").AssertSuccess();
        Assert.Empty(repo.Marked());
        repo.PCheckout("doctor", "--fix").AssertSuccess();
        Git("commit -m message").AssertSuccess();

        Assert.Equal(repo.Id("other^{tree}"), repo.Id("HEAD^{tree}"));
    }

    [Fact]
    public void A_commit_of_other_paths_leaves_a_staged_new_name_for_later()
    {
        Needs.GitVersion(2, 45);
        repo.Setup("branch", "other").Commit("other", [(Skipped, "kept"), ("nul", "new"), .. Others]);
        repo.PCheckout("cherry-pick", "-n", "other").AssertSuccess();

        repo.Write("global.json", "edited").Setup("commit", "-m", "message", "global.json");

        Assert.Equal("A  nul", repo.GitText("status", "--porcelain"));
    }

    [Theory]
    [InlineData("reset --hard")]
    [InlineData("restore --staged .")]
    [InlineData("stash")]
    public void What_was_unstaged_does_not_come_back(string command)
    {
        Needs.GitVersion(2, 45);
        repo.Setup("branch", "other").Commit("other", [(Skipped, "changed"), .. Others]);
        repo.PCheckout("cherry-pick", "-n", "other").AssertSuccess();
        repo.PCheckout(command.Split(' ')).AssertSuccess();

        Git("checkout -b work HEAD").AssertSuccess();
        repo.PCheckout("doctor", "--fix").AssertSuccess();

        repo.AssertSkips(Skipped);
    }

    private string LastChange() => repo.GitText("-c", "core.quotePath=false", "diff", "--name-status", "HEAD^!");

    private RunResult Git(string command) => repo.Git(["-c", "core.protectHFS=true", .. command.Split(' ')]);
}
