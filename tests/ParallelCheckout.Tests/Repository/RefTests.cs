using CsCheck;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Tests.Repository;

public sealed class RefTests
{
    [Fact]
    public void Names_are_valid_where_git_finds_them_so()
    {
        using var folder = TestRepo.Empty();

        Seeded.Check(
            Gen.OneOf("a", "a", "é", "/", ".", ".lock", "@", "{", "*", "\\", " ", "~").Array[1, 5]
                .Select(string.Concat),
            120,
            name =>
                Assert.Equal(
                    folder.Git("check-ref-format", "--allow-onelevel", name).ExitCode == 0, RefNames.IsValid(name)));
    }

    [Fact]
    public void Revisions_resolve_as_in_git()
    {
        using var repo = Create()
            .Setup("tag", "-a", "-m", "x", "topic", "main")
            .Setup("update-ref", "refs/remotes/o/main", "refs/heads/topic")
            .Setup("pack-refs", "--all")
            .Setup("symbolic-ref", "refs/remotes/o/HEAD", "refs/remotes/o/main")
            .Setup("branch", "config")
            .Setup("branch", "beef")
            .Setup("checkout", "-q", "beef").Setup("fetch", "-q", ".", "main");
        var repository = Repositories.Open(new Invocation { Directory = repo.Root });
        string id = repo.Id("heads/topic");

        foreach (string revision in new[]
        {
            "@", "topic", "heads/topic", "o", "config", "beef", "FETCH_HEAD", id, id[..8], $"v1-1-g{id[..8]}",
            "o/main~", "topic^{}", "o:a", ":a", ":/to topic", "@{-1}", "main@{0}", "nothing", "abcdef", "main~9",
            "../config", "a b", "-x", ""
        })
        {
            Assert.Equal(
                (revision, repo.Git("rev-parse", "-q", "--verify", "--end-of-options", revision).Output.TrimEnd()),
                (revision, repository.Resolve(revision).ToString()));
        }
    }

    [Theory]
    [InlineData("user.name=  <Ann> O'Neil, ")]
    [InlineData("committer.email=other@example.invalid")]
    [InlineData("core.logAllRefUpdates=always")]
    [InlineData("core.logAllRefUpdates=false")]
    [InlineData("core.sharedRepository=group")]
    public void Reflogs_equal_gits_byte_for_byte(string setting)
    {
        Needs.GitVersion(2, 48);
        using var twins = new TwinRepos(Create(), Create());

        foreach (string command in new[]
        {
            "switch main", "switch -c a/b topic", "reset --hard", "reset --hard main", "checkout --detach",
            "checkout --detach", "reset --hard", "checkout topic~", "checkout -B main topic"
        })
        {
            twins.Run(SnapshotParts.None, ["-c", setting, .. command.Split(' ')]).AssertSuccess();
        }

        twins.At(".git/logs").AssertSame(SnapshotParts.Files);
    }

    [Theory]
    [InlineData("2020-02-03T04:05:06-03:30")]
    [InlineData("Mon, 3 Feb 2020 04:05:06 +0100")]
    [InlineData("@1600000000")]
    public void The_environment_can_give_the_identity_and_the_date(string date)
    {
        Needs.Unix();
        using var twins = new TwinRepos(Create(), Create());
        var environment = new Dictionary<string, string?>
        {
            ["GIT_CONFIG_GLOBAL"] = "/dev/null",
            ["EMAIL"] = "e@example.invalid",
            ["GIT_COMMITTER_DATE"] = date,
            ["TZ"] = "XXX+3:30"
        };

        RunResult.Of("git", twins.Reference.Root, ["switch", "topic"], environment: environment).AssertSuccess();
        twins.Subject.PCheckoutProcess(environment, "switch", "topic").AssertSuccess();

        Assert.Equal(twins.Reference.Read(".git/logs/HEAD"), twins.Subject.Read(".git/logs/HEAD"));
    }

