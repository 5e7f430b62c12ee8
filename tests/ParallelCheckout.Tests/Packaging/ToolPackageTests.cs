using System.IO.Compression;
using System.Reflection.PortableExecutable;
using System.Runtime.InteropServices;

namespace ParallelCheckout.Tests.Packaging;

public sealed class ToolPackageTests
{
    [Fact]
    public void The_packed_tool_installs_precompiled_and_works_as_a_git_subcommand()
    {
        Needs.Unix();
        using var work = TestRepo.Empty();
        var home = new Dictionary<string, string?> { ["HOME"] = Sandbox.RealHome };

        // This machine's runtime stands for the others, each of which would cost a compilation.
        string system = OperatingSystem.IsMacOS() ? "osx" : "linux";
        string runtime = $"{system}-{RuntimeInformation.OSArchitecture.ToString().ToLowerInvariant()}";
        string[] options =
        [
            $"-p:ToolRuntimes={runtime}",

            // As Windows gets it. CI installs the native package, and runs the tests of the commands against it.
            "-p:PublishAot=false",
            "-p:RunAnalyzers=false",
            "--artifacts-path",
            Path.GetFullPath("../tool", AppContext.BaseDirectory),
            "--disable-build-servers"
        ];
        RunResult.Of(
            "dotnet",
            Wine.SourceFolder,
            ["pack", "src/ParallelCheckout.Cli", "-c", "Release", "-o", work.Root, .. options],
            environment: home)
            .AssertSuccess();
        RunResult.Of(
            "dotnet",
            work.Root,
            ["tool", "install", "--tool-path", "tools", "pcheckout", "--source", work.Root],
            environment: home)
            .AssertSuccess();

        using var library = new PEReader(File.OpenRead(
            Directory.GetFiles(work.PathOf("tools"), "ParallelCheckout.dll", SearchOption.AllDirectories).Single()));
        Assert.NotEqual(0, library.PEHeaders.CorHeader!.ManagedNativeHeaderDirectory.Size);
        using var portable = ZipFile.OpenRead(Directory.GetFiles(work.Root, "pcheckout.any.*.nupkg").Single());
        Assert.All(
            ["win-x64", "win-arm64", "linux-x64", "osx-arm64"],
            other => Assert.Contains(
                portable.Entries, entry => entry.FullName.Contains($"/{other}/native/", StringComparison.Ordinal)));

        // The manual's alias, from a subfolder of a linked worktree, where git sets GIT_DIR and moves to the top.
        using var repo = TestRepo.Create()
            .Commit("main", ("a/f", "1"), ("f", "1"))
            .Commit("main", ("a/f", "2"), ("f", "2"))
            .Setup("worktree", "add", "-q", "--detach", "../linked", "main");
        string alias = File.ReadLines(Path.Combine(Wine.SourceFolder, "docs", "install.md"))
            .Single(line => line.StartsWith("git config --global alias.", StringComparison.Ordinal));
        var path = new Dictionary<string, string?>
        {
            ["PATH"] = $"{work.PathOf("tools")}:{Environment.GetEnvironmentVariable("PATH")}"
        };
        RunResult.Of(
            "sh",
            repo.PathOf("../linked/a"),
            [
                "-ec",
                $"{alias.Replace("--global", "--local", StringComparison.Ordinal)}; "
                    + "git pcheckout restore --source 'HEAD^' f"
            ],
            environment: path)
            .AssertSuccess();
        Assert.Equal(("1", "2"), (repo.Read("../linked/a/f"), repo.Read("../linked/f")));

        var clone = RunResult.Of(work.PathOf("tools/pcheckout"), work.Root, ["clone", "--json", repo.Url, "copy"]);
        Assert.Matches("\"onePass\": ?true", clone.AssertSuccess().Output);
        Assert.Equal("2", work.Read("copy/a/f"));
        work.At("copy").AssertClean();
    }
}
