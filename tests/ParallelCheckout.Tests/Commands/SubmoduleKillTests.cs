using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.Commands;

/// <summary>Kills each command that recurses into submodules at its renames and removals, one after another.</summary>
public sealed class SubmoduleKillTests(Superproject project) : IClassFixture<Superproject>
{
    private static readonly string[] Calls = ["rename", "renameat", "renameat2", "unlink", "unlinkat", "rmdir"];

    [Theory]
    [InlineData("main", "switch without")]
    [InlineData("vendored", "switch main")]
    public void A_killed_checkout_is_finished_or_undone_with_its_submodules(string from, string command) =>
        KillCheckout(from, command, stride: 9);

    [Theory]
    [Trait("Size", "Huge")]
    [InlineData("main", "switch topic")]
    [InlineData("main", "switch without")]
    [InlineData("main", "checkout vendored")]
    [InlineData("without", "checkout -f topic")]
    [InlineData("vendored", "switch main")]
    [InlineData("main", "reset --hard origin/topic")]
    [InlineData("main", "reset --keep origin/without")]
    [InlineData("main", "restore -SW --source=origin/topic .")]
    public void That_holds_at_every_step(string from, string command) => KillCheckout(from, command, stride: 1);

    [Fact]
    public void A_killed_clone_is_made_whole_by_resume_and_an_update() =>
        KillUpdate("clone --depth=1 --shallow-submodules", stride: 13);

    [Theory]
    [Trait("Size", "Huge")]
    [InlineData("clone")]
    [InlineData("clone --depth=1 --shallow-submodules")]
    [InlineData("-c pcheckout.onePassClone=false clone")]
    [InlineData("pull --ff-only origin topic")]
    [InlineData("submodule update --recursive")]
    public void So_is_any_update_at_every_step(string command) => KillUpdate(command, stride: 1);

    [Fact]
    public void Resume_removes_the_folder_that_a_killed_update_had_only_tried()
    {
        using var repo = project.Clone.Copy().Setup("submodule", "deinit", "-f", "--all");
        Directory.CreateDirectory(repo.Delete(".git/modules/libs/one").PathOf(".git/modules/libs/one"));

        repo.PCheckout("resume").AssertExit(1, "no interrupted operation");

        Assert.Equal("1\n", repo.Setup("submodule", "update", "-q", "--init").Read("ext/lib/l.txt"));
    }

    [Fact]
    public void Resume_leaves_a_submodule_that_has_files_and_no_index()
    {
        using var repo = project.Clone.Copy().Delete(".git/modules/libs/one/index").Write("ext/lib/l.txt", "mine");

        repo.PCheckout("resume").AssertExit(1, "no interrupted operation");

        Assert.True(repo.Exists("ext/lib/.git"));
    }

    [Theory]
    [InlineData("main")]
    [InlineData("without")]
    public void Giving_up_leaves_the_submodules_once_git_has_finished_the_switch(string from)
    {
        using var repo = Killed(from).Delete(".git/index.lock").Delete(".git/HEAD.lock");
        string before = Superproject.State(repo.Setup("checkout", "-f", "topic"));

        var result = repo.PCheckout("reset", "--hard").AssertExit(0, "given up");

        Snapshots.AssertEqual(before, Superproject.State(repo), $"{result}");
        Assert.DoesNotContain("half moved", $"{result}");
    }

    [Fact]
    public void It_then_names_one_that_is_half_moved()
    {
        using var repo = Killed("main", ".git/modules/libs/one").Delete(".git/index.lock");

        repo.Setup("commit", "--allow-empty", "-m", "On").PCheckout("reset", "--hard")
            .AssertExit(0, "'ext/lib' may be half moved");
    }

    [Theory]
    [InlineData("main", "checkout -f main", false)]
    [InlineData("without", "checkout -f --recurse-submodules without", false)]
    [InlineData("main", "reset --hard", true)]
    [InlineData("without", "reset --hard", true)]
    [InlineData("without", "abort", true)]
    public void A_submodule_that_has_been_worked_in_since_is_left(string from, string command, bool commits)
    {
        using var repo = Killed(from);
        var lib = repo.At("ext/lib").Write("l.txt", "mine");
        string head = (commits ? lib.Setup("commit", "-am", "Mine") : lib).Id("HEAD");

        repo.PCheckout(command.Split(' '))
            .AssertExit(0, "'ext/lib' is left where it is", commits ? "another commit" : "local changes");

        Assert.Equal((head, "mine"), (lib.Id("HEAD"), lib.Read("l.txt")));
        Assert.True(!commits || lib.Read("in/i.txt") == "2\n");
        Assert.False(repo.Exists(".git/pcheckout/journal"));
    }

    /// <summary>Also what ties each repository to its folder, and whatever would stop the next command.</summary>
    private static string State(TestRepo top) => Superproject.State(top) + string.Join(
        '\n',
        Directory.GetFiles(top.PathOf(".git"), "*", SearchOption.AllDirectories)
            .Order(StringComparer.Ordinal)
            .SelectMany(file => Path.GetFileName(file) switch
            {
                "config" => File.ReadLines(file).Where(line => line.Contains("worktree", StringComparison.Ordinal)),
                "journal" or "done" or [.., '.', 'l', 'o', 'c', 'k'] => [Path.GetRelativePath(top.Root, file)],
                _ => [],
            }));

