using ParallelCheckout.Commands.Diagnostics;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Tests.Naming;

/// <summary>
/// Git on Linux has no quarrel with device names. With core.protectHFS it does take the folder below for ".git",
/// and then drops the path from the index just as git for Windows drops "aux.c".
/// </summary>
public sealed class CommitGuardTests : IDisposable
{
    private const string Skipped = ".g\u200cit/aux.c";
    private const string HookFile = ".git/hooks/prepare-commit-msg";

    private static readonly Dictionary<string, string?> NoGit = new() { ["PATH"] = "" };

    private readonly TestRepo repo;

    public CommitGuardTests()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Elsewhere the stand-in name is refused outright.");
        repo = TestRepo.Empty().Init().Config("pcheckout.nameRules", "windows").Commits(
        [
            ("base", [(Skipped, "kept"), ("a", "1")]),
            ("side", [(Skipped, "kept"), ("a", "1"), ("b", "side")]),
        ]);
        repo.Setup("branch", "main", "base").Commit("main", (Skipped, "kept"), ("a", "2"));
    }

    public void Dispose() => repo.Dispose();

    [Theory]
    [InlineData("merge --no-edit side")]
    [InlineData("merge --no-edit --no-verify side")]
    [InlineData("cherry-pick side")]
    [InlineData("revert --no-edit HEAD")]
    [InlineData("commit -m message a")]
    [InlineData("switch side", "commit --no-verify -m message")]
    [InlineData("checkout -b new side", "commit --amend --no-edit")]
    [InlineData("switch base", "merge --ff-only side", "commit --allow-empty -m message")]
    public void No_git_command_commits_the_deletion_of_a_skipped_name(params string[] commands)
    {
        repo.PCheckout("checkout", "main").AssertExit(0, "hook");
        if (commands[0] == "commit -m message a")
        {
            repo.Write("a", "edited");
        }

        RunResult last = commands.Select(command => Git(command)).ToList()[^1];

        Assert.NotEqual(0, last.ExitCode);
        last.AssertExit(last.ExitCode, "aux.c", "pcheckout doctor --fix", CommitGuard.ReleaseVariable);
        Assert.Equal("kept", repo.GitText("show", $"HEAD:{Skipped}"));
    }

    /// <summary>
    /// Git's stash crashes on an invalid folder name, so here the stand-in is a file, listed by hand.
    /// </summary>
    [Fact]
    public void Nor_does_a_stash_or_the_commit_after_it()
    {
        repo.PCheckout("checkout", "main").AssertSuccess();
        repo.Commit("main", ("git~1", "kept"), ("a", "2")).Setup("-c", "core.protectNTFS=false", "reset", "-q")
            .Setup("-c", "core.protectNTFS=false", "update-index", "--skip-worktree", "git~1");
        SkipList.Write(
            repo.PathOf(".git"), [new Skip(GitPath.From("git~1"), NameFault.ReservedName)], WritePolicy.Default);

        repo.Write("a", "edited").Git("stash").AssertSuccess();

        Assert.Equal("kept", repo.GitText("show", "stash:git~1"));
        repo.Git("commit", "-m", "message").AssertExit(1, "git~1");
    }

    [Theory]
    [InlineData("sparse-checkout set near", "checkout --strict main")]
    [InlineData("checkout main", "sparse-checkout set near")]
    public void A_name_outside_a_sparse_checkout_is_guarded_too(string first, string second)
    {
        repo.PCheckout(first.Split(' ')).AssertSuccess();
        Assert.Empty(repo.PCheckout([.. second.Split(' '), "--json"]).AssertSuccess().Reasons());
        Assert.Equal("", repo.PCheckout("reset", "--hard", "-q").AssertSuccess().Error);

        Git("merge --no-edit side").AssertExit(1, "aux.c", "pcheckout doctor --fix");
        repo.PCheckout("doctor", "--fix").AssertSuccess();
        Git("commit --no-edit").AssertSuccess();

        Assert.Equal("kept", repo.GitText("show", $"HEAD:{Skipped}"));
        repo.AssertSkips(Skipped);
    }

    [Theory]
    [InlineData("disable")]
    [InlineData("set near")]
    public void Doctor_sees_that_a_lost_list_leaves_the_hook_idle(string sparse)
    {
        repo.PCheckout("checkout", "main").AssertSuccess();
        repo.PCheckout(["sparse-checkout", .. sparse.Split(' ')]).AssertSuccess();

        Assert.Contains(
            "problem commit-guard",
            repo.Delete(".git/pcheckout/skipped").PCheckout("doctor").AssertExit(1).Output,
            StringComparison.Ordinal);
        repo.PCheckout("doctor", "--fix").AssertSuccess();

        Git("merge --no-edit side").AssertExit(1, "aux.c");
    }

    [Fact]
    public void The_repair_removes_a_guard_whose_work_tree_has_gone()
    {
        repo.Commit("plain", ("a", "")).PCheckout("checkout", "plain").AssertSuccess();
        repo.PCheckout("worktree", "add", "../linked", "side").AssertExit(0, "hook");

        repo.Setup("worktree", "remove", "../linked").PCheckout("doctor", "--fix").AssertSuccess();

        Assert.False(repo.Exists(HookFile) || repo.Exists(".git/pcheckout/guard"));
    }

    [Fact]
    public void A_rebase_fails_and_loses_nothing()
    {
        repo.PCheckout("checkout", "main").AssertSuccess();
        string before = repo.Id("main");

        Assert.NotEqual(0, Git("rebase side").ExitCode);

        Assert.Equal(before, repo.Id("main"));
    }

    [Fact]
    public void The_repair_lets_a_stopped_merge_end_with_the_entry_in_it()
    {
        repo.PCheckout("checkout", "main").AssertSuccess();
        Git("merge --no-edit side");
        Assert.Equal([GitPath.From(Skipped)], Audit(SkipAudit.Inspect).DroppedFromIndex);

        Audit(SkipRepair.Run);
        Git("commit --no-edit").AssertSuccess();

        Assert.Equal((repo.Id("side"), "kept"), (repo.Id("HEAD^2"), repo.GitText("show", $"HEAD:{Skipped}")));
        repo.AssertSkips(Skipped);
    }

    [Fact]
    public void A_commit_that_got_past_the_guard_is_found_and_undone_in_the_index()
    {
        repo.PCheckout("checkout", "main").AssertSuccess();
        Git("-c pcheckout.guard=false cherry-pick side").AssertSuccess();

        var (path, commit) = Assert.Single(Audit(SkipAudit.Inspect).DroppedFromHead);
        Assert.Equal((Skipped, repo.Id("HEAD")), (path.ToText(), commit.ToString()));
        Audit(SkipRepair.Run);

        Assert.Equal("kept", repo.GitText("show", $":{Skipped}"));
        Assert.Equal([Skipped], repo.Marked());
    }

    [Fact]
    public void A_deletion_on_purpose_passes_and_is_not_repaired_and_the_guard_then_leaves()
    {
        string config = repo.GitText("config", "--list");
        repo.PCheckout("checkout", "main").AssertSuccess();
        repo.Write("a", "edited").Setup("commit", "-qam", "An ordinary commit");
        Git($"rm --cached --sparse {Skipped}").AssertSuccess();

        RunResult.Of(
            "git",
            repo.Root,
            ["commit", "-m", "Delete"],
            environment: new Dictionary<string, string?> { [CommitGuard.ReleaseVariable] = "1" })
            .AssertSuccess();
        Assert.Empty(Audit(SkipAudit.Inspect).DroppedFromHead);
        Audit(SkipRepair.Run);

        repo.AssertSkips();
        Assert.Equal(config, repo.GitText("config", "--list"));
        Assert.False(
            repo.Exists(HookFile) || repo.Exists(".git/pcheckout/guard") || repo.Exists(".git/pcheckout/skipped"));
    }

    [Fact]
    public void Names_stay_text_in_the_guards_shell()
    {
        string[] names = ["$(touch pwned)?", "*", "a\"\\\n\té"];
        repo.Commit("odd", [("kept", ""), ("gone", ""), .. names.Select(name => new TestFile(name, []))])
            .PCheckout("checkout", "odd")
            .AssertSuccess();

        repo.Setup("rm", "-q", "gone").Setup("commit", "-qm", "Another deletion");
        repo.Setup(["update-index", "--force-remove", "--", .. names])
            .Git("commit", "-m", "Delete")
            .AssertExit(1, "$(touch pwned)?", " *\n", "a\"\\\\012\\011é");

        Assert.Equal(["kept"], repo.Listing());
    }

    [Fact]
    public void The_users_hook_still_runs_and_each_work_tree_is_guarded()
    {
        repo.Hook("prepare-commit-msg", "echo mine >&2")
            .Commit("plain", ("a", ""))
            .PCheckout("checkout", "main")
            .AssertSuccess();
        var linked = repo.Setup("worktree", "add", "--no-checkout", "../linked", "side").At("../linked");
        linked.PCheckout("reset", "--hard").AssertSuccess();

        repo.PCheckout("switch", "plain").AssertSuccess();

        linked.Git("commit", "--allow-empty", "-m", "Nothing").AssertExit(0, "mine");
        linked.Setup("update-index", "--force-remove", Skipped)
            .Git("commit", "-m", "Delete")
            .AssertExit(1, "doctor --fix");
    }

    [Fact]
    public void With_no_place_for_a_hook_the_default_is_to_fail()
    {
        repo.WriteExecutable(HookFile, "#!/usr/bin/env python3\n")
            .PCheckoutProcess(NoGit, "checkout", "main")
            .AssertExit(1, "aux.c", "--invalid-names=skip");
        Assert.Empty(repo.Listing());

        repo.PCheckoutProcess(NoGit, "checkout", "--invalid-names=skip", "main").AssertExit(0, "No hook");
        Assert.Contains(
            "problem commit-guard", repo.PCheckoutProcess(NoGit, "doctor").Output, StringComparison.Ordinal);

        repo.Delete(HookFile).PCheckoutProcess(NoGit, "checkout", "side").AssertSuccess();
        Git("cherry-pick main");
        Assert.Equal("kept", repo.GitText("show", $"HEAD:{Skipped}"));

        repo.Commit("plain", ("a", "")).PCheckout("checkout", "-f", "plain").AssertSuccess();
        Assert.False(repo.Exists(HookFile));
    }

    private RunResult Git(string command) => repo.Git(["-c", "core.protectHFS=true", .. command.Split(' ')]);

    private T Audit<T>(Func<Workspace, T> step)
    {
        using var workspace = Workspace.Open(new Invocation { Directory = repo.Root });
        return step(workspace);
    }
}
