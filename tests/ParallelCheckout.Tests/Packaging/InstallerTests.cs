using System.IO.Compression;
using System.Security.Cryptography;

namespace ParallelCheckout.Tests.Packaging;

/// <summary>The MSI with the real program in it, under Wine or under Windows Installer itself.</summary>
[Collection(nameof(ReleaseFiles))]
public sealed class InstallerTests(Wine wine, ReleaseFiles release)
{
    private const string UserVariables = @"HKCU\Environment";
    private const string MachineVariables = @"HKLM\System\CurrentControlSet\Control\Session Manager\Environment";
    private const string Products = @"HKLM\Software\Microsoft\Windows\CurrentVersion\Uninstall";

    private static readonly Scope Machine = new(@"C:\Program Files", ["ALLUSERS=1"], (0, 1));

    /// <summary>
    /// Wine ignores MSIINSTALLPERUSER, so it is told outright, and it has one folder for both scopes.
    /// </summary>
    private static readonly Scope User = OperatingSystem.IsWindows()
        ? new(Environment.ExpandEnvironmentVariables(@"%LOCALAPPDATA%\Programs"), [], (1, 0))
        : new(Machine.Parent, ["ALLUSERS="], (1, 0));

    [Fact]
    public void The_release_files_agree_with_each_other()
    {
        var folder = release.Folder;
        string msi = Path.GetFileName(release.Msi);

        RunResult.Of("sha256sum", folder.Root, ["--check", "--strict", "SHA256SUMS"]).AssertSuccess();
        string[] manifest = folder.Read("winget/ParallelCheckout.pcheckout.installer.yaml").Split('\n');
        Assert.Contains($"    InstallerUrl: {ReleaseFiles.DownloadUrl}/{msi}", manifest);
        Assert.Contains(
            $"    InstallerSha256: {Convert.ToHexStringLower(SHA256.HashData(folder.ReadBytes(msi)))}", manifest);
        Assert.Contains($"ProductCode: \"{new MsiTables(release.Msi).Property("ProductCode")}\"", manifest);
        Assert.Equal($"{wine.PCheckout(folder, "--version").Output.Trim().Replace(' ', '-')}-x64.msi", msi);

        using var zip = ZipFile.OpenRead(Path.ChangeExtension(release.Msi, "zip"));
        string[] expected =
        [
            "pcheckout.exe", "git-pcheckout.exe", "LICENSE", "THIRD-PARTY-NOTICES.md",
            "licenses/libgit2.txt", "licenses/dotnet.txt", "licenses/LibGit2Sharp.txt",
        ];
        Assert.All(expected, name => Assert.NotNull(zip.GetEntry($"pcheckout/{name}")));
        Assert.Matches("^git2-", Assert.Single(zip.Entries, entry => Path.GetExtension(entry.Name) == ".dll").Name);
        Assert.DoesNotContain(manifest, line => line.Contains("Scope:", StringComparison.Ordinal));
    }

    [Fact]
    public void The_program_runs_after_each_upgrade_and_a_refused_downgrade_and_leaves_no_trace()
    {
        Msiexec("/i", "older.msi", User).AssertSuccess();
        Assert.Contains("coreclr.dll", Listing(User.Folder), StringComparison.Ordinal);

        foreach (string msi in new[] { "current.msi", "current.msi", "rebuilt.msi", "newer.msi" })
        {
            Msiexec("/i", msi, User).AssertSuccess();
            AssertInstalled(User);
        }

        Assert.NotEqual(0, Msiexec("/i", "current.msi", User).ExitCode);
        AssertInstalled(User);
        Assert.Contains("127.0.0", Assert.Single(Registrations()), StringComparison.Ordinal);

        Msiexec("/x", "newer.msi", User).AssertSuccess();
        AssertNoTrace(User);
    }

    [Fact]
    public void An_installation_for_all_users_changes_only_the_machines_path()
    {
        Needs.That(!OperatingSystem.IsWindows() || Environment.IsPrivilegedProcess, "an elevated prompt");

        Msiexec("/i", "current.msi", Machine).AssertSuccess();
        AssertInstalled(Machine);
        using var repo = TestRepo.Create().Commit("main", ("a/b.txt", "installed\n"));
        Run(repo.Root, $@"{Machine.Folder}\pcheckout.exe", "checkout", "-f", "main^0").AssertSuccess();
        Assert.Equal("installed\n", repo.Read("a/b.txt"));

        Msiexec("/x", "current.msi", Machine).AssertSuccess();
        AssertNoTrace(Machine);
    }

    private void AssertInstalled(Scope scope)
    {
        Assert.Equal(scope.PathEntries, PathEntries(scope));
        Assert.Single(Registrations());
        Assert.DoesNotMatch(@"coreclr|pcheckout\.dll", Listing(scope.Folder));
        var version = Run(release.Samples, $@"{scope.Folder}\git-pcheckout.exe", "--version").AssertSuccess();
        Assert.StartsWith("pcheckout ", version.Output, StringComparison.Ordinal);
    }

    private void AssertNoTrace(Scope scope)
    {
        Assert.Equal((0, 0), PathEntries(scope));
        Assert.Empty(Registrations());
        Assert.DoesNotContain("pcheckout", Listing(scope.Parent), StringComparison.Ordinal);
    }

    private RunResult Msiexec(string action, string msi, Scope scope) =>
        Run(release.Samples, ["msiexec", action, msi, "/qn", .. scope.Properties]);

    private (int User, int Machine) PathEntries(Scope scope)
    {
        return (Count(UserVariables), Count(MachineVariables));

        int Count(string key) => Query(key, "/v", "PATH").Split(scope.Folder).Length - 1;
    }

    /// <summary>The text of each of our entries in the list of installed programs.</summary>
    private IEnumerable<string> Registrations() =>
        Query(Products, "/s")
            .Split("HKEY_")
            .Where(key => key.Contains("REG_SZ    pcheckout", StringComparison.Ordinal));

    private string Query(params string[] arguments) => Run(release.Samples, ["reg", "query", .. arguments]).Output;

    private string Listing(string folder) => Run(release.Samples, "cmd", "/c", "dir", "/b", folder).Output;

    private RunResult Run(string folder, params string[] command) =>
        OperatingSystem.IsWindows() ? RunResult.Of(command[0], folder, command[1..]) : wine.Run(folder, command);

    private sealed record Scope(string Parent, string[] Properties, (int User, int Machine) PathEntries)
    {
        public string Folder => $@"{Parent}\pcheckout";
    }
}
