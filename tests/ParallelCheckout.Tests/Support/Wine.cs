using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

[assembly: AssemblyFixture(typeof(Wine))]

namespace ParallelCheckout.Tests.Support;

/// <summary>
/// The native win-x64 build and one Wine prefix, both made on first use.
/// PCHECKOUT_WIN_BUILD names a folder that already holds the build.
/// </summary>
public sealed partial class Wine : IDisposable
{
    private const string BuildVariable = "PCHECKOUT_WIN_BUILD";

    private readonly Lazy<string> build = new(Publish);
    private readonly Lazy<Dictionary<string, string?>> environment = new(CreatePrefix);
    private readonly Lazy<string> testLauncher;

    public Wine() => testLauncher = new(InstallTests);

    /// <summary>The folder of this project's solution.</summary>
    internal static string SourceFolder
    {
        get
        {
            var folder = new DirectoryInfo(AppContext.BaseDirectory);
            while (!File.Exists(Path.Combine(folder.FullName, "ParallelCheckout.sln")))
            {
                folder = folder.Parent!;
            }

            return folder.FullName;
        }
    }

    /// <summary>The folder that holds pcheckout.exe.</summary>
    internal string Build
    {
        get
        {
            Require();
            return build.Value;
        }
    }

    private static bool IsInside =>
        OperatingSystem.IsWindows()
        && NativeLibrary.TryGetExport(NativeLibrary.Load("ntdll.dll"), "wine_get_version", out _);

    public void Dispose()
    {
        if (environment.IsValueCreated)
        {
            RunResult.Of("wineserver", Path.GetTempPath(), ["-k"], environment: environment.Value);
            RunResult.Of("wineserver", Path.GetTempPath(), ["-w"], environment: environment.Value);

            // 700 MB take longer to delete than the test runner waits at exit.
            Sandbox.Delete(environment.Value["WINEPREFIX"]!);
        }
    }

    /// <summary>Skips a Windows test when this process itself runs in Wine.</summary>
    internal static void SkipInside(string feature) => Assert.SkipWhen(IsInside, $"Wine has no {feature}.");

    /// <summary>
    /// Wine 8 hangs on the second exception that passes a native frame, as a skip does when reflection
    /// interprets the call.
    /// </summary>
    [ModuleInitializer]
    internal static void AvoidNativeFrames() =>
        AppContext.SetSwitch("Switch.System.Reflection.ForceEmitInvoke", IsInside);

    internal static string WindowsPath(string absolutePath) => $"Z:{absolutePath.Replace('/', '\\')}";

    /// <param name="windowsBuild">A native build for a package to take, in place of making one.</param>
    internal static void Dotnet(string folder, string[] arguments, string? windowsBuild = null)
    {
        var variables = new Dictionary<string, string?> { ["HOME"] = Sandbox.RealHome, [BuildVariable] = windowsBuild };
        RunResult.Of("dotnet", folder, arguments, environment: variables).AssertSuccess();
    }

    /// <summary>How many files and folders a command opens, other than programs and Windows' own.</summary>
    internal int CountOpens(TestRepo repo, params string[] arguments)
    {
        string[] command = ["wine", Path.Combine(Build, "pcheckout.exe"), .. arguments];
        var traced = new Dictionary<string, string?>(environment.Value) { ["WINEDEBUG"] = "-all,trace+file" };
        var result = RunResult.Of("timeout", repo.Root, ["120", .. command], environment: traced);
        Assert.Equal(0, result.ExitCode);
        return result.Error.Split('\n')
            .Count(line => line.Contains("trace:file:NtCreateFile handle=") && !SystemFile().IsMatch(line));
    }

    internal RunResult PCheckout(TestRepo repo, params string[] arguments) =>
        Run(repo.Root, [Path.Combine(Build, "pcheckout.exe"), .. arguments]);

    internal RunResult Run(string folder, params string[] command)
    {
        using var process = Start(folder, command);
        return RunResult.Of(process);
    }

    internal Process Start(string folder, params string[] command) => Start(TimeSpan.FromMinutes(2), folder, command);

    /// <summary>Runs one class of these tests on Windows' side, on .NET's own runtime.</summary>
    internal RunResult RunTests(string testClass)
    {
        string[] command = [testLauncher.Value, "-class", $"*.{testClass}", "-noColor"];
        using var process = Start(TimeSpan.FromMinutes(15), Path.GetDirectoryName(command[0])!, command);
        return RunResult.Of(process);
    }

