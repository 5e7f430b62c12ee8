using System.Diagnostics;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Tests.Windows;

/// <summary>Git for Windows is started as its launcher would start it, but without that process.</summary>
public sealed class LauncherTests(Wine wine)
{
    [Theory]
    [InlineData("cmd/git.exe", "status", "ucrt64/bin/git.exe")]
    [InlineData("BIN/Git.exe", "status", "ucrt64/bin/git.exe")]
    [InlineData("bin/sh.exe", "-c", "usr/bin/sh.exe")]
    [InlineData("cmd/git.exe", "gui", null)]
    [InlineData("ucrt64/bin/git.exe", "status", null)]
    [InlineData("usr/bin/sh.exe", "-c", null)]
    [InlineData("shims/git.exe", "status", null)]
    public void The_real_program_gets_the_launchers_variables(string program, string argument, string? real)
    {
        using var root = TestRepo.Empty().Write("ucrt64/bin/git.exe", "").Write("mingw64/bin/git.exe", "")
            .Write("usr/bin/sh.exe", "").Write("etc/git-bash.config", "MSYS=enable_pcon\r\nOTHER=1\r\n");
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
        string source = Path.Combine(Wine.SourceFolder, "tests", "ParallelCheckout.Tests", "Windows", "stand-in-git.c");
        using var git = TestRepo.Empty().Write("cmd/git.exe", "no program").Write("mingw64/bin/git.exe", "");
        RunResult.Of(Needs.Program("x86_64-w64-mingw32-gcc"), git.Root, [source, "-o", "mingw64/bin/git.exe"])
            .AssertSuccess();
        string root = Wine.WindowsPath(git.Root), real = $@"{root}\mingw64\bin\git.exe";
        git.Write(
            "run.cmd",
            $"@set PATH={root}\\cmd\r\n@{real} detach \"{program} -c pcheckout.handOver=true status\"\r\n");

        using var process = wine.Start(git.Root, "cmd", "/c", "run.cmd");
        string[] lines = RunResult.Of(process, "typed"u8.ToArray()).AssertExit(7, "said").Output.Split("\r\n");

        Assert.Equal([$"{real} -c", "MINGW64", "typed"], [lines[0], lines[1], lines[3]]);
        Assert.StartsWith($@"{root}\mingw64\bin;{root}\usr\bin;", lines[2], StringComparison.Ordinal);
    }
}
