namespace ParallelCheckout.Tests.Checkout;

/// <summary>
/// Kills the real process. strace delivers the signal at a chosen system call, so every step is reached on every run.
/// </summary>
public sealed class KillTests(SwitchFixture fixture) : IClassFixture<SwitchFixture>
{
    private enum Stage
    {
        NotBegun,
        Unfinished,
        Committed,
    }

    [Theory]
    [InlineData("rename,renameat,renameat2", 3, 1)]
    [InlineData("unlinkat", 5, 0)]
    [InlineData("unlink", 1, 1)]
    [InlineData("mkdirat,symlinkat", 5, 0)]
    public void After_kill_9_at_any_step_resume_and_abort_both_end_right(
        string calls, int leastUnfinished, int leastCommitted)
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Runs only on Linux.");
        List<Stage> reached = [];
        foreach (string call in calls.Split(','))
        {
            for (int n = 1; KillAndSettle(call, n) is { } stage; n++)
            {
                reached.Add(stage);
            }
        }

        Assert.InRange(reached.Count(stage => stage == Stage.Unfinished), leastUnfinished, 50);
        Assert.InRange(reached.Count(stage => stage == Stage.Committed), leastCommitted, 50);
    }

    [Fact]
    public void A_file_cut_off_by_a_kill_is_saved_and_written_again()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Runs only on Linux.");
        using var repo = fixture.Copy();
        Traced(repo, "-P", repo.PathOf("changed.txt"), "-e", "inject=write,pwrite64:signal=KILL").AssertExit(137);

        repo.PCheckout("resume").AssertExit(0, "changed.txt");

        fixture.AssertEnded(repo, "resume");
    }

    [Fact]
    public void Ctrl_C_stops_with_130_and_leaves_an_operation_that_resumes()
    {
        using var repo = fixture.Copy();
        using var interrupt = new CancellationTokenSource();
        var watch = WatchedWorkTree.With((verb, _) => (verb == "write" ? interrupt : null)?.Cancel());

        repo.PCheckout(
            session => watch(session with { Invocation = session.Invocation with { Cancellation = interrupt.Token } }),
            SwitchFixture.Command)
            .AssertExit(130, "pcheckout resume");
        repo.PCheckout("resume").AssertSuccess();

        fixture.AssertEnded(repo, "resume");
    }

    private static RunResult Traced(TestRepo repo, params string[] options) => RunResult.Of(
        Needs.Program("strace"),
        repo.Root,
        ["-f", "-o", "/dev/null", .. options, TestRepo.Executable, .. SwitchFixture.Command, "--workers=1"],
        environment: new Dictionary<string, string?> { ["DOTNET_EnableDiagnostics"] = "0" });

    /// <summary>Null when the switch ended before the call was made that often.</summary>
    private Stage? KillAndSettle(string call, int count)
    {
        using var repo = fixture.Copy();
        var killed = Traced(repo, "-e", $"trace=?{call}", "-e", $"inject=?{call}:signal=KILL:when={count}");
        if (killed.ExitCode == 0)
        {
            fixture.AssertEnded(repo, "resume");
            return null;
        }

        killed.AssertExit(137);
        bool hasMoved = repo.Read(".git/HEAD").Contains("made", StringComparison.Ordinal);
        var stage = repo.Exists(".git/pcheckout/journal") ? Stage.Unfinished
            : hasMoved ? Stage.Committed
            : Stage.NotBegun;
        foreach (string how in new[] { "resume", "abort" })
        {
            using var copy = repo.Copy();
            var result = copy.PCheckout(how);
            string end = stage switch { Stage.Unfinished => how, Stage.Committed => "resume", _ => "abort" };
            fixture.AssertEnded(copy, end, $"{call} {count}: {result}");
            Assert.True(stage != Stage.Unfinished || result.ExitCode == 0, result.ToString());
        }

        return stage;
    }
}
