using ParallelCheckout.Tests.Commands;

namespace ParallelCheckout.Tests.Cli;

public sealed class CompletionTests(Branches branches) : IClassFixture<Branches>
{
    [Theory]
    [InlineData("", "sw", "switch")]
    [InlineData("", "sta", "stage stash status")]
    [InlineData("-c alias.stand=log", "stan", "stand")]
    [InlineData("commit", "--ame", "--amend")]
    [InlineData("-c alias.run=!echo run", "--", "")]
    [InlineData("switch", "", "main origin/remote origin/topic remote topic v1 v2")]
    [InlineData("-c a.b=c -C d checkout -f", "to", "topic")]
    [InlineData("restore --source", "v", "v1 v2")]
    [InlineData("switch", "--det", "--detach")]
    [InlineData("switch --name-rules", "", "auto posix windows")]
    [InlineData("switch -c", "", "")]
    [InlineData("restore", "", "")]
    [InlineData("checkout main --", "", "")]
    public void Candidates_follow_from_the_words_before(string before, string word, string expected)
    {
        using var repo = branches.Copy();

        var result = repo.PCheckout(
            ["completion", "--word", $":{word}", "--", .. before.Split(' ', StringSplitOptions.RemoveEmptyEntries)])
            .AssertSuccess();

        Assert.Equal(expected, result.Output.Replace('\n', ' ').Trim());
    }

    [Theory]
    [InlineData(
        "bash",
        "COMP_WORDS=(pcheckout switch to); COMP_CWORD=2; _pcheckout; printf '%s\\n' \"${COMPREPLY[@]}\"",
        "to\\$\\(id\\)\ntopic\n")]
    [InlineData(
        "zsh",
        "compadd() { print -rl -- ${(P)2} }; words=(pcheckout switch to); CURRENT=3; PREFIX=to; _pcheckout",
        "to$(id)\ntopic\n")]
    public void The_script_offers_branch_names_as_text(string shell, string tab, string expected)
    {
        Needs.Unix();
        using var repo = branches.Copy("branch to$(id)");
        string script = "PATH=\"$0:$PATH\"; compdef() { :; }\n"
            + $"{repo.PCheckout("completion", shell).AssertSuccess().Output}\n{tab}";

        Assert.Equal(
            expected,
            RunResult.Of(Needs.Program(shell), repo.Root, ["-c", script, AppContext.BaseDirectory])
                .AssertSuccess().Output);
    }

    [Fact]
    public void PowerShell_completes_a_branch_name()
    {
        Wine.SkipInside("PowerShell");
        string shell = Needs.Program(OperatingSystem.IsWindows() ? "powershell" : "pwsh");
        using var repo = branches.Copy();
        const string Script = "pcheckout completion powershell | Out-String | Invoke-Expression; "
            + "(TabExpansion2 'pcheckout switch to' 19).CompletionMatches.CompletionText";
        var path = new Dictionary<string, string?>
        {
            ["PATH"] = $"{AppContext.BaseDirectory}{Path.PathSeparator}{Environment.GetEnvironmentVariable("PATH")}"
        };

        Assert.Equal(
            "topic",
            RunResult.Of(shell, repo.Root, ["-NoProfile", "-Command", Script], environment: path)
                .AssertSuccess()
                .Output.Trim());
    }
}
