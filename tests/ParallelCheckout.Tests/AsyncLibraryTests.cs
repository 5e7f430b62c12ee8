using System.Collections.Concurrent;
using System.Text.Json.Nodes;

namespace ParallelCheckout.Tests;

public sealed class AsyncLibraryTests
{
    private static CancellationToken Token => TestContext.Current.CancellationToken;

    [Fact]
    public async Task A_checkout_leaves_the_calling_thread_free_and_reports_progress_and_hooks()
    {
        using var repo = Diverged().Hook("post-checkout", "echo not now; exit 3");
        using var gate = new SemaphoreSlim(0);
        var seen = new ConcurrentQueue<CheckoutProgress>();

        var running = PCheckout.CheckoutAsync(repo.Root, "topic", progress: new Watcher(now =>
        {
            gate.Wait(Token);
            gate.Release();
            seen.Enqueue(now);
        }), cancellationToken: Token);
        Assert.False(running.IsCompleted);
        gate.Release();
        var report = await running;

        Assert.Contains(new CheckoutProgress("Updating files", 2, 2, report.BytesWritten), seen);
        Assert.Equal([new HookResult("post-checkout", 3)], report.Hooks);
        Assert.Equal("not now\n", report.ProgramOutput);
    }

    [Fact]
    public async Task A_cancelled_checkout_ends_as_cancelled_and_can_be_aborted()
    {
        using var repo = Diverged();
        using var stop = new CancellationTokenSource();
        string before = repo.Snapshot(SnapshotParts.Checkout);

        var running = PCheckout.CheckoutAsync(
            repo.Root, "topic", new() { Workers = 1 }, new Watcher(_ => stop.Cancel()), stop.Token);

        var cancelled = await Assert.ThrowsAnyAsync<OperationCanceledException>(() => running);
        Assert.True(running.IsCanceled);
        Assert.IsType<CheckoutException>(cancelled.InnerException);
        var refused = await Assert.ThrowsAsync<CheckoutException>(
            () => PCheckout.CheckoutAsync(repo.Root, "topic", cancellationToken: Token));
        Assert.Equal(RefusalKind.UnfinishedOperation, Assert.Single(refused.Refusals).Kind);
        await PCheckout.AbortAsync(repo.Root, cancellationToken: Token);
        Assert.Equal(before, repo.Snapshot(SnapshotParts.Checkout));
    }

    [Fact]
    public async Task A_cancelled_checkout_can_be_resumed()
    {
        using var twins = new TwinRepos(Diverged().Checkout("topic"), Diverged());
        using var stop = new CancellationTokenSource();
        await Assert.ThrowsAnyAsync<OperationCanceledException>(() => PCheckout.CheckoutAsync(
            twins.Subject.Root, "topic", new() { Workers = 1 }, new Watcher(_ => stop.Cancel()), stop.Token));

        await PCheckout.ResumeAsync(twins.Subject.Root, cancellationToken: Token);

        twins.AssertSame(SnapshotParts.Checkout);
        await Assert.ThrowsAsync<CheckoutException>(
            () => PCheckout.ResumeAsync(twins.Subject.Root, cancellationToken: Token));
    }

    [Fact]
    public async Task An_export_writes_the_files_alone_and_replaces_none()
    {
        using var repo = Diverged();
        var folder = repo.At("../out");

        var report = await PCheckout.ExportAsync(repo.Root, "topic", folder.Root, cancellationToken: Token);

        Assert.Equal((2, "new\n", false), (report.FilesWritten, folder.Read("deep/theirs"), folder.Exists(".git")));
        await Assert.ThrowsAsync<CheckoutException>(
            () => PCheckout.ExportAsync(repo.Root, "main", folder.Root, cancellationToken: Token));
        Assert.Equal("theirs\n", folder.Read("both"));
    }

    [Fact]
    public async Task A_refusal_gives_each_reason_with_its_paths_and_cure_and_json_gives_the_same()
    {
        using var repo = Diverged().Write("both", "mine\n").Write("deep/theirs", "mine\n");

        var failure = await Assert.ThrowsAsync<CheckoutException>(
            () => PCheckout.CheckoutAsync(repo.Root, "topic", cancellationToken: Token));
        var error = JsonNode.Parse(repo.PCheckout("switch", "--json", "topic").AssertExit(1, "both").Output)!["error"]!;

        Assert.Equal(
            [(RefusalKind.LocalChanges, "both"), (RefusalKind.UntrackedFiles, "deep/theirs")],
            failure.Refusals.Select(refusal => (refusal.Kind, refusal.Paths.Single())));
        Assert.Equal(
            ("refused", 1, failure.Message),
            ((string?)error["kind"], (int?)error["exitCode"], (string?)error["message"]));
        Assert.Equal(
            [
                ("local-changes", "both", failure.Refusals[0].Cure),
                ("untracked-files", "deep/theirs", failure.Refusals[1].Cure)
            ],
            error["refusals"]!.AsArray()
                .Select(item => ((string)item!["kind"]!, (string)item["paths"]![0]!, (string)item["cure"]!)));
    }

    [Theory]
    [InlineData("switch --json nowhere", 128, "fatal")]
    [InlineData("switch --json --no-such-flag", 129, "usage")]
    public void Json_is_printed_for_any_failure(string command, int exitCode, string kind)
    {
        using var repo = Diverged();

        var error = JsonNode.Parse(repo.PCheckout(command.Split(' ')).AssertExit(exitCode).Output)!["error"]!;

        Assert.Equal((kind, exitCode), ((string?)error["kind"], (int?)error["exitCode"]));
    }

