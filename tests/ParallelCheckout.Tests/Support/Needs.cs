namespace ParallelCheckout.Tests.Support;

/// <summary>
/// What a test needs beyond the SDK and git. A lack skips the test with its reason, but fails it in CI.
/// </summary>
internal static class Needs
{
    private static readonly Lazy<Version> InstalledGit = new(() =>
        Version.Parse(string.Join(
            '.', RunResult.Of("git", Path.GetTempPath(), ["version"]).Output.Split(' ')[2].Split('.')[..2])));

    public static bool RunsHugeTests => Environment.GetEnvironmentVariable("PCHECKOUT_HUGE_TESTS") == "1";

    public static void That(bool available, string what)
    {
        // Much of it does not exist for Windows, whose verdict lists the reasons for skipping instead.
        if (!available && !OperatingSystem.IsWindows() && Environment.GetEnvironmentVariable("CI") == "true")
        {
            Assert.Fail($"CI must provide {what}.");
        }

        Assert.SkipUnless(available, $"Needs {what}.");
    }

    /// <summary>Returns the program's full path.</summary>
    public static string Program(string name)
    {
        string? found = Environment.GetEnvironmentVariable("PATH")!.Split(Path.PathSeparator)
            .Select(folder => Path.Combine(folder, OperatingSystem.IsWindows() ? $"{name}.exe" : name))
            .FirstOrDefault(File.Exists);
        That(found is not null, $"{name} on PATH");
        return found!;
    }

    public static void HugeTests() =>
        Assert.SkipUnless(RunsHugeTests, "Takes minutes, and up to 4 GiB of disk: set PCHECKOUT_HUGE_TESTS=1.");

    public static void Root()
    {
        Unix();
        That(Environment.IsPrivilegedProcess, "root");
    }

    /// <summary>The right to make symlinks, which on Unix everybody has.</summary>
    public static void Symlinks()
    {
        Wine.SkipInside("symlinks");
        That(!OperatingSystem.IsWindows() || Environment.IsPrivilegedProcess, "an elevated prompt");
    }

    public static bool HasGit(int major, int minor) => InstalledGit.Value >= new Version(major, minor);

    public static void GitVersion(int major, int minor) => That(HasGit(major, minor), $"git {major}.{minor} or later");

    /// <summary>For the rows of a theory that an older git judges otherwise.</summary>
    public static void GitVersionFor(string row, string feature, int major, int minor)
    {
        if (row.Contains(feature, StringComparison.Ordinal))
        {
            GitVersion(major, minor);
        }
    }

    /// <summary>Another system is no lack of the machine's, so this skips in CI too.</summary>
    public static void Unix() => Assert.SkipWhen(OperatingSystem.IsWindows(), "Runs only on Unix.");

    /// <inheritdoc cref="Unix"/>
    public static void Windows() => Assert.SkipUnless(OperatingSystem.IsWindows(), "Runs only on Windows.");
}
