using ParallelCheckout.Tests.Commands;
using ParallelCheckout.Tests.Conversion;
using ParallelCheckout.Tests.Naming;

namespace ParallelCheckout.Tests.History;

/// <summary>The history commands where a work tree is more than a plain copy of a tree.</summary>
public sealed class HistoryWorkTreeTests(Forks forks, Superproject superproject, NtfsVolume ntfs)
    : IClassFixture<Forks>, IClassFixture<Superproject>
{
    private const string Aux = "drv/aux.c";

    public static TheoryData<string> Commands => ["merge topic", "rebase topic", "cherry-pick topic", "revert HEAD~"];

    [Theory]
    [MemberData(nameof(Commands))]
    public void A_skipped_name_is_merged_and_stays_in_the_commit(string command)
    {
        using var twins = TwinRepos.Create(repo => TwoSided(Aux, theirs: "1\n2\n3\n4\ntopic\n").Into(repo));
        twins.Subject.Config("pcheckout.nameRules", "windows").PCheckout("reset", "--hard").AssertSuccess();

        twins.Reference.Checkout("main").Setup(command.Split(' '));
        twins.Subject.PCheckout(command.Split(' ')).AssertSuccess();

        twins.AssertSame(SnapshotParts.Head);
        twins.Subject.AssertSkips(Aux);
    }

    [Theory]
    [InlineData("merge", "HEAD", "main\n2\n3\n4\n5")]
    [InlineData("merge", "topic", "topic\n2\n3\n4\n5")]
    [InlineData("rebase", "REBASE_HEAD", "main\n2\n3\n4\n5")]
    public void A_conflict_in_a_skipped_name_is_named_with_a_cure_that_works(
        string command, string side, string content)
    {
        using var repo = TwoSided(Aux, theirs: "topic\n2\n3\n4\n5\n")
            .Into(TestRepo.Create())
            .Config("pcheckout.nameRules", "windows");
        repo.PCheckout("reset", "--hard").AssertSuccess();

        repo.PCheckout(command, "topic").AssertExit(1, $"\t{Aux}\n", "pcheckout restore --staged --worktree --source=");
        Assert.False(repo.Exists(Aux));
        repo.PCheckout("restore", "--staged", "--worktree", $"--source={side}", "--", Aux).AssertSuccess();
        repo.PCheckout(command, "--continue").AssertSuccess();

        Assert.Equal(content, repo.GitText("show", $"HEAD:{Aux}"));
        repo.AssertSkips(Aux);
    }

    [Fact]
    public void A_conflict_in_a_skipped_name_can_be_merged_by_hand_and_is_not_committed_as_a_deletion()
    {
        using var repo = TwoSided(Aux, theirs: "topic\n2\n3\n4\n5\n")
            .Into(TestRepo.Create())
            .Config("pcheckout.nameRules", "windows");
        repo.PCheckout("reset", "--hard").AssertSuccess();
        repo.PCheckout("merge", "topic").AssertExit(1);
        using (var careless = repo.Copy())
        {
            careless.Git("add", "--all");
            Assert.NotEqual(0, careless.Git("commit", "--no-edit").ExitCode);
        }

        Assert.StartsWith("<<<<<<< HEAD\n", repo.GitText("show", $"AUTO_MERGE:{Aux}"), StringComparison.Ordinal);
        repo.Setup(
            "-c",
            "core.protectNTFS=false",
            "update-index",
            "--cacheinfo",
            $"100644,{repo.Blob("both\n")},{Aux}",
            "--skip-worktree",
            Aux);
        repo.PCheckout("merge", "--continue").AssertSuccess();

        Assert.Equal("both", repo.GitText("show", $"HEAD:{Aux}"));
        repo.AssertSkips(Aux);
    }

    [Theory]
    [InlineData("merge", "--continue")]
    [InlineData("merge", "--abort")]
    [InlineData("rebase", "--continue")]
    public void A_skipped_name_outlasts_a_stop_with_an_autostash(string command, string sequel)
    {
        using var repo = TwoSided("a", theirs: "topic\n2\n3\n4\n5\n", (Aux, "aux\n"))
            .Into(TestRepo.Create())
            .Config("pcheckout.nameRules", "windows");
        repo.PCheckout("reset", "--hard").AssertSuccess();

        repo.Write("global.json", "mine\n").PCheckout(command, "--autostash", "topic").AssertExit(1);
        repo.Write("a", "resolved\n").Setup("add", "a").PCheckout(command, sequel).AssertSuccess();

        Assert.Equal(" M global.json", repo.GitText("status", "--porcelain"));
        Assert.Equal("", repo.GitText("stash", "list"));
    }

    [Fact]
    public void A_conflict_in_the_loser_of_a_collision_leaves_the_winner_alone()
    {
        var repo = TwoSided("FILE", theirs: "topic\n2\n3\n4\n5\n", ("file", "winner\n")).Into(ntfs.NewFolder().Init());
        repo.PCheckout("switch", "main").AssertSuccess();

        repo.PCheckout("merge", "topic").AssertExit(1, "\tFILE\n");
        Assert.Equal("winner\n", repo.Read("file"));
        repo.PCheckout("merge", "--abort").AssertSuccess();
        repo.AssertSkips("FILE");

        repo.PCheckout("rebase", "topic").AssertExit(1, "\tFILE\n");
        repo.PCheckout("restore", "--staged", "--worktree", "--source=REBASE_HEAD", "--", "FILE").AssertSuccess();
        repo.PCheckout("rebase", "--continue").AssertSuccess();
        Assert.Equal("winner\n", repo.Read("file"));
        repo.AssertSkips("FILE");
    }

    [Theory]
    [InlineData("git sparse-checkout set --sparse-index nowhere; merge topic; rebase side; revert HEAD~2")]
    [InlineData("git worktree add ../other topic; rebase main topic; rebase topic")]
    public void Sparse_checkouts_and_worktrees_are_as_with_git(string steps) => forks.Play(steps).AssertSuccess();

    [Theory]
    [InlineData("--ref-format=reftable")]
    [InlineData("--object-format=sha256")]
    public void Other_repository_formats_are_as_with_git(string format)
    {
        Needs.GitVersion(2, 45);
        using var twins = TwinRepos.Create(
            repo => TwoSided("a", theirs: "topic\n2\n3\n4\n5\n").Into(repo).Checkout("main"), format);

        twins.Play($"merge topic; merge --abort; rebase topic; {Forks.Resolve}; rebase --continue").AssertSuccess();
    }

    [Theory]
    [InlineData("merge origin/topic")]
    [InlineData("rebase origin/topic")]
    public void A_partial_clone_fetches_what_a_merge_needs(string command)
    {
        using var origin = forks.Copy()
            .Config("uploadpack.allowFilter", "true")
            .Config("uploadpack.allowAnySHA1InWant", "true");
        using var twins = new TwinRepos(TestRepo.Empty(), TestRepo.Empty())
            .Both(repo => repo.Setup("clone", "-q", "--template=", "--filter=blob:none", origin.Url, "."));

        twins.Play(command).AssertSuccess();
    }

    [Fact]
    public void Lfs_content_is_filled_in()
    {
        Needs.Program("git-lfs");
        using var server = new LfsServer();
        var history = new HistoryBuilder()
            .Change("main", "Begin", (".gitattributes", "*.bin filter=lfs diff=lfs merge=lfs -text\n"))
            .Fork("topic", "main").Fork("side", "main")
            .Change("topic", "One", server.Add("one.bin", "first"))
            .Change("side", "Two", server.Add("two.bin", "second"))
            .Change("main", "Plain", ("plain", "plain\n"));
        using var twins = TwinRepos.Create(repo =>
            history.Into(repo).Checkout("main").Setup("lfs", "install", "--local").Config("lfs.url", server.Url));

        twins.Play("rebase topic; merge side").AssertSuccess();

        Assert.Equal("second", twins.Subject.Read("two.bin"));
    }

    [Theory]
    [InlineData("merge origin/topic")]
    [InlineData("pull --rebase --recurse-submodules origin topic")]
    [InlineData("pull --no-rebase --recurse-submodules origin topic")]
    public void Submodules_are_as_with_git(string command)
    {
        HistoryTwins.NeedsMerging();
        using var twins = superproject.Twins()
            .Both(repo => repo.Write("mine", "mine\n").Setup("add", "mine").Setup("commit", "-qm", "Mine"));

        twins.Run(SnapshotParts.Checkout, command.Split(' ')).AssertSuccess();

        Assert.Equal(Superproject.State(twins.Reference), Superproject.State(twins.Subject));
    }

    [Fact]
    public void A_file_that_cannot_be_written_fails_the_command_and_resume_finishes_it()
    {
        Needs.GitVersion(2, 56);
        using var twins = forks.Twins();
        var full = WatchedWorkTree.With((verb, path) =>
            _ = (verb, path.ToText()) is ("write", "d/new") ? throw new IOException("No space left") : 0);

        twins.Reference.Setup("rebase", "topic");
        twins.Subject.PCheckout(full, "rebase", "topic").AssertExit(128, "pcheckout resume");
        twins.Subject.PCheckout("resume").AssertSuccess();

        twins.AssertSameHistory();
    }

    /// <summary>"main" changes the file's first line and then adds a file; "topic" changes the file too.</summary>
    private static HistoryBuilder TwoSided(string path, string theirs, params TestFile[] others)
    {
        HistoryTwins.NeedsMerging();
        TestFile[] first = [(path, "1\n2\n3\n4\n5\n"), ("drv/main.c", "main\n"), ("global.json", "{}\n"), .. others];
        return new HistoryBuilder()
            .Change("main", "Begin", first)
            .Fork("topic", "main")
            .Change("topic", "Theirs", (path, theirs), ("new", "new\n"))
            .Change("main", "Ours", (path, "main\n2\n3\n4\n5\n"))
            .Change("main", "More", ("more", "more\n"));
    }
}
