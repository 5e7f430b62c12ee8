using System.IO.Compression;
using System.Security.Cryptography;

namespace ParallelCheckout.Tests.Packaging;

public sealed class InstallerTests(Wine wine)
{
    private const string UserVariables = @"HKCU\Environment";
    private const string MachineVariables = @"HKLM\System\CurrentControlSet\Control\Session Manager\Environment";
    private const string Folder = @"C:\Program Files\pcheckout";

    /// <summary>
    /// Wine takes the package's ALLUSERS=2 for "per machine" and ignores MSIINSTALLPERUSER, so both scopes are
    /// asked for outright.
    /// </summary>
    private const string PerUser = "ALLUSERS=";
    private const string PerMachine = "ALLUSERS=1";

    [Fact]
    public void The_release_files_agree_and_the_msi_installs_runs_upgrades_and_leaves_no_trace()
    {
        Array.ForEach(["wixl", "msibuild", "zip"], program => Needs.Program(program));
        using var work = TestRepo.Empty().Write("older/obsolete.txt", "").Write("newer/successor.txt", "");
        var variables = new Dictionary<string, string?>
        {
            ["PCHECKOUT_WIN_BUILD"] = wine.Build,
            ["PCHECKOUT_DOWNLOAD_URL"] = "https://example.invalid/v1"
        };
        RunResult.Of(Script("build.sh"), work.Root, ["."], environment: variables).AssertSuccess();
        RunResult.Of(Script("msi.sh"), work.Root, ["older", "0.0.0", "older.msi"]).AssertSuccess();

        // Wine compares versions as signed numbers, so from 128 on they count as older.
        RunResult.Of(Script("msi.sh"), work.Root, ["newer", "127.0.0", "newer.msi"]).AssertSuccess();
        string msi = Path.GetFileName(Directory.GetFiles(work.Root, "pcheckout-*-x64.msi").Single());
        AssertReleaseFilesAgree(work, msi);

        Install(work, "/i", "older.msi", PerUser).AssertSuccess();
        Install(work, "/i", msi, PerUser).AssertSuccess();
        Assert.Equal((1, 0), (PathEntries(work, UserVariables), PathEntries(work, MachineVariables)));
        Assert.DoesNotContain("obsolete.txt", InstalledFiles(work), StringComparison.Ordinal);
        Assert.Equal(1, Registrations(work));

        using var repo = TestRepo.Create().Commit("main", ("a/b.txt", "installed\n"));
        wine.Run(repo.Root, $@"{Folder}\pcheckout.exe", "checkout", "-f", "main").AssertSuccess();
        Assert.Equal("installed\n", repo.Read("a/b.txt"));
        repo.AssertClean();
        Assert.Equal(msi, $"{wine.Run(repo.Root, $@"{Folder}\git-pcheckout.exe", "--version").Output.Trim().Replace(' ', '-')}-x64.msi");

        Install(work, "/i", "newer.msi", PerUser).AssertSuccess();
        Assert.NotEqual(0, Install(work, "/i", msi, PerUser).ExitCode);
        Assert.Equal("successor.txt", InstalledFiles(work));
        Install(work, "/x", "newer.msi", PerUser).AssertSuccess();
        AssertNoTrace(work);

        Install(work, "/i", "newer.msi", PerMachine).AssertSuccess();
        Assert.Equal((0, 1), (PathEntries(work, UserVariables), PathEntries(work, MachineVariables)));
        Install(work, "/x", "newer.msi", PerMachine).AssertSuccess();
        AssertNoTrace(work);
    }

    private static string Script(string name) => Path.Combine(Wine.SourceFolder, "installer", name);

    private static void AssertReleaseFilesAgree(TestRepo work, string msi)
    {
        RunResult.Of("sha256sum", work.Root, ["--check", "--strict", "SHA256SUMS"]).AssertSuccess();
        string manifest = work.Read("winget/ParallelCheckout.pcheckout.installer.yaml");
        Assert.Contains($"InstallerUrl: https://example.invalid/v1/{msi}\n", manifest, StringComparison.Ordinal);
        Assert.Contains(
            $"InstallerSha256: {Convert.ToHexStringLower(SHA256.HashData(work.ReadBytes(msi)))}\n",
            manifest,
            StringComparison.Ordinal);
        Assert.Matches("ProductCode: \"{[-0-9A-F]{36}}\"", manifest);

        using var zip = ZipFile.OpenRead(work.PathOf(Path.ChangeExtension(msi, "zip")));
        string[] expected =
        [
            "pcheckout.exe", "git-pcheckout.exe", "coreclr.dll", "LICENSE", "THIRD-PARTY-NOTICES.md",
            "licenses/libgit2.txt", "licenses/dotnet.txt"
        ];
        Assert.All(expected, name => Assert.NotNull(zip.GetEntry($"pcheckout/{name}")));
    }

    private RunResult Install(TestRepo work, string action, string msi, string scope) =>
        wine.Run(work.Root, "msiexec", action, msi, "/qn", scope);

    private int PathEntries(TestRepo work, string key) =>
        wine.Run(work.Root, "reg", "query", key, "/v", "PATH").Output.Split(Folder).Length - 1;

    private int Registrations(TestRepo work) =>
        wine.Run(work.Root, "reg", "query", @"HKLM\Software\Microsoft\Windows\CurrentVersion\Uninstall", "/s")
            .Output.Split('\n')
            .Count(line => line.Contains("DisplayName", StringComparison.Ordinal)
                && line.Contains("pcheckout", StringComparison.Ordinal));

    private string InstalledFiles(TestRepo work) => wine.Run(work.Root, "cmd", "/c", "dir", "/b", Folder).Output.Trim();

    private void AssertNoTrace(TestRepo work)
    {
        Assert.Equal(
            (0, 0, 0), (PathEntries(work, UserVariables), PathEntries(work, MachineVariables), Registrations(work)));
        Assert.DoesNotContain(
            "pcheckout",
            wine.Run(work.Root, "cmd", "/c", "dir", "/b", @"C:\Program Files").AssertSuccess().Output,
            StringComparison.Ordinal);
    }
}
