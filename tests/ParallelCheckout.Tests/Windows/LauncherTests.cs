using System.Diagnostics;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Tests.Windows;

/// <summary>Git for Windows is started as its launcher would start it, but without that process.</summary>
public sealed class LauncherTests(Wine wine)
{
    [Theory]
    [InlineData("cmd/git.exe", "status", "ucrt64/bin/git.exe")]
    [InlineData("BIN/Git.exe", "status", "ucrt64/bin/git.exe")]
    [InlineData("cmd/git.exe", "gui", null)]
    [InlineData("ucrt64/bin/git.exe", "status", null)]
    [InlineData("usr/bin/sh.exe", "-c", null)]
    [InlineData("shims/git.exe", "status", null)]
    public void The_real_program_gets_the_launchers_variables(string program, string argument, string? real)
    {
        using var root = TestRepo.Empty().Write("ucrt64/bin/git.exe", "").Write("mingw64/bin/git.exe", "")
            .Write("etc/git-bash.config", "MSYS=enable_pcon\r\nOTHER=1\r\n");
        var start = new ProcessStartInfo(root.PathOf(program), [argument]);
        start.Environment.Clear();
        (start.Environment["PATH"], start.Environment["HOME"], start.Environment["MSYS"]) = ("old", "home", "noglob");
        var expected = new Dictionary<string, string?>(start.Environment);
        if (real is not null)
        {
            string[] folders = [root.PathOf("ucrt64/bin"), root.PathOf("usr/bin"), Path.Join("home", "bin"), "old"];
            expected["PATH"] = string.Join(Path.PathSeparator, folders);
            (expected["MSYSTEM"], expected["PLINK_PROTOCOL"]) = ("UCRT64", "ssh");
            expected["MSYS"] = "enable_pcon noglob";
        }

        GitForWindowsLayout.SkipLauncher(start);

        Assert.Equal(root.PathOf(real ?? program), start.FileName);
        Assert.Equal(expected, new Dictionary<string, string?>(start.Environment));
    }

    [Fact]
    public void With_no_console_a_command_that_is_handed_over_keeps_its_streams()
    {
        string program = Wine.WindowsPath(Path.Combine(wine.Build, "pcheckout.exe"));
        using var git = Installation();
        string root = Wine.WindowsPath(git.Root), real = $@"{root}\mingw64\bin\git.exe";
        git.Write(
            "run.cmd",
            $"@set PATH={root}\\cmd\r\n@{real} detach \"{program} -c pcheckout.handOver=true status\"\r\n");

        using var process = wine.Start(git.Root, "cmd", "/c", "run.cmd");
        string[] lines = RunResult.Of(process, "typed"u8.ToArray()).AssertExit(7, "said").Output.Split("\r\n");

        Assert.Equal([$"{real} -c", "MINGW64", "typed"], [lines[0], lines[1], lines[3]]);
        Assert.StartsWith($@"{root}\mingw64\bin;{root}\usr\bin;", lines[2], StringComparison.Ordinal);
    }

    [Fact]
    public void Its_version_is_read_from_its_file() =>
        Assert.Contains("this is git 2.17", Switch("-m topic").Error, StringComparison.Ordinal);

    [Fact]
    public void A_hook_is_run_by_the_real_sh() =>
        Assert.Contains(@"\usr\bin\sh.exe in MINGW64", Switch("-c new").Error, StringComparison.Ordinal);

    private RunResult Switch(string arguments)
    {
        string program = Wine.WindowsPath(Path.Combine(wine.Build, "pcheckout.exe"));
        using var git = Installation();
        git.Write("bin/sh.exe", "").Write("usr/bin/sh.exe", git.ReadBytes("mingw64/bin/git.exe"));
        using var repo = TestRepo.Create().Commit("main", ("a", "1")).Commit("topic", ("a", "2")).Checkout("main")
            .Config("pcheckout.handOver", "false")
            .Hook("post-checkout", "")
            .Write("../run.cmd", $"@set PATH={Wine.WindowsPath(git.Root)}\\cmd\r\n@{program} switch {arguments}\r\n");
        return wine.Run(repo.Root, "cmd", "/c", @"..\run.cmd");
    }

    /// <summary>Laid out as Git for Windows 2.17 is, with a launcher that cannot run.</summary>
    private static TestRepo Installation()
    {
        const string Version = """
            1 VERSIONINFO FILEVERSION 2,17,0,1 {
              BLOCK "StringFileInfo" { BLOCK "040904b0" { VALUE "ProductName", "Git" } }
              BLOCK "VarFileInfo" { VALUE "Translation", 0x409, 1200 }
            }
            """;
        const string Script = "x86_64-w64-mingw32-windres git.rc git.o && $0 \"$1\" git.o -o mingw64/bin/git.exe";
        string source = Path.Combine(Wine.SourceFolder, "tests", "ParallelCheckout.Tests", "Windows", "stand-in-git.c");
        var git = TestRepo.Empty().Write("cmd/git.exe", "").Write("mingw64/bin/git.exe", "").Write("git.rc", Version);
        RunResult.Of("sh", git.Root, ["-c", Script, Needs.Program("x86_64-w64-mingw32-gcc"), source]).AssertSuccess();
        return git;
    }
}
