using ParallelCheckout.Cli.Output;
using ParallelCheckout.Tests.Commands;

namespace ParallelCheckout.Tests.Cli;

public sealed class TerminalTests(Branches branches) : IClassFixture<Branches>
{
    [Theory]
    [InlineData(@"\msys-1888ae32e00d56aa-pty0-to-master", true)]
    [InlineData(@"\cygwin-e022582115c10879-pty4-from-master", true)]
    [InlineData(@"\msys-1888ae32e00d56aa-3412-pipe-0x1", false)]
    [InlineData(@"\Win32Pipes.000012a4.00000002", false)]
    [InlineData(@"\my-pty", false)]
    public void Only_the_pty_pipes_of_mintty_count_as_a_terminal(string name, bool expected) =>
        Assert.Equal(expected, Terminal.IsPtyPipe(name));

    [Theory]
    [InlineData(null, "xterm", true)]
    [InlineData("", null, true)]
    [InlineData("1", "xterm", false)]
    [InlineData(null, "dumb", false)]
    public void Colour_follows_NO_COLOR_and_TERM(string? noColor, string? term, bool coloured)
    {
        using var folder = TestRepo.Empty();

        var result = folder.PCheckout(
            session =>
                session with { Terminal = session.Terminal with { ErrorDisplay = Terminal.DisplayFor(noColor, term) } },
            "nonsense");

        Assert.Equal(coloured, result.Error.Contains('\e'));
    }

    [Theory]
    [InlineData(0, 0, 0, "Writing: 0")]
    [InlineData(50, 200, 3 << 20, "Writing: 25% (50/200), 3.0 MiB | 1.5 MiB/s")]
    [InlineData(7, 7, 5L << 30, "Writing: 100% (7/7), 5.00 GiB | 2.50 GiB/s")]
    public void The_progress_line_has_files_bytes_and_rate(long files, long total, long bytes, string expected) =>
        Assert.Equal(
            expected, ProgressLine.Format(new ProgressState("Writing", files, total, bytes), TimeSpan.FromSeconds(2)));

    [Fact]
    public void Redirected_output_is_plain_unless_progress_is_asked_for()
    {
        using var repo = branches.Copy();

        Assert.Equal("Switched to branch 'topic'\n", repo.PCheckout("switch", "topic").Error);
        Assert.Equal("", repo.PCheckout("switch", "-q", "main").Error);
        Assert.Matches(
            @"^[^\r]*Updating files: 100% \(7/7\).*\nSwitched to branch 'topic'\n$",
            repo.PCheckout("switch", "--no-progress", "--progress", "topic").Error);
    }

    [Fact]
    public void A_commit_message_cannot_drive_the_terminal()
    {
        using var repo = branches.Copy("commit --allow-empty -mé\e[2J");

        Assert.EndsWith(" é?[2J\n", repo.PCheckout("reset", "--hard").Output, StringComparison.Ordinal);
    }

    [Fact]
    public void The_real_process_shares_one_log_file_between_its_streams()
    {
        Needs.Unix();
        using var repo = branches.Copy();

        RunResult.Of(
            "sh",
            repo.Root,
            ["-c", "{ echo first; \"$0\" switch --json topic; echo last; } >../log 2>&1", TestRepo.Executable])
            .AssertSuccess();

        Assert.Matches(@"^first\nSwitched to branch 'topic'\n\{(?s:.*)\}\nlast\n$", repo.Read("../log"));
    }

    [Fact]
    public void SIGTERM_stops_a_switch_in_a_state_that_resume_finishes()
    {
        Needs.Unix();

        // The filter signals pcheckout, whose id the shell wrote down, and then waits to be stopped.
        using var repo = TestRepo.Create()
            .Commit("main", ("a", "1\n"))
            .Commit("topic", ("a", "2\n"), (".gitattributes", "a filter=stop\n"))
            .Checkout("main");
        const string Script =
            "echo $$ >../pid; exec \"$0\" -c 'filter.stop.smudge=kill -TERM $(cat ../pid); exec sleep 60' switch topic";

        RunResult.Of("sh", repo.Root, ["-c", Script, TestRepo.Executable]).AssertExit(130, "resume");

        repo.PCheckout("-c", "filter.stop.smudge=cat", "resume").AssertSuccess();
        Assert.Equal("2\n", repo.Read("a"));
        repo.AssertClean();
    }
}
