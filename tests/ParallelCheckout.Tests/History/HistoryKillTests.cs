namespace ParallelCheckout.Tests.History;

/// <summary>
/// Kills the real process at each of its steps, as <see cref="Checkout.KillTests"/> does for a switch.
/// </summary>
public sealed class HistoryKillTests(Forks forks) : IClassFixture<Forks>
{
    private const SnapshotParts Compared = SnapshotParts.Checkout | SnapshotParts.Refs;

    /// <summary>Every step takes minutes, so they are all tried only with PCHECKOUT_HUGE_TESTS=1.</summary>
    private static readonly int Stride = Needs.RunsHugeTests ? 1 : 7;

    [Theory]
    [InlineData("git checkout topic; write keep mine; write d/x main", "rebase --autostash main")]
    [InlineData("git checkout clash; write keep mine", "rebase --autostash main")]
    [InlineData("write keep mine", "merge clash")]
    public void After_a_kill_resume_finishes_the_command_and_abort_undoes_it(string steps, string command)
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Runs only on Linux.");
        using var start = forks.Copy(steps);
        using var end = start.Copy();
        int exitCode = end.PCheckout(command.Split(' ')).ExitCode;
        string before = start.HistorySnapshot(Compared), after = end.HistorySnapshot(Compared);
        int recovered = 0;
        foreach (string call in new[] { "rename", "renameat", "renameat2", "unlink", "unlinkat", "rmdir", "ftruncate" })
        {
            for (int count = Math.Min(Stride, 2); ; count += Stride)
            {
                using var repo = start.Copy();
                if (KillAt(repo, call, count, command).ExitCode == exitCode)
                {
                    break;
                }

                recovered += AssertRecovers(repo, before, after, $"{call} {count}") ? 1 : 0;
            }
        }

        TestContext.Current.TestOutputHelper!.WriteLine($"{recovered} kills left a journal.");
        Assert.NotEqual(0, recovered);
    }

    /// <summary>The git processes that pcheckout starts are left alone.</summary>
    private static RunResult KillAt(TestRepo repo, string call, int count, string command) => RunResult.Of(
        Needs.Program("strace"),
        repo.Root,
        [
            "-f", "-b", "execve", "-o", "/dev/null", "-e", $"trace=?{call}", "-e",
            $"inject=?{call}:signal=KILL:when={count}",
            TestRepo.Executable, .. command.Split(' '), "--workers=1",
        ],
        environment: new Dictionary<string, string?> { ["DOTNET_EnableDiagnostics"] = "0" });

    /// <returns>False when the kill came before the first change or after the last.</returns>
    private static bool AssertRecovers(TestRepo repo, string before, string after, string moment)
    {
        bool isUnfinished = repo.Exists(".git/pcheckout/journal");
        foreach (var (how, expected) in new[] { ("resume", after), ("abort", before) })
        {
            using var copy = repo.Copy();
            var result = copy.PCheckout(how);
            string state = copy.HistorySnapshot(Compared);
            Snapshots.AssertEqual(
                isUnfinished ? expected : state == before ? before : after, state, $"{moment}: {result}");
        }

        return isUnfinished;
    }
}
