using System.Text.RegularExpressions;
using ParallelCheckout.Tests.Manual;

namespace ParallelCheckout.Tests;

public sealed partial class ArchitectureTests
{
    private const int WidestLine = 120;

    private static readonly string Library = Path.Combine(Wine.SourceFolder, "src", "ParallelCheckout");

    /// <summary>The folders in the order of the table in the manual, highest first.</summary>
    private static List<string> Folders =>
        [.. TableRow().Matches(new Page("docs/architecture.md").Prose).Select(row => row.Groups[1].Value)];

    [Fact]
    public void The_manual_lists_every_folder() => Assert.Equal(
        Directory.GetDirectories(Library).Select(Path.GetFileName).Except(["bin", "obj"]).Order(), Folders.Order());

    [Fact]
    public void A_folder_imports_only_from_those_below_it()
    {
        var folders = Folders;
        var upward =
            from folder in folders
            from file in Sources(Path.Combine(Library, folder))
            from import in Import().Matches(File.ReadAllText(file))
            where folders.IndexOf(import.Groups[1].Value) is >= 0 and int place && place < folders.IndexOf(folder)
            select $"{Path.GetRelativePath(Library, file)}: {import.Value}";

        Assert.Empty(upward);
    }

    [Theory]
    [InlineData("Planning")]
    [InlineData("Naming")]
    public void Planning_and_naming_do_no_input_or_output(string folder) => Assert.All(
        Sources(Path.Combine(Library, folder)), file => Assert.DoesNotMatch(InputOrOutput(), File.ReadAllText(file)));

    [Fact]
    public void Only_the_helper_that_waits_for_held_files_renames() => Assert.Equal(
        ["OwnFiles.cs"],
        Sources(Library).Where(file => Renaming().IsMatch(File.ReadAllText(file))).Select(Path.GetFileName));

    [Theory]
    [InlineData("src")]
    [InlineData("tests")]
    [InlineData("benchmarks")]
    [InlineData("examples")]
    public void A_line_reads_without_scrolling(string folder) => Assert.Empty(
        from file in Sources(Path.Combine(Wine.SourceFolder, folder))
        from line in File.ReadLines(file).Index()
        where line.Item.Length > WidestLine && !file.EndsWith("Samples.cs", StringComparison.Ordinal)
        select $"{Path.GetFileName(file)}:{line.Index + 1}");

    private static IEnumerable<string> Sources(string folder) => Directory
        .EnumerateFiles(folder, "*.cs", SearchOption.AllDirectories)
        .Where(file => !Path.GetRelativePath(folder, file).Split(Path.DirectorySeparatorChar).Contains("obj"));

    [GeneratedRegex(@"^\| `(\w+)/` \|", RegexOptions.Multiline)]
    private static partial Regex TableRow();

    [GeneratedRegex(@"(?<=^using (?:static )?ParallelCheckout\.)(\w+)", RegexOptions.Multiline)]
    private static partial Regex Import();

    [GeneratedRegex(@"(?<![.\w])(File|Directory)\.[A-Z]|\b(IWorkTree|IRepository|ObjectStore|ObjectReader)\b")]
    private static partial Regex InputOrOutput();

    [GeneratedRegex(@"\b(File|Directory)\.(Move|Replace)\(")]
    private static partial Regex Renaming();
}
