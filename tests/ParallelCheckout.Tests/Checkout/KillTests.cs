namespace ParallelCheckout.Tests.Checkout;

/// <summary>
/// Kills the real process. strace delivers the signal at a chosen system call, so every step is reached on every run.
/// </summary>
public sealed class KillTests(SwitchFixture fixture) : IClassFixture<SwitchFixture>
{
    [Theory]
    [InlineData("rename,renameat,renameat2")]
    [InlineData("unlinkat")]
    [InlineData("unlink")]
    [InlineData("mkdirat,symlinkat")]
    public void After_kill_9_at_any_step_resume_and_abort_both_end_right(string calls)
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Runs only on Linux.");
        Needs.Program("strace");
        foreach (string call in calls.Split(','))
        {
            for (int n = 1; KillAndSettle(call, n); n++)
            {
            }
        }
    }

    [Fact]
    public void A_file_cut_off_by_a_kill_is_saved_and_written_again()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Runs only on Linux.");
        using var repo = fixture.Copy().Config("pcheckout.rewriteInPlace", "false");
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

    /// <summary>False when the switch ended before the call was made that often.</summary>
    private bool KillAndSettle(string call, int count)
    {
        using var repo = fixture.Copy();
        if (Traced(repo, "-e", $"trace=?{call}", "-e", $"inject=?{call}:signal=KILL:when={count}").ExitCode == 0)
        {
            fixture.AssertEnded(repo, "resume");
            return false;
        }

        bool unfinished = repo.Exists(".git/pcheckout/journal");
        bool committed = !unfinished && repo.Read(".git/HEAD").Contains("made", StringComparison.Ordinal);
        foreach (string how in new[] { "resume", "abort" })
        {
            using var copy = repo.Copy();
            var result = copy.PCheckout(how);
            fixture.AssertEnded(copy, unfinished ? how : committed ? "resume" : "abort", $"{call} {count}: {result}");
            Assert.True(!unfinished || result.ExitCode == 0, result.ToString());
        }

        return true;
    }
}
