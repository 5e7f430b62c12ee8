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

    [Fact]
    public void Git_gets_a_command_that_is_not_ours_with_its_words_input_and_exit_code()
    {
        string[] words = ["a b", "", "say \"hi\"", @"C:\ends in\", "%PATH%^&", "名前"];
        string[] handOver = ["-c", "pcheckout.handOver=true"];
        var repo = twins.Subject;

        var quoted = repo.PCheckoutProcess([], [.. handOver, "rev-parse", "--sq-quote", .. words]);
        var hashed = RunResult.Of(
            TestRepo.Executable, repo.Root, [.. handOver, "hash-object", "--stdin"], [0, 26, 13, 10]);

        Assert.Equal(repo.Git(["rev-parse", "--sq-quote", .. words]).Output, quoted.AssertSuccess().Output);
        Assert.Equal(repo.GitWithInput([0, 26, 13, 10], "hash-object", "--stdin").Output, hashed.Output);
        repo.PCheckoutProcess([], [.. handOver, "diff", "--quiet", "main", "topic"]).AssertExit(1);
    }

    [Fact]
    public void The_shim_first_on_the_path_runs_our_commands_and_finds_git_for_the_rest()
    {
        var repo = twins.Subject.Config("pcheckout.handOver", "true")
            .Hook("post-checkout", "git rev-parse HEAD >../seen");

        // Unless the program is native, its shim must be on the same drive.
        string folder = Path.GetFullPath("../shim", AppContext.BaseDirectory);
        repo.Program("shim", folder).AssertSuccess();
        var variables = new Dictionary<string, string?>
        {
            ["PATH"] = $"{folder};{Environment.GetEnvironmentVariable("PATH")}",
            ["PCHECKOUT_TRACE"] = "1",
        };
        RunResult Shim(params string[] arguments) =>
            RunResult.Of(Path.Combine(folder, "git.exe"), repo.Root, arguments, environment: variables);

        string trace = Shim("checkout", "topic").AssertExit(0, "running 'checkout'").Error;

        Assert.DoesNotContain("handing", trace, StringComparison.Ordinal);
        Assert.Equal(("two\n", $"{repo.Id("topic")}\n"), (repo.Read("a.txt"), repo.Read("../seen")));
        Assert.Equal(repo.Git("--version").Output, Shim("--version").AssertSuccess().Output);
        Assert.Equal("", Shim("status", "--porcelain").AssertSuccess().Output);
    }

    [Fact]
    public void Git_gives_us_the_pack_of_a_clone_and_finds_it_sound()
    {
        using var clone = TestRepo.Empty();

        string json = clone.Program([.. JudgedOrigin.CloneArguments(JudgedOrigin.Plain), "--json"])
            .AssertSuccess().Output;

        Assert.Matches("\"onePass\": ?true", json);
        Assert.Matches("\"filesWrittenEarly\": ?[1-9]", json);
        GitForWindows.AssertCleanUnread(clone);
        clone.Setup("gc", "-q").Setup("fetch", "-q");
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
