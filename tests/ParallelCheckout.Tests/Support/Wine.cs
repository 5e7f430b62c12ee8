using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

[assembly: AssemblyFixture(typeof(Wine))]

namespace ParallelCheckout.Tests.Support;

/// <summary>
/// The self-contained win-x64 build and one Wine prefix, both made on first use.
/// PCHECKOUT_WIN_BUILD names a folder that already holds the build.
/// </summary>
public sealed class Wine : IDisposable
{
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

    internal RunResult PCheckout(TestRepo repo, params string[] arguments) =>
        Run(repo.Root, [Path.Combine(Build, "pcheckout.exe"), .. arguments]);

    internal RunResult Run(string folder, params string[] command)
    {
        using var process = Start(folder, command);
        return RunResult.Of(process);
    }

    internal Process Start(string folder, params string[] command) => Start(TimeSpan.FromMinutes(2), folder, command);

    /// <summary>Runs one class of these tests on Windows' side, against the libraries of the build.</summary>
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
    /// The tests are portable code that lacks only a runtime. The build has one, and a launcher that names its
    /// assembly in plain bytes. They stay below <see cref="SourceFolder"/>, which some of them read.
    /// </summary>
    private string InstallTests()
    {
        string[] files = [.. Directory.GetFiles(Build), .. Directory.GetFiles(AppContext.BaseDirectory, "*.dll")];
        string folder = Path.GetFullPath("../inside-wine", AppContext.BaseDirectory);
        Sandbox.Delete(folder);
        Directory.CreateDirectory(folder);
        foreach (string file in files.DistinctBy(Path.GetFileName))
        {
            File.Copy(file, Path.Combine(folder, Path.GetFileName(file)));
        }

        string tests = typeof(Wine).Assembly.GetName().Name!, program = Path.Combine(folder, $"{tests}.exe");
        byte[] launcher = File.ReadAllBytes(Path.Combine(Build, "pcheckout.exe"));
        Encoding.UTF8.GetBytes($"{tests}.dll", launcher.AsSpan(launcher.AsSpan().IndexOf("pcheckout.dll\0\0"u8)));
        File.WriteAllBytes(program, launcher);
        return program;
    }

    private static void Require()
    {
        Assert.SkipUnless(
            OperatingSystem.IsLinux() && RuntimeInformation.OSArchitecture == Architecture.X64,
            "Wine is used only on Linux x64.");
        Needs.Program("wine");
    }

    private static string Publish()
    {
        if (Environment.GetEnvironmentVariable("PCHECKOUT_WIN_BUILD") is { Length: > 0 } ready)
        {
            return Path.GetFullPath(ready, SourceFolder);
        }

        // Apart from the usual output, which tests are running from, but kept, so that the next run builds
        // only what changed.
        string artifacts = Path.GetFullPath("../win-x64", AppContext.BaseDirectory),
            output = Path.Combine(artifacts, "published");
        string[] arguments =
        [
            "publish", "src/ParallelCheckout.Cli", "-c", "Release", "-r", "win-x64", "--self-contained", "-o", output,
            "--artifacts-path", artifacts, "--disable-build-servers", "-p:RunAnalyzers=false"
        ];
        RunResult.Of(
            "dotnet",
            SourceFolder,
            arguments,
            environment: new Dictionary<string, string?> { ["HOME"] = Sandbox.RealHome })
            .AssertSuccess();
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

            // Under Wine 8 the optimising JIT gives up on many methods and at times crashes. Precompiled code
            // is not affected.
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
