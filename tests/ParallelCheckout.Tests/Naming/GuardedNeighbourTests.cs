using ParallelCheckout.SkippedPaths;

namespace ParallelCheckout.Tests.Naming;

/// <summary>
/// A skipped name inside a folder, where git's miscount costs another file.
/// The stand-in for "aux.c" is that of <see cref="CommitGuardTests"/>.
/// </summary>
public sealed class GuardedNeighbourTests : IDisposable
{
    private const string Skipped = "drv/.g\u200cit/aux.c";
    private const string Unguarded = "-c pcheckout.guard=false";

    private static readonly TestFile[] Files = [(Skipped, "kept"), ("drv/main.c", ""), ("global.json", ""), ("z", "")];

    private readonly TestRepo repo = NewRepo();

    internal static TestRepo NewRepo()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Elsewhere the stand-in name is refused outright.");
        var repo = TestRepo.Empty().Init().Config("pcheckout.nameRules", "windows").Commits(
            [("base", [.. Files, ("README", "1")]), ("side", [.. Files, ("README", "1"), ("b", "side")])]);
        repo.Setup("branch", "main", "base").Commit("main", [.. Files, ("README", "2")]);
        return repo;
    }

    public void Dispose() => repo.Dispose();

    [Theory]
    [InlineData("merge --no-edit side")]
    [InlineData("cherry-pick side")]
    [InlineData("revert --no-edit HEAD")]
    [InlineData("commit --allow-empty -m message README")]
    [InlineData("switch side", "commit --allow-empty -m message")]
    [InlineData("reset --hard", "commit --allow-empty -m message")]
    public void A_commit_that_would_lack_a_file_is_refused_and_is_whole_after_the_repair(params string[] commands)
    {
        CheckOut();

        var last = commands.Select(command => Git(command)).ToList()[^1];

        Assert.NotEqual(0, last.ExitCode);
        last.AssertExit(last.ExitCode, "aux.c", "pcheckout doctor --fix");
        repo.PCheckout("doctor", "--fix").AssertSuccess();
        Git("commit --allow-empty -m again").AssertSuccess();
        AssertNothingIsLost();
        repo.AssertSkips(Skipped);
    }

    [Fact]
    public void Leave_to_delete_a_skipped_name_is_no_leave_to_lose_its_neighbour()
    {
        CheckOut();
        Git($"{Unguarded} switch side").AssertSuccess();

        var environment = new Dictionary<string, string?> { [CommitGuard.ReleaseVariable] = "1" };
        RunResult.Of("git", repo.Root, ["commit", "-m", "Delete"], environment: environment)
            .AssertExit(1, "their neighbours");

        AssertNothingIsLost();
    }

    [Fact]
    public void A_stash_is_whole_or_is_refused_before_any_change()
    {
        CheckOut();
        repo.Write("global.json", "my edit");

        Git("stash").AssertSuccess();
        AssertNothingIsLost();
        Git("stash pop").AssertSuccess();
        Git("stash").AssertExit(128, "aux.c", "pcheckout stash");

        Assert.Equal(("my edit", ""), (repo.Read("global.json"), repo.GitText("stash", "list")));
    }

    /// <summary>Each of these would stash the edit, clean the files, and apply it again.</summary>
    [Theory]
    [InlineData("b", "merge --no-edit side")]
    [InlineData("z", "add z", "merge --no-edit side")]
    [InlineData("z", "add z", "pull --no-rebase --no-edit . side")]
    [InlineData("z", "merge --autostash --no-edit side")]
    [InlineData("z", "rebase --autostash side", "rebase --abort")]
    public void Local_changes_outlast_gits_own_stashing(string other, params string[] commands)
    {
        CheckOut();
        repo.Write("global.json", "my edit").Write(other, "mine too");

        string errors = string.Concat(commands.Select(command => Git(command).Error));
        if (repo.Read(other) == "" && errors.Split("'pcheckout stash apply ") is [_, var advice, ..])
        {
            // An older git leaves its autostash behind, and may be given the command that brings it back.
            string[] settings = ["-c", "core.protectHFS=true", "-c", "pcheckout.handOver=true"];
            repo.PCheckoutProcess([], [.. settings, "stash", "apply", advice.Split('\'')[0]]).AssertSuccess();
        }

        Assert.Equal(("my edit", "mine too"), (repo.Read("global.json"), repo.Read(other)));
    }

    [Fact]
    public void A_git_that_holds_the_name_stashes_as_ever_and_any_git_packs_that_stash()
    {
        CheckOut();

        repo.Write("README", "edited").Delete("z").Setup("stash");
        Git("pack-refs --all").AssertSuccess();

        Assert.Equal(" M README\n D z", repo.Setup("stash", "pop").GitText("status", "--porcelain"));
    }

    [Fact]
    public void A_patch_is_not_committed_from_an_index_that_lacks_the_entry()
    {
        CheckOut();
        repo.Commit("side", [.. Files, ("README", "3"), ("b", "side")]);
        repo.Setup("format-patch", "-1", "side", "--output=../patch");
        Git("am ../patch").AssertExit(128);

        repo.Write("README", "3").Setup("add", "README").Setup("update-index", "--force-remove", Skipped);
        Git("am --continue").AssertExit(1, "doctor --fix");

        AssertNothingIsLost();
    }

    [Fact]
    public void A_rebase_that_is_repaired_at_each_stop_ends_whole()
    {
        CheckOut();

        Git("rebase side");
        for (int stop = 0; stop < 3 && repo.GitText("branch", "--show-current") == ""; stop++)
        {
            repo.PCheckout("doctor", "--fix").AssertSuccess();
            if (repo.GitText("status", "--porcelain") != "")
            {
                Git("commit -m picked").AssertSuccess();
            }

            Git("rebase --continue");
        }

        Assert.Equal((repo.Id("side"), "2"), (repo.Id("main^"), repo.GitText("show", "main:README")));
        AssertNothingIsLost();
    }

    [Fact]
    public void Doctor_names_the_neighbour_that_an_unguarded_commit_lost_until_it_is_back()
    {
        CheckOut();
        repo.Write("README", "edited");
        Git($"{Unguarded} commit -m message README").AssertSuccess();

        string report = repo.PCheckout("doctor").AssertExit(1).Output;
        Assert.Contains("problem lost-neighbours", report, StringComparison.Ordinal);
        Assert.Contains($"global.json: deleted by {repo.Id("HEAD")}", report, StringComparison.Ordinal);

        repo.Setup("rm", "-q", "z").Setup("commit", "-qm", "Bring one back and delete another");
        Assert.DoesNotContain("lost-neighbours", repo.PCheckout("doctor").Output, StringComparison.Ordinal);
    }

    [Theory]
    [InlineData(1, true, "reset --hard")]
    [InlineData(1, false, "doctor")]
    [InlineData(2, true, "doctor")]
    [InlineData(2, false, "switch -c new")]
    public void An_earlier_releases_guard_is_replaced_and_a_later_one_is_not(int version, bool inConfig, string command)
    {
        string config = repo.GitText("config", "--list");
        repo.PCheckout("-c", "pcheckout.guard=false", "checkout", "main").AssertSuccess();
        repo.Setup("update-index", "--no-assume-unchanged", Skipped).Write(
            ".git/pcheckout/skipped",
            "pcheckout skipped paths 1\nabsent\treserved-name\t\"drv/.g\\342\\200\\214it/aux.c\"\t\n");
        foreach (var (name, hook, text, script) in version == 2
            ? GuardSamples.Version2
            : [("guard", "prepare-commit-msg", GuardSamples.Version1Command, GuardSamples.Version1)])
        {
            repo.WriteExecutable(inConfig ? $".git/pcheckout/{name}" : $".git/hooks/{hook}", script);
            if (inConfig)
            {
                repo.Config($"hook.pcheckout-{name}.command", text).Config($"hook.pcheckout-{name}.event", hook);
            }
        }

        repo.PCheckout(command.Split(' ')).AssertSuccess();

        Assert.Equal(
            "", RunResult.Of("grep", repo.Root, ["-rlE", "awk|git-path|git-common-dir", ".git"]).Output);
        repo.Write("README", "edited");
        Git("commit -m message README").AssertExit(1, "their neighbours");
        Git("stash").AssertSuccess();
        AssertNothingIsLost();
        repo.PCheckout("doctor", "--fix").AssertSuccess();
        Assert.StartsWith("s ", repo.GitText("ls-files", "-v", Skipped), StringComparison.Ordinal);

        const string Later = "#!/bin/sh\n# pcheckout's guard. Version 1000\n";
        repo.Write(".git/pcheckout/guard", Later).PCheckout("reset", "--hard").AssertSuccess();
        Assert.Equal(Later, repo.Read(".git/pcheckout/guard"));
        repo.PCheckout("-c", "pcheckout.guard=false", "doctor").AssertSuccess();
        Assert.Equal(config, repo.GitText("config", "--list"));
    }

    [Fact]
    public void The_setting_removes_the_guard_and_keeps_it_away()
    {
        string config = repo.GitText("config", "--list");
        CheckOut();

        repo.PCheckout("-c", "pcheckout.guard=false", "doctor").AssertSuccess();
        repo.PCheckout("-c", "pcheckout.guard=false", "switch", "side").AssertSuccess();

        Assert.Equal(config, repo.GitText("config", "--list"));
        Assert.Empty(Directory.GetFiles(repo.PathOf(".git"), "*guard", SearchOption.AllDirectories));
        repo.AssertSkips(Skipped);
    }

    private void CheckOut() => repo.PCheckout("checkout", "main").AssertSuccess();

    private RunResult Git(string command) => repo.Git(["-c", "core.protectHFS=true", .. command.Split(' ')]);

    private void AssertNothingIsLost()
    {
        foreach (string commit in repo.GitText("rev-list", "--all", "--reflog").Split('\n'))
        {
            string[] paths = repo.GitText("ls-tree", "-rz", "--name-only", commit).Split('\0');
            Assert.Empty(Files.Select(file => file.Path).Except(paths));
        }
    }
}