    /// <summary>Gives each killed copy, once the programs that pcheckout had started have ended too.</summary>
    private static IEnumerable<(TestRepo Repo, string Moment)> Kills(TestRepo start, string[] command, int stride)
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Runs only on Linux.");
        Assert.SkipUnless(stride > 1 || Needs.RunsHugeTests, "Takes minutes: set PCHECKOUT_HUGE_TESTS=1.");
        foreach (string call in Calls)
        {
            for (int count = Math.Min(stride, 4); ; count += stride)
            {
                using var repo = start.Copy();
                var run = Kill(repo, command, $"?{call}", count);
                if (run.ExitCode == 0)
                {
                    break;
                }

                run.AssertExit(137);
                yield return (repo, $"{call} {count}");
            }
        }
    }

    private static RunResult Kill(TestRepo repo, string[] command, string calls, int count, params string[] only) =>
        RunResult.Of(
            "sh",
            repo.Root,
            [
                "-c", "exec \"$@\" 9>&1", "sh", Needs.Program("strace"), "-f", "-b", "execve", "-o/dev/null", .. only,
                "-e", $"trace={calls}", "-e", $"inject={calls}:signal=KILL:when={count}",
                TestRepo.Executable, "-c", "submodule.fetchJobs=1", .. command, "--workers=1",
            ],
            environment: new Dictionary<string, string?> { ["DOTNET_EnableDiagnostics"] = "0" });

    /// <summary>A switch to "topic" that was killed as it moved the HEAD in this git directory.</summary>
    private TestRepo Killed(string from, string gitDirectory = ".git")
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Runs only on Linux.");
        var repo = project.Clone.Copy().Setup("branch", "topic", "origin/topic");
        repo.PCheckout("switch", "--recurse-submodules", from).AssertSuccess();
        string draft = GitLock.DraftOf(repo.PathOf($"{gitDirectory}/HEAD"));
        Kill(repo, ["switch", "--recurse-submodules", "topic"], "?rename,?renameat,?renameat2", 1, "-P", draft)
            .AssertExit(137);
        return repo;
    }

    private void KillCheckout(string from, string command, int stride)
    {
        using var start = project.Clone.Copy().Config("submodule.recurse", "true");
        start.PCheckout("switch", from).AssertSuccess();
        if (from == "main")
        {
            start.At("ext/lib").Setup("switch", "-qc", "work").At("in").Setup("switch", "-qc", "inner");
        }

        using var end = start.Copy();
        end.PCheckout(command.Split(' ')).AssertSuccess();
        var (before, after, unfinished) = (State(start), State(end), 0);
        foreach (var (repo, moment) in Kills(start, command.Split(' '), stride))
        {
            bool hasJournal = repo.Exists(".git/pcheckout/journal");
            unfinished += hasJournal ? 1 : 0;
            foreach (var (how, expected) in new[] { ("resume", after), ("abort", before) })
            {
                using var copy = repo.Copy();
                var result = copy.PCheckout(how);
                string state = State(copy);
                Snapshots.AssertEqual(
                    hasJournal ? expected : state == before ? before : after, state, $"{moment}: {result}");
                Assert.True(!hasJournal || result.ExitCode == 0, $"{moment}: {result}");
            }

            if (hasJournal)
            {
                // Giving it up puts the submodules back, even for a command that does not take them along.
                var result = repo.PCheckout("checkout", "--no-recurse-submodules", "-fB", from, start.Id("HEAD"));
                Snapshots.AssertEqual(before, State(repo), $"{moment}: {result.AssertSuccess()}");
            }
        }

        Assert.NotEqual(0, unfinished);
    }

    private void KillUpdate(string text, int stride)
    {
        string[] words = text.Split(' ');
        bool isClone = words.Contains("clone");
        string[] command = isClone ? [.. words, "--recurse-submodules", project.Top.Url, "."] : words;
        using var start = isClone ? TestRepo.Empty() : project.Clone.Copy();
        if (!isClone)
        {
            start.Checkout(words[0] == "pull" ? "main" : "topic").Config("submodule.recurse", "true");
        }

        using var end = start.Copy().Setup(command);
        var (whole, recovered) = (State(end), 0);
        foreach (string how in new[] { "resume", "abort" })
        {
            // Each way has kills of its own, as git's first link to a submodule's repository would not hold in a copy.
            foreach (var (repo, moment) in Kills(start, command, stride).Where(kill => kill.Repo.Exists(".git")))
            {
                bool hasJournal = repo.Exists(".git/pcheckout/journal");
                var result = repo.PCheckout(how);
                recovered += result.ExitCode == 0 ? 1 : 0;
                Assert.True(result.ExitCode is 0 or 1, $"{moment}: {result}");
                if (!repo.Exists(".git/index"))
                {
                    // It is a clone with no checkout, as it was before the journal.
                    Assert.False(hasJournal && how == "resume", $"{moment}: {result}");
                    Assert.Equal([repo.PathOf(".git")], Directory.GetFileSystemEntries(repo.Root));
                    repo.Setup("reset", "-q", "--hard");
                }

                // Git is the judge of what is left, as it knows none of our locks and files.
                repo.Setup(words[0] == "pull" ? words : ["status", "--short"]);
                repo.Setup("submodule", "update", "-q", "--init", "--recursive");
                Snapshots.AssertEqual(whole, State(repo), $"{moment}: {result}");
            }
        }

        Assert.NotEqual(0, recovered);
    }
}