    /// <summary>A program that crashes in Wine tends to hang.</summary>
    private Process Start(TimeSpan limit, string folder, string[] command)
    {
        Require();
        return RunResult.Start("timeout", folder, [$"{limit.TotalSeconds}", "wine", .. command], environment.Value);
    }

    /// <summary>
    /// The tests are portable code that lacks only a runtime and a launcher, which an empty project of their name
    /// brings. They stay below <see cref="SourceFolder"/>, which some of them read.
    /// </summary>
    private string InstallTests()
    {
        const string Project = """
            <Project Sdk="Microsoft.NET.Sdk">
              <PropertyGroup>
                <OutputType>Exe</OutputType>
                <TargetFramework>net10.0</TargetFramework>
                <GenerateDependencyFile>false</GenerateDependencyFile>
                <GenerateRuntimeConfigurationFiles>false</GenerateRuntimeConfigurationFiles>
                <DisableTransitiveFrameworkReferenceDownloads>true</DisableTransitiveFrameworkReferenceDownloads>
                <NuGetAudit>false</NuGetAudit>
              </PropertyGroup>
            </Project>
            """;
        string tests = typeof(Wine).Assembly.GetName().Name!;
        string folder = Path.GetFullPath("../inside-wine", AppContext.BaseDirectory);
        using var empty = TestRepo.Empty().Write($"{tests}.csproj", Project).Write("Program.cs", "return;");
        Sandbox.Delete(folder);
        Dotnet(empty.Root, ["build", "-r", "win-x64", "--self-contained", "-o", folder, "--disable-build-servers"]);
        string[] libraries = Directory.GetFiles(AppContext.BaseDirectory, "*.dll");
        foreach (string file in libraries.Concat(Directory.GetFiles(Build)))
        {
            File.Copy(file, Path.Combine(folder, Path.GetFileName(file)), overwrite: true);
        }

        return Path.Combine(folder, $"{tests}.exe");
    }

    [GeneratedRegex(@"name=L""[^""]*(\.dll|\.exe|C:\\\\windows[^""]*)""", RegexOptions.IgnoreCase)]
    private static partial Regex SystemFile();

    private static void Require()
    {
        Assert.SkipUnless(
            OperatingSystem.IsLinux() && RuntimeInformation.OSArchitecture == Architecture.X64,
            "Wine is used only on Linux x64.");
        Needs.Program("wine");
    }

    private static string Publish()
    {
        if (Environment.GetEnvironmentVariable(BuildVariable) is { Length: > 0 } ready)
        {
            return Path.GetFullPath(ready, SourceFolder);
        }

        Needs.Program("x86_64-w64-mingw32-gcc");
        Needs.That(Directory.GetFiles("/usr/bin", "lld-link*").Length > 0, "lld");

        // Apart from the usual output, which tests are running from, but kept, so that the next run builds
        // only what changed.
        string artifacts = Path.GetFullPath("../win-x64", AppContext.BaseDirectory),
            output = Path.Combine(artifacts, "published");
        Sandbox.Delete(output);
        Dotnet(
            SourceFolder,
            [
                "publish", "src/ParallelCheckout.Cli", "-c", "Release", "-r", "win-x64", "-o", output,
                "--artifacts-path", artifacts, "--disable-build-servers", "-p:RunAnalyzers=false"
            ]);
        return output;
    }

    private static Dictionary<string, string?> CreatePrefix()
    {
        var variables = new Dictionary<string, string?>
        {
            ["WINEPREFIX"] = Sandbox.NewFolder(),
            ["WINEDEBUG"] = "-all",
            ["WINEDLLOVERRIDES"] = "mshtml=;winemenubuilder.exe=",
            ["LC_ALL"] = "C.UTF-8",
            ["DOTNET_ROOT"] = null,
            ["DISPLAY"] = null,

            // Under Wine 8 the optimising JIT gives up on many methods and at times crashes.
            ["DOTNET_JITMinOpts"] = "1",
        };

        // Wine's services live until the end of the run. They must not inherit a test's pipes, whose reader
        // would wait for them.
        const string Script = "exec >/dev/null 2>&1; "
            + "wineserver -p120 && WINEDLLOVERRIDES=\"$WINEDLLOVERRIDES;mscoree=\" wine winecfg -v win10";
        RunResult.Of("sh", Path.GetTempPath(), ["-c", Script], environment: variables).AssertSuccess();
        return variables;
    }
}
