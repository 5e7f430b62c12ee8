using System.IO.Compression;
using System.Reflection.PortableExecutable;
using System.Runtime.InteropServices;

namespace ParallelCheckout.Tests.Packaging;

public sealed class ToolPackageTests(Wine wine)
{
    [Fact]
    public void On_Windows_the_installed_tool_is_the_native_program_and_it_and_its_shim_find_libgit2()
    {
        using var work = TestRepo.Empty();
        Pack(work, ["-r", "win-x64", "-p:ToolRuntimes=win-x64", "-p:PublishReadyToRun=false"], wine.Build);

        // As 'dotnet tool install' does on Windows: the package goes to the store, and its shim to the tools folder.
        const string Package = "tools/.store/pcheckout/1.0.0/pcheckout.win-x64/1.0.0";
        const string Content = $"{Package}/tools/net10.0/win-x64";
        ZipFile.ExtractToDirectory(Directory.GetFiles(work.Root, "*.nupkg").Single(), work.PathOf(Package));
        Assert.Contains(
            "EntryPoint=\"pcheckout.dll\" Runner=\"dotnet\"",
            work.Read($"{Content}/DotnetToolSettings.xml"),
            StringComparison.Ordinal);
        Assert.True(work.Exists($"{Content}/pcheckout.dll") && work.Exists($"{Content}/licenses/dotnet.txt"));
        string program = work.PathOf("tools/pcheckout.exe");
        File.Copy(work.PathOf($"{Content}/shims/win-x64/pcheckout.exe"), program);
        Assert.Contains("supportedOS", File.ReadAllText(program), StringComparison.Ordinal);
        Assert.Contains("build: native", wine.Run(work.Root, program, "doctor").Output, StringComparison.Ordinal);

        // With no git about, "^" takes libgit2. The tools are on drive Z.
        using var repo = TestRepo.Create().Commit("main", ("f", "1")).Commit("main", ("f", "2"));
        wine.Run(repo.Root, program, "checkout", "main^").AssertSuccess();
        Assert.Equal("1", repo.Read("f"));
        wine.Run(repo.Root, program, "shim", @"C:\shim").AssertExit(0, ".bashrc");
        Sandbox.Delete(work.PathOf("tools"));
        wine.Run(repo.Root, @"C:\shim\git.exe", "checkout", "main^0").AssertSuccess();
        Assert.Equal("2", repo.Read("f"));
    }

    [Fact]
    public void The_packed_tool_installs_precompiled_and_works_as_a_git_subcommand()
    {
        Needs.Unix();
        using var work = TestRepo.Empty();

        // This machine's runtime stands for the others, each of which would cost a compilation.
        string system = OperatingSystem.IsMacOS() ? "osx" : "linux";
        string runtime = $"{system}-{RuntimeInformation.OSArchitecture.ToString().ToLowerInvariant()}";

        // As where no linker is at hand. CI installs the native package, and runs the tests of the commands against it.
        Pack(work, [$"-p:ToolRuntimes={runtime}", "-p:PublishAot=false"]);
        Wine.Dotnet(work.Root, ["tool", "install", "--tool-path", "tools", "pcheckout", "--source", work.Root]);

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

    private static void Pack(TestRepo output, string[] options, string? windowsBuild = null) => Wine.Dotnet(
        Wine.SourceFolder,
        [
            "pack", "src/ParallelCheckout.Cli", "-c", "Release", "-o", output.Root, "-p:RunAnalyzers=false",
            "--artifacts-path", Path.GetFullPath("../tool", AppContext.BaseDirectory), "--disable-build-servers",
            .. options
        ],
        windowsBuild);
}
