using System.Collections.Concurrent;
using ParallelCheckout.Tests.Index;

namespace ParallelCheckout.Tests.Commands;

/// <summary>The list of local changes that a switch prints, and the looks at files that it takes.</summary>
public sealed class CarriedChangesTests : IDisposable
{
    private const string Listed = "M\tdeep/in/edited\nD\tmoved/a\n";

    private readonly TestRepo repo = TestRepo.Create()
        .Commit("main", Files("old\n"))
        .Commit("topic", Files("new\n"))
        .Checkout("main");

    private readonly ConcurrentBag<string> looks = [];

    public void Dispose() => repo.Dispose();

    [Fact]
    public void The_other_files_are_looked_at_while_the_switch_writes()
    {
        using var looked = new ManualResetEventSlim();
        var waiting = WatchedWorkTree.With((verb, path) =>
        {
            if (verb == "stat" && path.ToText() == "deep/quiet")
            {
                looked.Set();
            }

            Assert.True(verb != "create" || looked.Wait(TimeSpan.FromMinutes(1)));
        });
        new WatchedRepo(repo, hasMonitor: false).Settle();
        Edit();

        Assert.Equal(Listed, repo.PCheckout(waiting, "switch", "topic").AssertSuccess().Output);
    }

    [Theory]
    [InlineData(@"printf 'token\0DEEP/in/Edited\0moved/\0untracked\0'", false)]
    [InlineData(@"printf 'token\0deep/in\0moved\0'", false)]
    [InlineData(@"printf 'token\0/\0'", true)]
    [InlineData(@"printf 'token\0'; exit 1", true)]
    [InlineData("", true)]
    public void A_monitors_hook_spares_the_looks_unless_it_cannot_tell(string answer, bool looksAtAll)
    {
        new WatchedRepo(repo, hasMonitor: true).Settle();
        Edit().Hook("monitor", answer);

        Assert.Equal((Listed, looksAtAll), (Switch(), looks.Contains("deep/quiet")));
    }

    [Fact]
    public void What_git_had_found_changed_is_listed_although_the_monitor_has_nothing_new()
    {
        var watched = new WatchedRepo(repo, hasMonitor: true);
        watched.Settle();
        Edit();
        watched.Settle();

        Assert.Equal((Listed, false), (Switch(), looks.Contains("deep/quiet")));
    }

    [Fact]
    public void A_monitors_word_is_not_taken_for_a_file_that_is_to_be_replaced()
    {
        new WatchedRepo(repo, hasMonitor: true).Settle();

        repo.Write("differs", "mine\n").PCheckout("switch", "topic").AssertExit(1, "differs");
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public void Gits_daemon_is_asked_if_it_runs(bool runs)
    {
        Needs.That(
            repo.GitText("version", "--build-options").Contains("fsmonitor--daemon", StringComparison.Ordinal),
            "a git with its own file system monitor");
        new WatchedRepo(repo, hasMonitor: false).Settle();
        repo.Config("core.fsmonitor", "true").Setup("fsmonitor--daemon", "start");
        try
        {
            repo.Setup("status").Setup("update-index", "--refresh", "--force-write-index");
            if (!runs)
            {
                repo.Setup("fsmonitor--daemon", "stop");
            }

            Edit();
            Assert.Equal((Listed, !runs), (Switch(), looks.Contains("deep/quiet")));
        }
        finally
        {
            repo.Git("fsmonitor--daemon", "stop");
        }
    }

    private static TestFile[] Files(string text) =>
        [("differs", text), ("deep/in/edited", "same\n"), ("deep/quiet", "same\n"), ("moved/a", "same\n")];

    private TestRepo Edit()
    {
        Directory.Move(repo.PathOf("moved"), repo.PathOf("elsewhere"));
        return repo.Write("deep/in/edited", "mine\n");
    }

    private string Switch() => repo
        .PCheckout(WatchedWorkTree.With((_, path) => looks.Add(path.ToText())), "switch", "topic")
        .AssertSuccess().Output;
}
