namespace ParallelCheckout.Tests.Repository;

/// <summary>Repositories that are stored, placed or owned in an unusual way.</summary>
public sealed class FormatTests
{
    [Theory]
    [InlineData("--object-format=sha256")]
    [InlineData("--ref-format=reftable")]
    [InlineData("--object-format=sha256 --ref-format=reftable")]
    public void Every_command_works_in_gits_newer_formats(string options)
    {
        Needs.GitVersion(2, 48);
        using var twins = TwinRepos.Create(repo => TwoBranches(repo).Checkout("main"), options.Split(' '));

        foreach (string command in new[]
        {
            "switch topic", "checkout -", "switch -c next --track main", "merge --ff-only topic", "reset --hard HEAD~",
            "checkout --detach topic", "worktree add --relative-paths ../linked topic"
        })
        {
            twins.Run(SnapshotParts.None, command.Split(' ')).AssertSuccess();
        }

        twins.AssertSame();
        twins.Run(SnapshotParts.None, "switch", "topic").AssertExit(128, "linked");
        twins.At("../linked").Run("switch", "main").AssertSuccess();
        twins.Run(SnapshotParts.None, "clone", ".", "../clone").AssertSuccess();
        twins.At("../clone").AssertSame(SnapshotParts.Checkout);
    }

    [Fact]
    public void Without_git_plain_refs_work_and_reftable_names_what_is_missing()
    {
        Needs.GitVersion(2, 48);
        using var plain = TwoBranches(TestRepo.Create())
            .Setup("worktree", "add", "-q", "--relative-paths", "../linked", "topic");
        using var reftable = TwoBranches(TestRepo.Create("--ref-format=reftable"));

        plain.At("../linked")
            .PCheckoutProcess(Commands.Origin.NoGit(), "checkout", "-b", "old", "HEAD~")
            .AssertSuccess();
        reftable.PCheckoutProcess(Commands.Origin.NoGit(), "switch", "topic").AssertExit(128, "git is not on PATH");

        Assert.Equal("1\n", plain.Read("../linked/a"));
        Assert.False(reftable.Exists("a"));
    }

    [Fact]
    public void An_unknown_extension_is_refused_by_name()
    {
        using var repo = TwoBranches(TestRepo.Create())
            .Config("core.repositoryFormatVersion", "1")
            .Config("extensions.future", "yes");

        repo.PCheckout("switch", "topic").AssertExit(128, "extensions.future");
    }

    [Fact]
    public void Replaced_blobs_and_commits_are_honoured_unless_turned_off()
    {
        using var twins = TwinRepos.Create(repo => TwoBranches(repo).Commit("third", ("a", "3\n"), ("b", "b\n"))
            .Setup("replace", repo.Id("topic:a"), repo.Blob("replaced\n"))
            .Setup("pack-refs", "--all")
            .Setup("replace", "--graft", "third", "main")
            .Checkout("main"));

        twins.Run(SnapshotParts.Checkout, "checkout", "third~").AssertSuccess();
        Assert.Equal("1\n", twins.Subject.Read("a"));
        twins.Run(SnapshotParts.Checkout, "checkout", "topic").AssertSuccess();
        Assert.Equal("replaced\n", twins.Subject.Read("a"));
        twins.Both(repo => repo.Delete("a"))
            .Run(SnapshotParts.Checkout, "-c", "core.useReplaceRefs=false", "checkout", "-f")
            .AssertSuccess();
        Assert.Equal("2\n", twins.Subject.Read("a"));
    }

    [Fact]
    public void The_environment_can_put_each_part_elsewhere()
    {
        using var twins = TwinRepos.Create(repo => TwoBranches(repo)
            .Hook("post-checkout", "git ls-files >seen; echo $GIT_PREFIX >>seen")
            .Write("../tree/sub/x", ""));
        Dictionary<string, string?> Places(TestRepo repo) => new()
        {
            ["GIT_DIR"] = repo.PathOf(".git"),
            ["GIT_WORK_TREE"] = repo.PathOf("../tree"),
            ["GIT_INDEX_FILE"] = repo.PathOf("../other-index"),
            ["GIT_OBJECT_DIRECTORY"] = repo.PathOf("../objects"),
        };
        twins.Both(repo => Directory.Move(repo.PathOf(".git/objects"), repo.PathOf("../objects")));

        RunResult.Of(
            "git", twins.Reference.PathOf("../tree/sub"), ["checkout", "topic"], environment: Places(twins.Reference))
            .AssertSuccess();
        twins.Subject.At("../tree/sub").PCheckoutProcess(Places(twins.Subject), "checkout", "topic").AssertSuccess();

        twins.At("../tree").AssertSame(SnapshotParts.Files);
        Assert.Equal((true, false), (twins.Subject.Exists("../other-index"), twins.Subject.Exists(".git/index")));
        twins.Subject.Write("below/x", "")
            .At("below")
            .PCheckoutProcess(new() { ["GIT_CEILING_DIRECTORIES"] = twins.Subject.Root }, "switch", "main")
            .AssertExit(128, "not a git repository");
    }

    [Fact]
    public void Another_accounts_repository_runs_nothing_until_it_is_declared_safe()
    {
        Needs.Unix();
        Needs.Root();
        using var repo = TwoBranches(TestRepo.Create())
            .Hook("post-checkout", "touch ../ran")
            .Config("safe.directory", "*");
        RunResult.Of("chown", repo.Root, ["12345", "."]).AssertSuccess();

        repo.PCheckout("switch", "topic").AssertExit(128, $"git config --global --add safe.directory '{repo.Root}'");
        repo.PCheckout(
            "-c", "safe.directory=*", "-c", "safe.directory=", "-c", $"safe.directory={repo.Root}x", "switch", "topic")
            .AssertExit(128);
        Assert.False(repo.Exists("../ran") || repo.Exists("a"));

        // A leading "//" stands in for a share.
        foreach (string spelling in
            new[] { repo.Root, $"/{repo.Root}", $"%(prefix)//{repo.Root}", repo.PathOf("..") + "/*", "*" })
        {
            repo.PCheckout("-c", $"safe.directory={spelling}", "switch", "topic").AssertSuccess();
        }

        Assert.True(repo.Exists("../ran"));
    }

    [Fact]
    public void The_search_for_a_repository_stops_where_another_volume_is_mounted()
    {
        Needs.Unix();
        Needs.Root();
        using var repo = TwoBranches(TestRepo.Create()).Write("mount/x", "");
        string script =
            $"mount -t tmpfs none mount && cd mount && {{ git status; '{TestRepo.Executable}' switch topic; }}";

        var result = RunResult.Of(Needs.Program("unshare"), repo.Root, ["--mount", "sh", "-c", script]);

        Needs.That(result.Error.Contains("boundary", StringComparison.Ordinal), "the right to mount");
        result.AssertExit(128, "not a git repository");
    }

    [Fact]
    public void A_bare_repository_that_was_not_named_can_be_ruled_out()
    {
        using var repo = TwoBranches(TestRepo.Create("--bare"));

        repo.PCheckout("-c", "safe.bareRepository=explicit", "export", "main", "../out")
            .AssertExit(128, "safe.bareRepository");
    }

    private static TestRepo TwoBranches(TestRepo repo) =>
        repo.Commits([("main", [("a", "1\n")]), ("topic", [("a", "2\n"), ("d/b", "b\n")])]);
}
