using System.Text.RegularExpressions;

namespace ParallelCheckout.Tests.Manual;

/// <summary>Holds the table of flags in docs/compatibility.md to the program and to git.</summary>
public sealed partial class CompatibilityTests
{
    private const string AllOthers = "all others";

    public static TheoryData<string> Commands =>
    [
        "clone", "checkout", "switch", "restore", "reset", "merge", "pull", "rebase", "cherry-pick", "revert",
        "stash push", "stash apply", "clean", "worktree add", "sparse-checkout set", "grep",
    ];

    [Theory]
    [MemberData(nameof(Commands))]
    public void Each_of_gits_flags_is_listed_as_the_program_treats_it(string command)
    {
        using var repo = TestRepo.Create();
        Needs.That(
            repo.GitText("version").StartsWith("git version 2.56.", StringComparison.Ordinal),
            "git 2.56, which the page describes");
        string[] cells = new Page("docs/compatibility.md").Prose
            .Split('\n')
            .Single(line => line.StartsWith($"| `{command}` |", StringComparison.Ordinal))
            .Split('|', StringSplitOptions.TrimEntries);
        string[] supported = [.. Page.CodeIn(cells[2])], refused = [.. Page.CodeIn(cells[3])];
        var usage = repo.Git([.. command.Split(' '), "-h"]);
        var flags = UsageLine()
            .Matches(usage.Output + usage.Error)
            .Select(match => (Short: match.Groups[1].Value,
                Long: match.Groups[2].Value.Replace("[no-]", "", StringComparison.Ordinal)))
            .ToList();

        Assert.NotEmpty(flags);
        Assert.All(flags, flag =>
        {
            string name = flag.Long == "" ? flag.Short : flag.Long;
            Assert.True(
                cells[2] == AllOthers || supported.Contains(name) || refused.Contains(name), $"{name} is not listed.");
            Assert.All(
                new[] { flag.Short, flag.Long }.Except([""]),
                spelling => Assert.Equal(refused.Contains(name), IsRefused(command, spelling)));
        });
        Assert.DoesNotContain(supported, flag => IsRefused(command, flag));
        Assert.DoesNotContain(refused, flag => !IsRefused(command, flag));
    }

    /// <summary>
    /// Outside a repository, and with a value that names nothing, a flag that is accepted fails for another reason.
    /// </summary>
    private static bool IsRefused(string command, string flag)
    {
        using var folder = TestRepo.Empty();
        var result = folder.PCheckout([.. command.Split(' '), flag, "0"]);
        return result.ExitCode == 129 && result.Error.Contains($"'{flag}' is not supported", StringComparison.Ordinal);
    }

    [GeneratedRegex(@"^ {4}(?=--|-\w\b)(-\w\b)?(?:, )?(--[\w\[\]-]*\w)?", RegexOptions.Multiline)]
    private static partial Regex UsageLine();
}
