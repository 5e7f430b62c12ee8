using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.Repository;

public sealed class LockTests(NtfsVolume ntfs)
{
    private static readonly string[] Command = ["switch", "-q", "--track", "-c", "new", "topic"];

    [Theory]
    [InlineData("index")]
    [InlineData("HEAD")]
    [InlineData("refs/heads/new")]
    [InlineData("config")]
    public void Another_programs_lock_is_waited_for_and_never_taken(string file)
    {
        using var repo = Create().Impatient().Write($".git/{file}.lock", "");
        string before = repo.Snapshot();

        repo.PCheckout(Command).AssertExit(file == "config" ? 1 : 128, $"{Path.GetFileName(file)}.lock", "File exists");

        Assert.Equal(before, repo.Snapshot());
        RunResult? result = null;
        var waiting = new Thread(() => result = repo.PCheckout(["-c", "pcheckout.lockTimeout=60000", .. Command]));
        waiting.Start();
        Assert.False(waiting.Join(400));
        repo.Delete($".git/{file}.lock");
        waiting.Join();
        result!.AssertSuccess();
        Assert.Empty(Locks(repo));
    }

    [Theory]
    [InlineData("", 'x', 250, 0)]
    [InlineData("deep/", 'é', 125, 0)]
    [InlineData("", 'x', 251, 128)]
    [InlineData("deep/", 'x', 251, 128)]
    public void A_branch_may_have_as_long_a_name_as_in_git(string folder, char letter, int count, int exitCode)
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Other systems count otherwise.");
        using var twins = new TwinRepos(Create(), Create());
        string[] command = ["switch", "-c", folder + new string(letter, count), "topic"];
        string before = twins.Subject.Snapshot();

        twins.Reference.Git(command).AssertExit(exitCode);
        twins.Subject.PCheckout(command).AssertExit(exitCode);

