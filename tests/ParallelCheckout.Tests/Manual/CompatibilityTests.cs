using System.Text.RegularExpressions;

namespace ParallelCheckout.Tests.Manual;

/// <summary>Holds the table of flags in docs/compatibility.md to the program and to git.</summary>
public sealed partial class CompatibilityTests
{
    public static TheoryData<string> Commands =>
    [
        "clone", "checkout", "switch", "restore", "reset", "merge", "pull", "rebase", "cherry-pick", "revert",
        "stash push", "stash apply", "clean", "worktree add", "worktree remove", "sparse-checkout set", "grep",
    ];

    [Theory]
    [MemberData(nameof(Commands))]
    public void The_flags_that_are_listed_are_those_that_go_to_git(string command)
    {
        using var repo = TestRepo.Create();
        Needs.That(
            repo.GitText("version").StartsWith("git version 2.56.", StringComparison.Ordinal),
            "git 2.56, which the page describes");
        var listed = new Page("docs/compatibility.md").Prose
            .Split('\n')
            .Where(line => line.StartsWith($"| `{command}` |", StringComparison.Ordinal))
            .SelectMany(line => Page.CodeIn(line).Skip(1));
        var usage = repo.Git([.. command.Split(' '), "-h"]);
        var flags = UsageLine()
            .Matches(usage.Output + usage.Error)
            .Select(match => new[] { match.Groups[2].Value, match.Groups[1].Value }
                .Select(spelling => spelling.Replace("[no-]", "", StringComparison.Ordinal))
                .Except([""])
                .ToArray())
            .Where(spellings => spellings.Length > 0)
            .ToList();

        Assert.NotEmpty(flags);
        string refused = Sorted(flags
            .Where(spellings => spellings.Any(spelling => IsRefused(command, spelling)))
            .Select(spellings => spellings[0]));
        Assert.True(Sorted(listed) == refused, $"The row should be: | `{command}` | {refused} |");
    }

    private static string Sorted(IEnumerable<string> flags) =>
        string.Join(' ', flags.Order(StringComparer.Ordinal).Select(flag => $"`{flag}`"));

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