    [Fact]
    public void Json_names_conflicts_and_hooks()
    {
        Needs.GitVersion(2, 45);
        using var repo = Diverged().Hook("pre-rebase", "exit 7");

        var refused = JsonNode.Parse(repo.PCheckout("rebase", "--json", "topic").Output)!;
        var merged = JsonNode.Parse(repo.PCheckout("merge", "--json", "topic").AssertExit(1).Output)!;

        Assert.Equal("""[{"name":"pre-rebase","exitCode":7}]""", refused["hooks"]!.ToJsonString());
        Assert.Equal(("conflicted", """["both"]"""), ((string?)merged["outcome"], merged["conflicts"]!.ToJsonString()));
    }

    [Theory]
    [InlineData("merge")]
    [InlineData("rebase")]
    [InlineData("cherry-pick")]
    [InlineData("revert")]
    public async Task A_conflict_is_a_result_and_the_command_goes_on_as_in_git(string command)
    {
        Needs.GitVersion(2, 45);
        using var twins = new TwinRepos(Diverged(), Diverged());
        string root = twins.Subject.Root;
        twins.Reference.Git(command, "topic").AssertExit(1);

        var stopped = await (command switch
        {
            "merge" => PCheckout.MergeAsync(root, "topic", cancellationToken: Token),
            "rebase" => PCheckout.RebaseAsync(root, "topic", cancellationToken: Token),
            "cherry-pick" => PCheckout.CherryPickAsync(root, "topic", cancellationToken: Token),
            _ => PCheckout.RevertAsync(root, "topic", cancellationToken: Token),
        });
        twins.AssertSame(SnapshotParts.Checkout);
        twins.Both(repo => repo.Write("both", "resolved\n").Setup("add", "both"));
        RunResult.Of(
            "git",
            twins.Reference.Root,
            [command, "--continue"],
            environment: new Dictionary<string, string?> { ["GIT_EDITOR"] = ":" })
            .AssertSuccess();
        var ended = await PCheckout.EndStoppedAsync(root, Sequel.Continue, cancellationToken: Token);

        Assert.Equal((HistoryOutcome.Conflicted, "both"), (stopped.Outcome, stopped.Conflicts.Single()));
        Assert.Equal((HistoryOutcome.Done, 0), (ended.Outcome, ended.Conflicts.Count));
        twins.AssertSame(SnapshotParts.Checkout);
    }

    [Fact]
    public async Task A_program_can_stash_pull_and_pop()
    {
        Needs.GitVersion(2, 45);
        using var origin = Diverged();
        var clone = origin.At("../clone");
        await PCheckout.CloneAsync(origin.Root, clone.Root, cancellationToken: Token);
        origin.Commit("main", ("both", "later\n"));
        clone.Write("both", "mine\n").Write("new", "mine\n");

        var stashed = await PCheckout.StashAsync(clone.Root, includeUntracked: true, cancellationToken: Token);
        clone.AssertClean();
        var pulled = await PCheckout.PullAsync(clone.Root, cancellationToken: Token);
        var popped = await PCheckout.PopStashAsync(clone.Root, cancellationToken: Token);

        Assert.Equal(
            [HistoryOutcome.Done, HistoryOutcome.FastForwarded, HistoryOutcome.Conflicted],
            new[] { stashed.Outcome, pulled.Outcome, popped.Outcome });
        Assert.Equal(("both", "mine\n"), (popped.Conflicts.Single(), clone.Read("new")));
    }

    [Fact]
    public async Task A_clone_takes_the_options_that_the_command_has()
    {
        using var origin = Diverged().Config("uploadpack.allowFilter", "true");
        using var twins = new TwinRepos(TestRepo.Empty(), TestRepo.Empty());
        var options =
            new CloneScope { Depth = 1, Filter = "blob:none", Branch = "topic", Sparse = true, Submodules = true };
        twins.Reference.Setup(
            "clone", "--depth=1", "--filter=blob:none", "-b", "topic", "--sparse", "--recursive", origin.Url, ".");

        await PCheckout.CloneAsync(origin.Url, twins.Subject.Root, options, cancellationToken: Token);

        twins.AssertSame(SnapshotParts.Checkout | SnapshotParts.Refs);
        Assert.Equal(twins.Reference.Read(".git/shallow"), twins.Subject.Read(".git/shallow"));
        Assert.Equal(
            ("blob:none", "."),
            (twins.Subject.GitText("config", "remote.origin.partialCloneFilter"),
             twins.Subject.GitText("config", "submodule.active")));
    }

    [Fact]
    public async Task Check_gives_its_findings_as_data()
    {
        using var repo = TestRepo.Create().Commit("main", ("drv/aux.c", ""), ("fine", ""));

        var finding = Assert.Single(await PCheckout.CheckAsync(repo.Root, cancellationToken: Token));

        Assert.Equal(("drv/aux.c", Severity.Error, "reserved-name"), (finding.Path, finding.Severity, finding.Rule));
        Assert.Equal([finding], PCheckout.Check(repo.Root, "main", Token));
    }

    private static TestRepo Diverged() => TestRepo.Create()
        .Commit("main", ("both", "base\n"))
        .Commit("topic", ("both", "theirs\n"), ("deep/theirs", "new\n"))
        .Commit("main", ("both", "ours\n"))
        .Checkout("main");

    /// <summary>Unlike <see cref="Progress{T}"/>, it is called on the thread that reports.</summary>
    private sealed class Watcher(Action<CheckoutProgress> watch) : IProgress<CheckoutProgress>
    {
        public void Report(CheckoutProgress value) => watch(value);
    }
}
