using System.Diagnostics;
using ParallelCheckout.Processes;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Tests.Processes;

public sealed class StoppingTests : IDisposable
{
    private readonly TestRepo home = TestRepo.Empty();

    public StoppingTests() => Needs.Unix();

    public void Dispose() => home.Dispose();

    [Fact]
    public void A_pull_that_is_terminated_leaves_no_lock()
    {
        var origin = home.Setup("init", "-q", "--template=", "origin").At("origin")
            .Commits([("main", [("a", "1")]), ("main", [("a", "2")])])
            .Setup("symbolic-ref", "HEAD", "refs/heads/main");
        var clone = home.Setup("clone", "-q", "--depth=1", $"file://{origin.Root}", "clone").At("clone");
        home.WriteExecutable("stall", "#!/bin/sh\nexec sleep 600\n")
            .Write("config", $"[uploadpack]\npackObjectsHook = {home.PathOf("stall")}\n");
        string[] pull = ["pull", "--ff-only", "--deepen", "1"];
        var stalled = new Dictionary<string, string?> { ["GIT_CONFIG_GLOBAL"] = home.PathOf("config") };

        using var process = RunResult.Start(TestRepo.Executable, clone.Root, pull, stalled);
        WaitUntil(() => clone.Exists(".git/shallow.lock") || process.HasExited);
        Assert.True(clone.Exists(".git/shallow.lock"));
        RunResult.Of("/bin/sh", home.Root, ["-c", $"kill -TERM {process.Id}"]).AssertSuccess();
        RunResult.Of(process).AssertExit(130);

        Assert.Empty(Directory.GetFiles(clone.PathOf(".git"), "*.lock", SearchOption.AllDirectories));
        clone.PCheckout(pull).AssertSuccess();
    }

    [Theory]
    [InlineData("sleep 0.1; rm lock; exit", false)]
    [InlineData("", true)]
    public async Task A_grandchild_gets_time_to_clean_up_and_is_killed_if_it_will_not(string onTerm, bool lockStays)
    {
        home.Write("inner", $"trap '{onTerm}' TERM; : >lock; while :; do sleep 1; done");
        var start = new ProcessStartInfo("/bin/sh", ["-c", "sh inner; true"]) { WorkingDirectory = home.Root };
        using var cancellation = new CancellationTokenSource();
        var running = Background.Run(() => ChildProcess.Run(start, cancellation: cancellation.Token));
        WaitUntil(() => home.Exists("lock"));

        await cancellation.CancelAsync();

        // The grandchild holds the output open, so this returns only once it has gone.
        await Assert.ThrowsAsync<OperationCanceledException>(() => running);
        Assert.Equal(lockStays, home.Exists("lock"));
    }

    private static void WaitUntil(Func<bool> condition) =>
        Assert.True(SpinWait.SpinUntil(condition, TimeSpan.FromMinutes(2)));
}
