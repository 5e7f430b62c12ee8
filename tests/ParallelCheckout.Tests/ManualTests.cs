using System.Text.RegularExpressions;
using ParallelCheckout.Tests.Manual;
using ParallelCheckout.Tests.Packaging;

namespace ParallelCheckout.Tests;

/// <summary>
/// The README and docs/ are true where a machine can tell: their commands run, and what they point to exists.
/// </summary>
public sealed partial class ManualTests(ExampleProject project) : IClassFixture<ExampleProject>
{
    private const string FromSource = "dotnet run --project src/ParallelCheckout.Cli -c Release -- ";
    private const string SkipAux = "git config pcheckout.nameRules windows; pcheckout switch awkward";

    /// <summary>How the commands that are too slow to run here begin, and what answers for each.</summary>
    private static readonly Dictionary<string, string> NotRunHere = new()
    {
        ["dotnet pack src/ParallelCheckout.Cli -c Release -o "] = nameof(ToolPackageTests),
        ["dotnet tool install -g pcheckout --source "] = nameof(ToolPackageTests),
        ["installer/build.sh "] = nameof(InstallerTests),
        ["dotnet pack src/ParallelCheckout -c Release -o "] = ".ci/run",
        ["dotnet run -c Release --project benchmarks"] = nameof(BenchmarkSuiteTests),
        ["dotnet test"] = ".ci/run",
        ["powershell -ExecutionPolicy Bypass -File .ci/windows.ps1"] = ".github/workflows/windows.yml",
    };

    /// <summary>The state that the prose before a block takes for granted, by the block's first line.</summary>
    private static readonly Dictionary<string, string> Situations = new()
    {
        ["git config pcheckout.guard false"] = SkipAux,
        ["git config core.symlinks true"] = "git config core.symlinks false; rm latest; pcheckout restore latest",
    };

    public static TheoryData<string, string> Examples =>
        [
            .. Page.All.SelectMany(
                page => page.Blocks.Where(IsShell).Select(block => (page.Name, Script: Runnable(block))))
                .Where(example => example.Script != "")
        ];

    private static IEnumerable<string> ShellLines =>
        Page.All.SelectMany(page => page.Blocks).Where(IsShell).SelectMany(block => block.Lines);

    [Theory]
    [MemberData(nameof(Examples))]
    public void Each_example_runs(string page, string script)
    {
        Needs.Unix();

        var result = project.Run([Situations.GetValueOrDefault(script.Split('\n')[0], ""), script]);

        Assert.True(result.ExitCode == 0, $"An example in {page} fails.\n{result}");
    }

    [Fact]
    public void A_block_fails_with_any_of_its_commands()
    {
        Needs.Unix();

        project.Run(["pcheckout switch nowhere", "pcheckout switch topic"]).AssertExit(128, "nowhere");
    }

    [Fact]
    public void Every_command_is_run_here_or_accounted_for()
    {
        Assert.DoesNotContain(
            ShellLines,
            line => !IsOurs(line) && !NotRunHere.Keys.Any(start => line.StartsWith(start, StringComparison.Ordinal)));
        Assert.DoesNotContain(
            Page.All.SelectMany(page => page.Blocks)
                .Where(block => block.Language is "" or "bash" or "shell")
                .SelectMany(block => block.Lines),
            IsOurs);
        Assert.All(
            NotRunHere.Keys.Concat(Situations.Keys),
            start => Assert.Contains(ShellLines, line => line.StartsWith(start, StringComparison.Ordinal)));
    }

    [Fact]
    public void No_page_for_users_names_a_test_class() => Assert.All(
        Page.All.Where(page => page.Name != "docs/contributing.md"),
        page => Assert.DoesNotMatch(TestClass(), page.Prose));

    [Fact]
    public void Every_link_leads_to_a_file_and_its_heading() =>
        Assert.Empty(Page.All.SelectMany(
            page => page.Links.Where(link => !Resolves(page, link)).Select(link => $"{page.Name}: {link}")));

    [Fact]
    public void The_readme_lists_every_page() =>
        Assert.Empty(Page.All.Skip(1).Select(page => page.Name).Except(new Page("README.md").Links));

    private static bool Resolves(Page page, string link)
    {
        string[] parts = link.Split('#');
        string target = parts[0] == ""
            ? page.FullPath
            : Path.GetFullPath(parts[0], Path.GetDirectoryName(page.FullPath)!);
        return Path.Exists(target) && (parts is not [_, var anchor] || new Page(target).Anchors.Contains(anchor));
    }

    private static bool IsShell(Page.Block block) => block.Language == "sh";

    private static bool IsOurs(string line) =>
        line.StartsWith(FromSource, StringComparison.Ordinal) || OurCommand().IsMatch(line);

    private static string Runnable(Page.Block block) =>
        string.Join('\n', block.Lines.Where(IsOurs)).Replace(FromSource, "pcheckout ", StringComparison.Ordinal);

    [GeneratedRegex(@"^(\w+=\S+ )*(pcheckout|git) ")]
    private static partial Regex OurCommand();

    [GeneratedRegex(@"\b[A-Z]\w+Tests\b")]
    private static partial Regex TestClass();
}
