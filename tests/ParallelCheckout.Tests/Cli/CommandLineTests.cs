using System.Text.Json;
using ParallelCheckout.Cli.Commands;
using ParallelCheckout.Tests.Commands;

namespace ParallelCheckout.Tests.Cli;

public sealed class CommandLineTests(Branches branches) : IClassFixture<Branches>
{
    [Theory]
    [InlineData("checkout --patch topic", "--patch")]
    [InlineData("checkout topic -p", "-p")]
    [InlineData("checkout -qp topic", "-qp")]
    [InlineData("checkout --force=yes topic", "--force=yes")]
    [InlineData("checkout --unified=3 topic", "--unified=3")]
    [InlineData("switch --no-overwrite-ignore x", "--no-overwrite-ignore")]
    [InlineData("switch --track=sideways -c x", "sideways")]
    [InlineData("reset --soft topic", "--soft")]
    [InlineData("merge --verify-signatures topic", "--verify-signatures")]
    [InlineData("--bare checkout topic", "--bare")]
    [InlineData("--workers 2 checkout topic", "after its name")]
    [InlineData("blame a", "blame")]
    [InlineData("switch topic main", "main")]
    [InlineData("resume now", "now")]
    [InlineData("switch -c", "-c")]
    [InlineData("switch --workers 0 topic", "--workers")]
    [InlineData("switch --workers many topic", "many")]
    [InlineData("switch --name-rules=dos topic", "auto|windows|posix")]
    [InlineData("-C", "-C")]
    public void What_is_not_supported_is_refused_by_name(string command, string mention)
    {
        using var repo = branches.Copy();

        repo.PCheckout(command.Split(' ')).AssertExit(129, mention);

        Assert.Equal("ref: refs/heads/main\n", repo.Read(".git/HEAD"));
        Assert.Equal("1\n", repo.Read("a"));
    }

    [Theory]
    [InlineData("@list")]
    [InlineData("[a]")]
    [InlineData("checkout")]
    [InlineData("true")]
    public void An_operand_is_taken_as_it_is(string name)
    {
        using var repo = TestRepo.Create()
            .Commit("main", (name, "kept\n"), ("-f", "kept\n"))
            .Checkout("main")
            .Delete(name)
            .Delete("-f");

        repo.PCheckout("checkout", "-q", name).AssertSuccess();
        repo.PCheckout("checkout", "--", "-f").AssertSuccess();

        repo.AssertClean();
    }

    [Fact]
    public void Global_options_add_up_and_leave_the_same_letters_to_switch()
    {
        using var repo = branches.Copy();

        repo.At("..")
            .PCheckout("-C", "repo", "-c", "core.autocrlf=true", "-C", "d", "switch", "-C", "x", "topic")
            .AssertSuccess();

        Assert.Equal("2\r\n", repo.Read("a"));
        Assert.Equal("x", repo.GitText("branch", "--show-current"));
    }

    [Fact]
    public void A_folder_that_is_missing_or_no_repository_is_fatal()
    {
        using var folder = TestRepo.Empty();

        folder.PCheckout("-C", "missing", "switch", "main").AssertExit(128, "missing");
        folder.PCheckout("switch", "main").AssertExit(128, "repository");
    }

    [Fact]
    public void Every_command_is_listed_and_has_help_with_examples()
    {
        using var folder = TestRepo.Empty();
        string overview = folder.PCheckout("--help").AssertSuccess().Output;

        Assert.All(CommandList.CreateAll(), command =>
        {
            string help = folder.PCheckout("help", command.Name).AssertSuccess().Output;
            Assert.Contains($"\n  {command.Name} ", overview, StringComparison.Ordinal);
            Assert.Contains($"Usage:\n  pcheckout {command.Name}", help, StringComparison.Ordinal);
            Assert.Contains("Examples:\n  pcheckout ", help, StringComparison.Ordinal);
        });
    }

    [Fact]
    public void The_JSON_report_is_all_that_standard_output_holds()
    {
        using var repo = branches.Copy().Hook("post-checkout", "echo noise");

        var report = JsonDocument.Parse(
            repo.PCheckout("switch", "--json", "--workers", "3", "topic").AssertSuccess().Output).RootElement;

        Assert.Equal(
            (1, "switch", false),
            (Number("schemaVersion"),
             report.GetProperty("command").GetString(),
             report.GetProperty("dryRun").GetBoolean()));
        Assert.Equal((5, 2, 17), (Number("filesWritten"), Number("filesRemoved"), Number("bytesWritten")));
        Assert.InRange(Number("workers"), 1, 3);
        Assert.NotEmpty(report.GetProperty("workersReason").GetString()!);
        Assert.NotEmpty(report.GetProperty("workTreeStorage").GetString()!);
        Assert.NotEmpty(report.GetProperty("phases").EnumerateArray());

        int Number(string name) => report.GetProperty(name).GetInt32();
    }

    [Theory]
    [InlineData("switch -c x topic")]
    [InlineData("switch -c x")]
    [InlineData("checkout topic -- .")]
    [InlineData("reset --hard topic")]
    [InlineData("merge --ff-only topic")]
    [InlineData("export topic out")]
    public void A_dry_run_counts_and_changes_nothing(string command)
    {
        using var repo = branches.Copy();
        string before = repo.Snapshot();

        var result = repo.PCheckout([.. command.Split(' ')[..1], "--dry-run", .. command.Split(' ')[1..]])
            .AssertSuccess();

        Assert.StartsWith("Would write ", result.Output, StringComparison.Ordinal);
        Assert.Equal("", result.Error);
        Assert.Equal(before, repo.Snapshot());
        Assert.False(repo.Exists(".git/hooks/log"));
    }

    [Fact]
    public void A_dry_run_refuses_what_the_real_run_would()
    {
        using var repo = branches.Copy("write new mine");

        repo.PCheckout("switch", "--dry-run", "topic").AssertExit(1, "new");
    }

    [Fact]
    public void An_interrupt_before_any_change_leaves_nothing_behind()
    {
        using var repo = branches.Copy();
        string before = repo.Snapshot();

        repo.PCheckout(
            session => session with { Invocation = session.Invocation with { Cancellation = new(canceled: true) } },
            "switch",
            "topic")
            .AssertExit(130);

        Assert.Equal(before, repo.Snapshot());
        Assert.False(repo.Exists(".git/index.lock"));
    }

    [Theory]
    [InlineData("resume")]
    [InlineData("abort")]
    [InlineData("abort --quit")]
    public void Recovery_with_nothing_to_recover_is_refused(string command)
    {
        using var repo = branches.Copy();

        repo.PCheckout(command.Split(' ')).AssertExit(1);
    }
}
