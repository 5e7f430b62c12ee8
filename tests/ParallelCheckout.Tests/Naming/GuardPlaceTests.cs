using System.Text.RegularExpressions;

namespace ParallelCheckout.Tests.Naming;

/// <summary>
/// Whether the guard runs, and what that costs. The stand-in for "aux.c" is that of <see cref="CommitGuardTests"/>.
/// </summary>
public sealed partial class GuardPlaceTests : IDisposable
{
    private const string Script = ".git/pcheckout/guard";
    private const string HuskyHook = "#!/usr/bin/env sh\n. \"$(dirname \"$0\")/h\"";

    private readonly TestRepo repo = GuardedNeighbourTests.NewRepo();

    /// <summary>Every git on PATH. The system's is older than the first, where a newer one was installed.</summary>
    private static string[] Gits =>
    [
        .. Environment.GetEnvironmentVariable("PATH")!.Split(':')
            .Select(folder => Path.Join(folder, "git"))
            .Where(File.Exists)
            .DistinctBy(git => RunResult.Of(git, "/", ["version"]).Output),
    ];

    public void Dispose() => repo.Dispose();

    [Fact]
    public void Every_git_is_stopped_once_after_the_folder_has_moved()
    {
        CheckOut();
        Directory.Move(repo.Root, repo.PathOf("../moved"));

        Assert.All(Gits, git => AssertGuards(repo.At("../moved"), git));
    }

    [Fact]
    public void The_users_own_hook_runs_as_before_and_gets_its_text_back()
    {
        const string Hook = ".git/hooks/prepare-commit-msg", Text = "#!/bin/sh -eu\necho \"${0##*/} é $2\" >&2\n";
        repo.WriteExecutable(Hook, Text);
        CheckOut();

        repo.Git("commit", "--allow-empty", "-m", "Nothing").AssertExit(0, "prepare-commit-msg é message");
        Assert.All(Gits, git => AssertGuards(repo, git));

        repo.PCheckout("-c", "pcheckout.guard=false", "doctor").AssertSuccess();
        Assert.Equal(Text, repo.Read(Hook));
        Assert.Equal([repo.PathOf(Hook)], Directory.GetFiles(repo.PathOf(".git/hooks")));
    }

    [Fact]
    public void It_follows_the_hooks_to_huskys_folder_and_outlasts_each_new_install()
    {
        CheckOut();
        InstallHusky();
        repo.PCheckout("restore", "z").AssertSuccess();

        foreach (string git in Gits)
        {
            InstallHusky();
            AssertGuards(repo, git);
        }

        repo.Git("commit", "--allow-empty", "-m", "Nothing").AssertExit(0, "husky");
        repo.AssertClean();
    }

    [Fact]
    public void A_git_with_hooks_in_its_configuration_takes_it_along_unasked()
    {
        Needs.GitVersion(2, 54);
        CheckOut();
        InstallHusky();

        repo.Write("z", "staged").Setup("add", "z");

        Assert.All(Gits, git => Git(repo, git, "merge side").AssertExit(128, "could lose your local changes"));
    }

    [Fact]
    public void A_folder_that_others_share_is_left_alone_and_the_next_command_says_so()
    {
        CheckOut();
        Directory.CreateDirectory(repo.PathOf("../shared"));
        repo.Config("core.hooksPath", repo.PathOf("../shared"));

        repo.PCheckout("switch", "-c", "one")
            .AssertExit(0, Needs.HasGit(2, 54) ? "only git 2.54 or later" : "No hook could be installed");

        Assert.Equal("", repo.PCheckout("switch", "-qc", "two").AssertSuccess().Error);
        Assert.Empty(Directory.GetFiles(repo.PathOf("../shared")));
    }

    [Fact]
    public void There_a_newer_git_runs_it_at_once()
    {
        Needs.GitVersion(2, 54);
        CheckOut();

        AssertGuards(repo.Config("core.hooksPath", repo.PathOf("../shared")), "git");
    }

    [Fact]
    public void Where_pcheckout_is_gone_only_a_loss_is_refused()
    {
        CheckOut();
        repo.Write(Script, ProgramLine().Replace(repo.Read(Script), "pcheckout_program=/gone"));
        string path = repo.PathOf("../bin");
        Directory.CreateDirectory(path);
        RunResult Run(string command) => RunResult.Of(
            Needs.Program("git"),
            repo.Root,
            ["-c", "core.protectHFS=true", .. command.Split(' ')],
            environment: new Dictionary<string, string?> { ["PATH"] = path });
        File.CreateSymbolicLink(Path.Join(path, "git"), Needs.Program("git"));

        repo.Write("README", "edited").Setup("rm", "-q", "z");
        Run("stash").AssertExit(128, "would lose a file", Script);
        Run("merge side").AssertExit(128, "would lose a file");
        Assert.Equal("", Run("commit -qam Ordinary").AssertSuccess().Error);
        Run("tag new").AssertSuccess();
        Run("merge --no-edit side").AssertExit(1, "aux.c", "Install it again", Script);

        repo.Delete(Script);
        Run("commit --no-edit").AssertSuccess();
        Assert.Equal("", repo.GitText("show", "HEAD:global.json"));
    }

    [Theory]
    [InlineData("pack-refs --all", 0)]
    [InlineData("tag new", 0)]
    [InlineData("add README", 0)]
    [InlineData("commit -am message", 3)]
    [InlineData("stash", 11)]
    public void A_hook_starts_nothing_but_pcheckout_and_that_seldom(string command, int most)
    {
        CheckOut();
        repo.Write("README", "edited");
        string trace = repo.PathOf("../trace");

        RunResult.Of(
            Needs.Program("strace"),
            repo.Root,
            ["-fqqz", "-e", "trace=execve", "-o", trace, "git", "-c", "core.protectHFS=true", .. command.Split(' ')])
            .AssertSuccess();

        string[] started = [.. Started().Matches(File.ReadAllText(trace)).Select(match => match.Groups[1].Value)];
        string[] shells = ["sh", "prepare-commit-msg", "post-index-change", "reference-transaction"];
        Assert.Empty(started.Except(["git", "pcheckout", .. shells]));
        Assert.InRange(started.Count(name => name == "pcheckout"), 0, most);
        Assert.InRange(started.Count(name => name == "git"), 1, command == "stash" ? 4 : 1);
    }

    private static RunResult Git(TestRepo folder, string git, string command) =>
        RunResult.Of(git, folder.Root, ["-c", "core.protectHFS=true", .. command.Split(' ')]);

    private static void AssertGuards(TestRepo folder, string git)
    {
        string error = Git(folder, git, "merge --no-edit side").AssertExit(1).Error;

        Assert.True(error.Split("pcheckout doctor --fix").Length == 2, error);
        folder.PCheckout("merge", "--abort").AssertSuccess();
    }

    [GeneratedRegex("pcheckout_program='.*'")]
    private static partial Regex ProgramLine();

    [GeneratedRegex("""execve\("[^"]*/([^"/]+)",""")]
    private static partial Regex Started();

    private void CheckOut() => repo.PCheckout("checkout", "main").AssertSuccess();

    /// <summary>What husky 9 does at every "npm install".</summary>
    private void InstallHusky() => repo
        .Config("core.hooksPath", ".husky/_")
        .Write(".husky/_/.gitignore", "*")
        .Write(".husky/_/h", "echo husky >&2; exit 0")
        .WriteExecutable(".husky/_/prepare-commit-msg", HuskyHook)
        .WriteExecutable(".husky/_/pre-applypatch", HuskyHook);
}
