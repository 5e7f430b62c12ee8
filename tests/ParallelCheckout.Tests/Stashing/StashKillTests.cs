using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.Stashing;

/// <summary>Kills the real process at each system call that changes a name, and ends the command both ways.</summary>
public sealed class StashKillTests
{
    private const SnapshotParts Parts = SnapshotParts.Checkout | SnapshotParts.Refs;

    [Theory]
    [InlineData("stash -u")]
    [InlineData("stash pop -q --index")]
    [InlineData("switch -m topic")]
    public void After_a_kill_at_any_step_resume_finishes_and_abort_brings_the_work_back(string commandLine)
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Runs only on Linux.");
        string[] command = commandLine.Split(' ');
        using var start = Start(withStash: command is [_, "pop", ..]);
        using var finished = start.Copy();
        finished.PCheckout(command).AssertSuccess();
        var ends = new Dictionary<string, string> { ["abort"] = State(start), ["resume"] = State(finished) };

        int journals = 0;
        foreach (string call in new[]
        {
            "rename", "renameat", "renameat2", "unlink", "unlinkat", "mkdirat", "ftruncate"
        })
        {
            for (int count = 1; ; count++)
            {
                using var repo = start.Copy();
                if (Killed(repo, command, call, count).ExitCode == 0)
                {
                    break;
                }

                journals += Settle(repo, ends, $"{call} {count}") ? 1 : 0;
            }
        }

        Assert.InRange(journals, 4, 100);
    }

    [Fact]
    public void A_hard_reset_after_an_interrupted_autostash_leaves_the_work_in_the_list()
    {
        using var repo = Start(withStash: false);
        var fullDisk = WatchedWorkTree.With((verb, path) =>
        {
            if (verb == "write")
            {
                throw new FileSystemException(FileError.NoSpace, verb, path, "No space left on device");
            }
        });
        repo.PCheckout(fullDisk, "switch", "-m", "topic").AssertExit(1, "pcheckout resume");

        repo.PCheckout("reset", "--hard").AssertSuccess();

        Assert.Equal($"{Project.Lines}mine\n", repo.Git("show", "stash:src/deep/lib").Output);
    }

    /// <summary>An older stash lies below, and must stay as it is.</summary>
    private static TestRepo Start(bool withStash)
    {
        Needs.GitVersion(2, 45);
        var repo = Project.Copy().Write("top", "older").Setup("stash");
        Project.Work(repo);
        return withStash ? repo.Setup("stash", "-u").Checkout("topic").Write("src/other", "local") : repo;
    }

    /// <summary>Whether the kill had left a journal. Without one, the command had not begun or was over.</summary>
    private static bool Settle(TestRepo killed, Dictionary<string, string> ends, string context)
    {
        bool hasJournal = killed.Exists(".git/pcheckout/journal");
        foreach (var (how, expected) in ends)
        {
            using var copy = killed.Copy();
            var result = copy.PCheckout(how);
            string state = State(copy);
            if (hasJournal || !ends.ContainsValue(state))
            {
                Snapshots.AssertEqual(expected, state, $"{context}: {result}");
            }
        }

        return hasJournal;
    }

    private static string State(TestRepo repo) => repo.Snapshot(Parts) + repo.GitText("stash", "list");

    // Without -f strace leaves the children alone, and with one worker all changes are made on the first thread.
    private static RunResult Killed(TestRepo repo, string[] command, string call, int count) => RunResult.Of(
        Needs.Program("strace"),
        repo.Root,
        [
            "-o", "/dev/null", "-e", $"trace=?{call}", "-e", $"inject=?{call}:signal=KILL:when={count}",
            TestRepo.Executable, .. command, "--workers=1"
        ],
        environment: new Dictionary<string, string?> { ["DOTNET_EnableDiagnostics"] = "0" });
}
