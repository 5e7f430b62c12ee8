using ParallelCheckout.FileSystem;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Tests.Windows;

/// <summary>How the real program finds Git for Windows, its settings and its tools.</summary>
public sealed class GitForWindowsProgramTests : IDisposable
{
    private readonly TwinRepos twins;

    public GitForWindowsProgramTests()
    {
        GitForWindows.Require();
        twins = TwinRepos.Create(repo => repo.Commit("main", ("a.txt", "one\n")).Commit("topic", ("a.txt", "two\n")));
    }

    private static string Root => GitForWindows.Root!;

    public void Dispose() => twins.Dispose();

    [Theory]
    [InlineData(@"..\cmd")]
    [InlineData("bin")]
    [InlineData(@"libexec\git-core")]
    public void The_installations_settings_are_found_from_each_of_its_git_programs(string folder)
    {
        string path = Path.GetFullPath(folder, GitForWindowsLayout.Prefix(Root));
        var variables = new Dictionary<string, string?> { ["PATH"] = path, ["GIT_CONFIG_NOSYSTEM"] = null };

        RunResult.Of("git", twins.Reference.Root, ["checkout", "-q", "main"], environment: variables).AssertSuccess();
        twins.Subject.PCheckoutProcess(variables, "checkout", "-q", "main").AssertSuccess();

        twins.AssertSame(SnapshotParts.Checkout);
    }

    [Fact]
    public void The_prefix_in_a_path_setting_is_gits()
    {
        const string Setting = "%(prefix)/share";

        string expected = twins.Reference.GitText("-c", $"a.b={Setting}", "config", "--type=path", "a.b");

        Assert.Equal(HostPaths.Real(expected), HostPaths.Real(GitFolders.Expand(Setting)));
    }

    [Theory]
    [InlineData("#!/bin/sh")]
    [InlineData("#!/opt/elsewhere/sh -e")]
    [InlineData(@"#!D:\elsewhere\sh.exe")]
    public void A_hook_is_run_by_the_base_name_of_its_interpreter(string firstLine)
    {
        twins.Both(
            repo => repo.Checkout("main").Write(".git/hooks/post-checkout", $"{firstLine}\nfalse\necho \"$*\" >ran\n"));

        twins.Reference.Setup("switch", "-q", "topic");
        twins.Subject.Program("switch", "-q", "topic").AssertSuccess();

        Assert.Equal(twins.Reference.Read("ran"), twins.Subject.Read("ran"));
    }

    [Fact]
    public void A_hook_finds_gits_tools_before_those_of_Windows()
    {
        var repo = twins.Subject.Checkout("main").Hook("post-checkout", "echo \"$PATH\" >path");

        repo.Program("switch", "-q", "topic").AssertSuccess();

        Assert.Matches("(?i)^((?!system32).)*/usr/bin[:;]", repo.Read("path").Replace('\\', '/'));
    }

    [Fact]
    public void A_filter_is_run_by_gits_sh()
    {
        twins.Both(repo => repo.Write(".git/info/attributes", "*.txt filter=case\n")
            .Config("filter.case.smudge", "tr 'a-z' \"A-Z\"")
            .Config("filter.case.clean", "tr A-Z a-z"));

        twins.Reference.Setup("checkout", "-q", "main");
        twins.Subject.Program("checkout", "-q", "main").AssertSuccess();

        Assert.Equal("ONE\n", twins.Subject.Read("a.txt"));
        twins.AssertSame(SnapshotParts.Checkout);
    }

    /// <summary>A device path is refused as a server's is, and needs no network.</summary>
    [Theory]
    [InlineData("../linked/.git", "gitdir: //?/{0}/.git/worktrees/linked")]
    [InlineData(".git/worktrees/linked/commondir", "//?/{0}/.git")]
    public void A_file_that_may_lead_to_a_server_is_followed_only_once_it_is_trusted(string file, string content)
    {
        var repo = twins.Subject.Setup("worktree", "add", "-q", "--detach", "../linked", "main");
        var linked = repo.At("../linked");
        repo.Delete(file).Write(file, content.Replace("{0}", HostPaths.Slashed(repo.Root), StringComparison.Ordinal));

        linked.Program("switch", "topic").AssertExit(128, "credentials", "safe.directory");
        Assert.Equal("one\n", linked.Read("a.txt"));

        linked.Program("-c", $"safe.directory={HostPaths.Slashed(linked.Root)}", "switch", "topic").AssertSuccess();
        Assert.Equal("two\n", linked.Read("a.txt"));
    }
}