    [Fact]
    public void A_locked_ref_or_a_clash_of_names_refuses_before_any_change()
    {
        using var repo = Create().Setup("branch", "x/y").Impatient();
        string before = repo.Snapshot();

        repo.PCheckout("switch", "-c", "main/more", "topic").AssertExit(128, "'refs/heads/main' exists");
        repo.PCheckout("switch", "-c", "x", "topic").AssertExit(128, "'refs/heads/x/y' exists");
        repo.Write(".git/HEAD.lock", "").PCheckout("switch", "topic").AssertExit(128, "HEAD.lock");

        Assert.Equal(before, repo.Snapshot());
    }

    [Fact]
    public void Steps_that_are_resumed_are_logged_once()
    {
        using var twins = new TwinRepos(Create(), Create());
        var (main, topic) = (ObjectId.Parse(twins.Subject.Id("main")), ObjectId.Parse(twins.Subject.Id("topic")));
        var end = new Head("refs/heads/new", topic);
        Step[] steps =
        [
            new MoveRef("refs/heads/new", default, topic, "made"),
            new MoveHead(new Head("refs/heads/main", main), end, "moved")
        ];
        IRepository Open(TestRepo repo) => Repositories.Open(new Invocation { Directory = repo.Root });
        twins.Both(repo => steps.TakeAllOrNone(Open(repo)));

        // As a kill leaves it between the log and the rename.
        GitLock.Take(twins.Subject.PathOf(".git/HEAD"), WritePolicy.Default, CancellationToken.None).LeaveBehind();
        twins.Subject.Write(GitLock.DraftOf(".git/HEAD"), twins.Subject.Read(".git/HEAD"))
            .Write(".git/HEAD", "ref: refs/heads/main\n");
        var repository = Open(twins.Subject);
        for (int attempt = 0; attempt < 2; attempt++)
        {
            steps.SettleLocks(repository);
            steps.Remaining(repository, end).TakeAllOrNone(repository);
        }

        twins.AssertSame();
    }

    [Theory]
    [InlineData("files")]
    [InlineData("reftable")]
    public void A_reset_keeps_what_a_merge_had_stashed(string format)
    {
        Needs.GitVersion(2, 45);
        using var twins = new TwinRepos(Create($"--ref-format={format}"), Create($"--ref-format={format}"))
            .Both(repo => repo.Commit("main", ("a", "3\n"), ("b", ""))
                .Checkout("main")
                .Write("b", "mine\n")
                .Git("merge", "--autostash", "topic"));

        twins.Run("reset", "--hard").AssertSuccess();

        Assert.Equal("mine", twins.Subject.GitText("show", "stash:b"));
    }

    [Fact]
    public void Hooks_of_the_configuration_and_of_the_folder_run_in_gits_order()
    {
        Needs.GitVersion(2, 56);
        using var twins = new TwinRepos(Create(), Create()).Both(repo =>
        {
            repo.WriteExecutable(".git/hooks/post-checkout", "echo no interpreter line $3 >>log")
                .Hook("reference-transaction", "grep -c refs/heads/new >/dev/null && echo $1 >>../refs; true");
            foreach (string name in new[] { "one", "t.w.o", "off", "cleared" })
            {
                repo.Config($"hook.{name}.command", $"echo >>log {name}").Config($"hook.{name}.event", "post-checkout");
            }

            repo.Config("hook.off.enabled", "false")
                .Setup("config", "--add", "hook.cleared.event", "")
                .Setup("config", "--add", "hook.one.event", "post-checkout");
        });

        twins.Run("switch", "-c", "new", "topic").AssertSuccess();

        Assert.Equal(3, twins.Subject.Read("log").Count('\n'));
        Assert.Equal(twins.Reference.Read("../refs"), twins.Subject.Read("../refs"));
    }

    private static TestRepo Create(params string[] options) =>
        TestRepo.Create(options).Commits([("main", [("a", "1\n")]), ("topic", [("a", "2\n")])]).Checkout("main");
}
