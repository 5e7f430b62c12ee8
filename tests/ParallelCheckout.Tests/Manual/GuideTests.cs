using System.Text.RegularExpressions;

namespace ParallelCheckout.Tests.Manual;

/// <summary>Types the guide's transcripts into one shell, from the top, as a new user would.</summary>
public sealed class GuideTests
{
    private const string Prompt = "$ ";
    private const string NextStep = "\u001e";

    [Fact]
    public void Each_step_prints_what_the_guide_shows()
    {
        // An older git does the merging itself, in its own words.
        Needs.GitVersion(2, 45);

        Assert.All(Follow(), step => Assert.True(
            Regex.IsMatch(step.Printed, $@"\A{Pattern(step.Shown)}\z"),
            $"$ {step.Command}\nThe guide shows:\n{string.Join('\n', step.Shown)}\nIt printed:\n{step.Printed}"));
    }

    [Fact]
    public void Only_the_steps_that_are_shown_failing_fail() =>
        Assert.All(Follow(), step => Assert.True(
            step.Failed == step.Shown.Any(line => line.Split(' ')[0] is "error:" or "fatal:"),
            $"$ {step.Command}\n{step.Printed}"));

    /// <summary>"..." stands for any text in a line, or alone for any lines.</summary>
    private static string Pattern(string[] shown) => string.Concat(shown.Select(line => line == "..."
        ? @"(.*\n)*"
        : $@"\s*{Regex.Escape(line).Replace(@"\.\.\.", ".*", StringComparison.Ordinal)}\s*\n"));

    private static List<(string Command, string[] Shown, string Printed, bool Failed)> Follow()
    {
        Needs.Unix();
        string[][] steps =
        [
            .. new Page("docs/guide.md").Blocks.Where(block => block.Language == "console")
                .SelectMany(block => $"\n{string.Join('\n', block.Lines)}".Split($"\n{Prompt}").Skip(1))
                .Select(step => step.Split('\n'))
        ];
        using var checkout = TestRepo.Empty()
            .Link("examples", Path.Combine(Wine.SourceFolder, "examples"))
            .Write("../gitconfig", "[include]\npath = ~/.gitconfig\n[pcheckout]\nhandOver\n");
        string script = string.Concat(steps.Select(step => $"{step[0]}\nprintf '{NextStep}%d{NextStep}' $?\n"));
        var result = RunResult.Of(
            "sh", checkout.Root, ["-c", $"exec 2>&1\n{script}"], environment: new Dictionary<string, string?>
            {
                ["PATH"] = $"{Path.GetDirectoryName(TestRepo.Executable)}:{Environment.GetEnvironmentVariable("PATH")}",
                ["GIT_CONFIG_GLOBAL"] = checkout.PathOf("../gitconfig"),
                ["GIT_ALLOW_PROTOCOL"] = "file",
            });

        // A terminal writes over a line of progress.
        string[] parts = Regex.Replace(result.Output, $"[^\n{NextStep}]*\r", "").Split(NextStep);

        Assert.NotEmpty(steps);
        return [.. steps.Select((step, i) => (step[0], step[1..], parts[2 * i], parts[(2 * i) + 1] != "0"))];
    }
}
