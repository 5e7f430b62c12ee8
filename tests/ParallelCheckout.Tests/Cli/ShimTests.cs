using ParallelCheckout.Processes;
using ParallelCheckout.Tests.Commands;

namespace ParallelCheckout.Tests.Cli;

public sealed class ShimTests(Branches branches, ShimShell shell, Superproject superproject, Wine wine)
    : IClassFixture<Branches>, IClassFixture<ShimShell>, IClassFixture<Superproject>
{
    [Theory]
    [InlineData("version")]
    [InlineData("--version")]
    [InlineData("switch -h")]
    [InlineData("abort")]
    public void Under_the_name_git_the_version_the_help_and_our_own_words_are_gits(string command)
    {
        using var repo = branches.Copy().Config("alias.abort", "log --oneline");
        var expected = repo.Git(command.Split(' '));

        var actual = shell.Run(repo, $"git {command}");

        Assert.Equal((expected.ExitCode, expected.Output), (actual.ExitCode, actual.Output));
    }

    [Fact]
    public void Two_shims_on_PATH_both_look_past_each_other()
    {
        using var repo = branches.Copy();

        var result = shell.Run(
            repo,
            "pcheckout shim ../second; PATH=$PWD/../second:$PATH; git switch -q topic; git branch --show-current");

        Assert.Equal("topic\n", result.AssertSuccess().Output);
        Assert.Equal(["shim", "switch"], shell.Served);
    }

    [Fact]
    public void Submodules_are_cloned_and_updated_through_the_shim()
    {
        using var folder = TestRepo.Empty();

        shell.Run(
            folder,
            $"git clone -q '{superproject.Top.Root}' .; git switch -q topic; "
                + "git submodule -q update --init --recursive")
            .AssertSuccess();

        Assert.Equal("2\n", folder.Read("ext/lib/in/i.txt"));
        folder.AssertClean();
    }

    [Fact]
    public void Git_lfs_works_through_the_shim()
    {
        Needs.Program("git-lfs");
        using var repo = TestRepo.Create();
        const string Script = """
            git lfs install --local; git lfs track '*.bin'
            echo large >a.bin; git add .; git commit -qm One
            rm a.bin; git restore a.bin
            """;

        shell.Run(repo, Script).AssertSuccess();

        Assert.StartsWith("version ", repo.GitText("show", "HEAD:a.bin"), StringComparison.Ordinal);
        Assert.Equal("large\n", repo.Read("a.bin"));
    }

    [Fact]
    public void Doctor_shows_the_shim_and_the_git_behind_it()
    {
        using var folder = TestRepo.Empty();

        string report = shell.Run(folder, "pcheckout doctor").Output;

        Assert.Contains($"shim: {shell.Folder}/git stands in for git", report, StringComparison.Ordinal);
        Assert.Contains($"git: {Needs.Program("git")}\n", report, StringComparison.Ordinal);
    }

    [Fact]
    public void A_shim_is_renewed_and_removed_and_nothing_else_is_touched()
    {
        using var folder = TestRepo.Empty().Write("bin/other", "").Write($"taken/{Shim.FileName}", "mine");
        Assert.SkipUnless(
            Path.GetPathRoot(folder.Root) == Path.GetPathRoot(AppContext.BaseDirectory),
            "Needs a temporary folder on the drive of the tests.");

        folder.PCheckout("shim", "bin").AssertSuccess();
        folder.PCheckout("shim", "bin").AssertSuccess();
        folder.PCheckout("shim", "--remove", "bin").AssertSuccess();
        folder.PCheckout("shim", "taken").AssertExit(1, "not pcheckout's");
        folder.PCheckout("shim", "--remove", "taken").AssertExit(1, "not pcheckout's");

        Assert.Equal([folder.PathOf("bin/other")], Directory.GetFileSystemEntries(folder.PathOf("bin")));
        Assert.Equal("mine", folder.Read($"taken/{Shim.FileName}"));
    }

    [Fact]
    public void On_Windows_the_shim_is_a_program_that_runs_our_commands_and_passes_on_the_rest()
    {
        using var repo = branches.Copy().Delete(".git/hooks");
        string shim = repo.PathOf("../shim/git.exe");

        // A stand-in for git, which Wine has none of.
        string system = wine.Run(
            repo.Root, "cmd", "/c", @"mkdir ..\real && copy C:\windows\system32\cmd.exe ..\real\git.exe").Output;
        Assert.True(repo.Exists("../real/git.exe"), system);
        string path = $"{Wine.WindowsPath(repo.PathOf("../shim"))};{Wine.WindowsPath(repo.PathOf("../real"))}";
        repo.Config("pcheckout.handOver", "true").Write("../run.cmd", $"@set PATH={path}\r\n@git /c exit 42\r\n");

        wine.PCheckout(repo, "shim", "../shim").AssertSuccess();
        wine.Run(repo.Root, shim, "switch", "topic").AssertSuccess();
        wine.Run(repo.Root, "cmd", "/c", @"..\run.cmd").AssertExit(42);
        wine.PCheckout(repo, "shim", "--remove", "../shim").AssertSuccess();

        Assert.Equal("2\n", repo.Read("a"));
        Assert.Empty(Directory.GetFileSystemEntries(repo.PathOf("../shim")));
    }
}
