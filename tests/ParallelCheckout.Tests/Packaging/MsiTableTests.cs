namespace ParallelCheckout.Tests.Packaging;

/// <summary>
/// Windows Installer's rules that Wine does not apply. Each comes from Microsoft's page on the table, or from the
/// consistency check (ICE) that is named.
/// </summary>
[Collection(nameof(ReleaseFiles))]
public sealed class MsiTableTests(Wine wine, ReleaseFiles release)
{
    private MsiTables Tables => new(release.Msi);

    [Fact]
    public void Each_program_file_has_its_own_version_and_a_language()
    {
        var files = Tables.Rows("File").ToDictionary(row => row["FileName"]);
        var programs = Directory.GetFiles(wine.Build).Where(file => Path.GetExtension(file) is ".exe" or ".dll");

        Assert.All(programs, program =>
        {
            var row = files[Path.GetFileName(program)];
            Assert.Matches(@"^\d+\.\d+\.\d+\.\d+$", row["Version"]);
            Assert.Matches("^(0|1033)$", row["Language"]);
        });
        string version = wine.PCheckout(release.Folder, "--version").Output.Split(' ', '-')[1].Trim();
        Assert.StartsWith(version, files["git-pcheckout.exe"]["Version"], StringComparison.Ordinal);
    }

    [Fact]
    public void Exactly_the_files_without_a_version_have_a_hash()
    {
        var unversioned = Tables.Rows("File").Where(row => row["Version"] == "").Select(row => row["File"]).ToList();

        Assert.NotEmpty(unversioned);
        Assert.Equal(unversioned.Order(), Tables.Column("MsiFileHash", "File_").Order());
    }

    [Fact]
    public void An_upgrade_removes_the_old_product_first_and_then_installs_every_file()
    {
        var actions = Tables.Actions("InstallExecuteSequence");

        // ICE63: no action that writes to the script may come between these two.
        Assert.Equal("RemoveExistingProducts", actions[actions.IndexOf("InstallInitialize") + 1]);
        Assert.Contains('a', Tables.Property("REINSTALLMODE"));
    }

    [Theory]
    [InlineData("InstallUISequence")]
    [InlineData("InstallExecuteSequence")]
    public void A_newer_product_is_looked_for_before_the_launch_condition_is_tested(string sequence) =>
        Assert.Equal(["FindRelatedProducts", "LaunchConditions"], Tables.Actions(sequence)[..2]);

    [Fact]
    public void The_upgrade_table_names_this_product_and_only_secure_properties()
    {
        var rows = Tables.Rows("Upgrade");

        // ICE61.
        Assert.All(rows, row => Assert.Equal(Tables.Property("UpgradeCode"), row["UpgradeCode"]));
        Assert.Equal(
            rows.Select(row => row["ActionProperty"]).Order(),
            Tables.Property("SecureCustomProperties").Split(';').Order());
        var newer = rows.Single(row => row["ActionProperty"] == "NEWERFOUND");
        const string OnlyDetect = "2";
        Assert.Equal((Tables.Property("ProductVersion"), OnlyDetect), (newer["VersionMin"], newer["Attributes"]));
    }

    [Fact]
    public void Path_is_changed_inside_the_transaction_in_one_scope_and_changed_back()
    {
        var conditions = Tables.Rows("Component").ToDictionary(row => row["Component"], row => row["Condition"]);
        var changes = Tables.Rows("Environment")
            .Select(row => (row["Name"], row["Value"], conditions[row["Component_"]]));
        string[] order =
            ["InstallInitialize", "RemoveEnvironmentStrings", "WriteEnvironmentStrings", "InstallFinalize"];

        // ICE65: without [~] beside the separator, the rest of PATH would be lost.
        Assert.Equal(
            [("=-PATH", "[~];[INSTALLDIR]", "NOT (ALLUSERS = 1)"), ("=-*PATH", "[~];[INSTALLDIR]", "ALLUSERS = 1")],
            changes);
        Assert.Equal(order, Tables.Actions("InstallExecuteSequence").Intersect(order));
    }

    [Fact]
    public void Each_component_is_unique_64_bit_in_the_feature_and_has_a_key_path()
    {
        var components = Tables.Rows("Component");
        var keyPaths = Tables.Rows("File").ToDictionary(row => row["Component_"], row => row["File"]);
        var folders = Tables.Column("CreateFolder", "Component_").ToList();

        // ICE08, ICE21, ICE80, ICE02 and ICE18.
        Assert.Distinct(components.Select(row => row["ComponentId"]));
        Assert.Equal(
            components.Select(row => row["Component"]).Order(),
            Tables.Column("FeatureComponents", "Component_").Order());
        Assert.All(components, row => Assert.Equal("256", row["Attributes"]));
        Assert.All(components, row => Assert.Equal(keyPaths.GetValueOrDefault(row["Component"], ""), row["KeyPath"]));
        Assert.All(components.Where(row => row["KeyPath"] == ""), row => Assert.Contains(row["Component"], folders));
        Assert.Contains("Template: x64;1033\n", Tables.Summary(), StringComparison.Ordinal);
    }

    [Fact]
    public void The_package_can_install_for_one_user_without_elevation()
    {
        var systemFolders = Tables.Column("Directory", "Directory")
            .Where(id => id.EndsWith("Folder", StringComparison.Ordinal));

        // ICE105.
        Assert.Equal(("2", "1"), (Tables.Property("ALLUSERS"), Tables.Property("MSIINSTALLPERUSER")));
        Assert.Equal(["ProgramFiles64Folder"], systemFolders);
        Assert.All(["CustomAction", "ServiceInstall", "Registry"], table => Assert.Empty(Tables.Rows(table)));
        Assert.Contains("Version: 500 ", Tables.Summary(), StringComparison.Ordinal);
    }
}
