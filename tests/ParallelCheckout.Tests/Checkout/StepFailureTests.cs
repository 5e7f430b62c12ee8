namespace ParallelCheckout.Tests.Checkout;

/// <summary>
/// Stops a reset of a conflicted merge at each call that changes the git directory: the journal, the index, the refs,
/// the merge's state and the start of the hook. strace makes the call fail, or kills the process in it.
/// </summary>
public sealed class StepFailureTests
{
    private const SnapshotParts Compared = SnapshotParts.Checkout | SnapshotParts.Refs;
    private const string Hook = ".git/hooks/post-checkout";

    private static readonly string[] MergeFiles = ["MERGE_HEAD", "MERGE_MSG", "MERGE_MODE", "AUTO_MERGE"];

    [Theory]
    [InlineData("error=ENOSPC", "rename,renameat,renameat2", "reset --hard other", 3)]
    [InlineData("error=EIO", "unlink", "checkout -f -B next other", 5)]
    [InlineData("signal=KILL", "rename,renameat,renameat2", "checkout -f -B next other", 4)]
    [InlineData("signal=KILL", "unlink", "reset --hard other", 5)]
    public void Resume_finishes_every_step_and_abort_undoes_it(
        string fault, string calls, string command, int leastStops)
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Runs only on Linux.");
        using var start = Conflicted();
        using var finished = start.Copy().Setup(command.Split(' '));
        string before = State(start, SnapshotParts.Index | SnapshotParts.Refs), after = State(finished, Compared);
        int stops = 0;
        foreach (string call in calls.Split(','))
        {
            for (int count = 1; ; count++)
            {
                using var repo = start.Copy();
                var result = Traced(repo, $"?{call}", $"{fault}:when={count}", command);
                if (!repo.Read("../trace")
                    .Contains(fault == "signal=KILL" ? "SIGKILL" : "INJECTED", StringComparison.Ordinal))
                {
                    Snapshots.AssertEqual(after, State(repo, Compared), result.ToString());
                    break;
                }

                stops += Settle(repo, before, after, $"{call} {count}: {result}") ? 1 : 0;
            }
        }

        Assert.InRange(stops, leastStops, 30);
    }

    [Fact]
    public void A_hook_that_cannot_start_or_fails_leaves_the_switch_done()
    {
        using var twins = new TwinRepos(Conflicted(), Conflicted())
            .Both(repo => repo.Write(Hook, "#!/bin/sh\nexit 3\n"));

        twins.Run("checkout", "-f", "other").AssertExit(1);
        twins.Both(repo => repo.Write(Hook, "#!/no/such/interpreter\n")).Run("checkout", "main").AssertExit(1);

        Assert.False(twins.Subject.Exists(".git/index.lock"));
    }

    /// <summary>False if the operation had not begun, or had ended.</summary>
    private static bool Settle(TestRepo repo, string before, string after, string context)
    {
        bool canAbort = repo.Exists(".git/pcheckout/journal");
        if (!canAbort && !repo.Exists(".git/pcheckout/done"))
        {
            return false;
        }

        if (canAbort)
        {
            using var copy = repo.Copy();
            copy.PCheckout("abort").AssertSuccess();
            Snapshots.AssertEqual(before, State(copy, SnapshotParts.Index | SnapshotParts.Refs), context);
        }

        repo.PCheckout("resume").AssertSuccess();
        Snapshots.AssertEqual(after, State(repo, Compared), context);
        Assert.Empty(Directory.GetFiles(repo.PathOf(".git"), "*.lock", SearchOption.AllDirectories));
        return true;
    }

    private static string State(TestRepo repo, SnapshotParts parts) => repo.Snapshot(parts | SnapshotParts.Head)
        + string.Concat(MergeFiles.Append("hook-ran")
            .Where(name => repo.Exists($".git/{name}"))
            .Select(name => $"{name}: {repo.Read($".git/{name}")}\n"));

    private static RunResult Traced(TestRepo repo, string call, string fault, string command) => RunResult.Of(
        Needs.Program("strace"),
        repo.Root,
        [
            "-o", "../trace", "-e", $"trace={call}", "-e", $"inject={call}:{fault}", TestRepo.Executable,
            .. command.Split(' ')
        ],
        environment: new Dictionary<string, string?> { ["DOTNET_EnableDiagnostics"] = "0" });

    private static TestRepo Conflicted()
    {
        var repo = TestRepo.Create()
            .Commit("main", ("both", "base\n"))
            .Commit("topic", ("both", "theirs\n"), ("theirs", "new\n"))
            .Commit("other", ("both", "other\n"))
            .Commit("main", ("both", "ours\n"))
            .Checkout("main");
        repo.Git("merge", "topic").AssertExit(1);
        return repo.Hook("post-checkout", "echo $3 >>.git/hook-ran");
    }
}