        Assert.Equal(exitCode == 0 ? twins.Reference.Snapshot() : before, twins.Subject.Snapshot());
        Assert.Empty(Locks(twins.Subject));
    }

    [Fact]
    public void So_may_a_worktree_that_holds_an_autostash()
    {
        Needs.Unix();
        Needs.GitVersion(2, 45);
        string folder = "../" + new string('w', 200);
        using var repo = Create().Setup("worktree", "add", "-q", "--detach", folder);
        repo.At(folder).Write("b", "mine").Setup("add", "b");

        repo.At(folder).PCheckout("rebase", "--autostash", "topic").AssertSuccess();

        Assert.Equal(("2\n", "mine"), (repo.At(folder).Read("a"), repo.At(folder).Read("b")));
    }

    [Theory]
    [InlineData(63)]
    [InlineData(119)]
    public void An_autostash_that_is_held_under_a_long_plain_name_is_found(int length)
    {
        Needs.Unix();
        string name = new('w', length);
        using var repo = Create().Setup("worktree", "add", "-q", "--detach", $"../{name}");
        var linked = repo.At($"../{name}");
        string stash = linked.Write("a", "mine").GitText("stash", "create");
        repo.Setup("update-ref", $"refs/pcheckout/autostash-{name.Replace("w", "77")}", stash)
            .Write($".git/worktrees/{name}/pcheckout/journal", "damaged");

        linked.PCheckout("reset", "--hard").AssertExit(0, $"stash apply {stash}");
    }

    [Fact]
    public void A_lock_whose_folder_goes_with_it_is_waited_for()
    {
        using var repo = Create().Write(".git/refs/heads/a/b.lock", "");
        RunResult? result = null;
        var waiting = new Thread(() => result = repo.PCheckout("-c", "pcheckout.lockTimeout=60000", "switch", "-ca/b"));
        waiting.Start();
        Assert.False(waiting.Join(400));

        Directory.Move(repo.PathOf(".git/refs/heads/a"), repo.PathOf("../gone"));
        waiting.Join();

        result!.AssertSuccess();
        Assert.Equal("a/b", repo.GitText("branch", "--show-current"));
    }

    [Fact]
    public void No_ref_is_deleted_while_git_packs_the_refs()
    {
        using var repo = TestRepo.Create().Commit("main", ("a", "1")).Checkout("main").Impatient().Write("a", "2");
        repo.Setup("stash").Write(".git/packed-refs.lock", "");

        repo.PCheckout("stash", "pop").AssertExit(128, "packed-refs.lock");

        Assert.Equal("2", repo.GitText("show", "stash:a"));
    }

    [Fact]
    public void Nobody_gets_a_lock_that_is_held_however_its_last_holder_ended()
    {
        using var folder = TestRepo.Empty().Write("count", "");
        var policy = WritePolicy.Default with { LockTimeout = 60000 };
        var threads = Enumerable.Range(0, 6).Select(_ => new Thread(() =>
        {
            for (int turn = 0; turn < 100; turn++)
            {
                using var locked = GitLock.Take(folder.PathOf("count"), policy, CancellationToken.None);
                locked.Replace([.. folder.ReadBytes("count"), 1]);
                if (turn % 3 == 1)
                {
                    locked.LeaveBehind();
                }
            }
        })).ToList();

        threads.ForEach(thread => thread.Start());
        threads.ForEach(thread => thread.Join());

        Assert.Equal(600, folder.ReadBytes("count").Length);
        Assert.Single(Directory.GetFiles(folder.Root));
    }

    [Fact]
    public void A_lock_is_exclusive_and_known_on_a_volume_with_no_exclusive_rename()
    {
        using var folder = ntfs.NewFolder().Write("theirs.lock", "");
        var policy = WritePolicy.Default with { LockTimeout = 0 };

        var held = GitLock.Take(folder.PathOf("ours"), policy, CancellationToken.None);
        Assert.Throws<CheckoutException>(() => GitLock.Take(folder.PathOf("ours"), policy, CancellationToken.None));
        Assert.Throws<FileSystemException>(() => OwnFiles.RenameIfFree(folder.PathOf("ours.lock"), "theirs.lock"));
        held.LeaveBehind();
        GitLock.Take(folder.PathOf("ours"), policy, CancellationToken.None).Dispose();

        // The driver hears of a close only later, and until then lists the removed file as a ghost.
        Assert.Equal(
            [folder.PathOf("theirs.lock")],
            Directory.GetFiles(folder.Root).Where(file => !file.Contains(".ghost-ntfs-3g", StringComparison.Ordinal)));
    }

    [Fact]
    public void A_lock_that_another_program_made_in_place_of_ours_stays()
    {
        Needs.Unix();
        using var folder = TestRepo.Empty();

        using (GitLock.Take(folder.PathOf("index"), WritePolicy.Default, CancellationToken.None))
        {
            folder.Delete("index.lock").Write("index.lock", "theirs");
        }

        Assert.Equal("theirs", folder.Read("index.lock"));
    }

    [Fact]
    public async Task Commands_that_write_settings_and_add_worktrees_at_once_all_succeed()
    {
        using var repo = Create().Config("pcheckout.lockTimeout", "60000");
        string[] names = [.. Enumerable.Range(0, 6).Select(n => $"w{n}")];
        using var together = new Barrier(names.Length);

        var results = await Task.WhenAll(names.Select(name => Task.Factory.StartNew(
            () =>
            {
                together.SignalAndWait();
                return repo.PCheckout("worktree", "add", "--track", "-b", name, $"../{name}/same", "topic");
            },
            TaskCreationOptions.LongRunning)));

        Assert.All(results, result => result.AssertSuccess());
        Assert.All(names, name => Assert.Equal(
            $"{name}\ntopic", repo.At($"../{name}/same").GitText("rev-parse", "--abbrev-ref", "@", "@{u}")));
    }

    /// <summary>The second makes a branch where HEAD is, which needs no journal.</summary>
    [Theory]
    [InlineData("topic", "rename")]
    [InlineData("main", "renameat2")]
    public void After_a_kill_every_lock_of_ours_is_cleared(string start, string call)
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Runs only on Linux.");
        using var fixture = Create();
        int cleared = 0;
        for (int count = 1; ; count++)
        {
            using var repo = fixture.Copy();
            var killed = RunResult.Of(
                Needs.Program("strace"),
                repo.Root,
                [
                    "-o", "/dev/null", "-e", $"inject=?{call}:signal=KILL:when={count}", TestRepo.Executable,
                    .. Command[..^1], start,
                ],
                environment: new Dictionary<string, string?> { ["DOTNET_EnableDiagnostics"] = "0" });
            if (killed.ExitCode == 0)
            {
                break;
            }

            cleared += Locks(repo).Length > 1 ? 1 : 0;
            repo.PCheckout("resume");
            Assert.Empty(Locks(repo));
        }

        Assert.InRange(cleared, 4, 20);
    }

    [Fact]
    public void Clearing_up_in_one_worktree_leaves_the_lock_that_guards_another()
    {
        using var repo = Create().Setup("worktree", "add", "-q", "--detach", "../side");
        repo.Write(".git/pcheckout/journal", "");
        foreach (string file in new[] { "index", "config", "refs/heads/deep", "worktrees/side/index" })
        {
            GitLock.Take(repo.PathOf($".git/{file}"), WritePolicy.Default, CancellationToken.None).LeaveBehind();
        }

        repo.At("../side").PCheckout("switch", "topic").AssertSuccess();

        Assert.Equal([repo.PathOf(".git/index.lock")], Locks(repo));
    }

    [Fact]
    public void Ctrl_C_ends_the_wait_for_a_lock()
    {
        using var repo = Create().Config("pcheckout.lockTimeout", "1g").Write(".git/index.lock", "");
        using var stop = new CancellationTokenSource(200);

        repo.PCheckout(run => run with { Invocation = run.Invocation with { Cancellation = stop.Token } }, Command)
            .AssertExit(130);
    }

    private static string[] Locks(TestRepo repo) =>
        Directory.GetFiles(repo.PathOf(".git"), "*.lock", SearchOption.AllDirectories);

    private static TestRepo Create() =>
        TestRepo.Create().Commits([("main", [("a", "1\n")]), ("topic", [("a", "2\n")])]).Checkout("main");
}
