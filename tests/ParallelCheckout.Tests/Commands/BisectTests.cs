using ParallelCheckout.Commands.Switching;
using ParallelCheckout.Tests.Naming;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Tests.Commands;

public sealed class BisectTests
{
    /// <summary>The file "n" counts the commits of main from 0 to 9.</summary>
    private static readonly Lazy<TestRepo> Counting = new(() => Count(TestRepo.Create()).Checkout("main"));

    [Theory]
    [InlineData("start main main~9; good; bad; skip; good; bad; reset")]
    [InlineData("start; new; old main~9; git new; old; reset main~2")]
    [InlineData("git start main main~9; bad; start; git bad; good main~3; git reset")]
    [InlineData("start --term-old=slow --term-new fast --first-parent main main~4 -- n; slow; fast; next")]
    [InlineData("start main main~7; start main~7 main; reset")]
    [InlineData("good; reset; start main~9 main; start nowhere --; start main main~9; bad nowhere; new")]
    public void Each_step_leaves_what_gits_does_and_either_can_take_the_next(string steps)
    {
        using var twins = TwinRepos.CopyOf(Counting.Value);
        foreach (string step in steps.Split("; "))
        {
            string[] command = ["bisect", .. step.Split(' ').SkipWhile(word => word == "git")];
            var expected = twins.Reference.Git(command);
            var actual = step.StartsWith("git ", StringComparison.Ordinal)
                ? twins.Subject.Git(command)
                : twins.Subject.PCheckout(command);

            Assert.True(expected.Output == actual.Output, $"{expected}\n{actual}");
            Assert.True(expected.ExitCode == actual.ExitCode, $"{expected}\n{actual}");
            AssertSame(twins);
        }
    }

    [Theory]
    [InlineData("test $(cat n) -lt 6", 0)]
    [InlineData("test $(cat n) = 4 && exit 125; test $(cat n) -lt 7 || exit 127", 0)]
    [InlineData("test $(cat n) -lt 2 || exit 127", 0)]
    [InlineData("exit 125", 2)]
    [InlineData("no-such-program", 1)]
    [InlineData("exit 255", 1)]
    public void A_run_ends_where_gits_does(string script, int exitCode)
    {
        using var twins = TwinRepos.CopyOf(Counting.Value).Both(repo => repo.Setup("bisect", "start", "@", "@~9"));
        string[] command = ["bisect", "run", "sh", "-c", script, "--json"];

        Assert.Equal(exitCode, twins.Reference.Git(command).ExitCode);
        twins.Subject.At("deep").PCheckout(command).AssertExit(exitCode);

        AssertSame(twins);
    }

    [Theory]
    [InlineData("start main main~9")]
    [InlineData("bad")]
    [InlineData("reset")]
    public void A_local_change_in_the_way_stops_it_as_it_stops_git(string step)
    {
        string[] before = step is ['s', ..] ? ["status"] : ["bisect", "start", "@", "@~9"];
        using var twins = TwinRepos.CopyOf(Counting.Value).Both(repo => repo.Setup(before).Write("n", "mine"));

        twins.Run(["bisect", .. step.Split(' ')]).AssertExit(1, "would be overwritten by checkout");

        AssertSame(twins);
    }

    [Fact]
    public void A_server_that_the_test_leaves_running_does_not_hold_the_run()
    {
        Needs.Unix();
        using var twins = TwinRepos.CopyOf(Counting.Value).Both(repo => repo.Setup("bisect", "start", "@", "@~9"));
        const string Test = "echo testing; test $(cat n) -lt 6";
        twins.Reference.Setup("bisect", "run", "sh", "-c", Test);

        // Each server ends only once the run has.
        twins.Subject.Write("../running", "").PCheckout(
            "bisect", "--json", "run", "sh", "-c", $"while test -e ../running; do sleep .1; done 2>&- & {Test}")
            .AssertExit(0, "testing");

        twins.Subject.Delete("../running");
        AssertSame(twins);
    }

    [Theory]
    [InlineData(-1073741819)]
    [InlineData(127, -1073741819)]
    public void The_negative_code_of_a_crash_on_Windows_is_no_verdict(params int[] codes)
    {
        using var repo = Counting.Value.Copy().Setup("bisect", "start", "@", "@~9");
        using var workspace = Workspace.Open(new Invocation { Directory = repo.Root });
        var (left, before) = (new Queue<int>(codes), repo.GitText("bisect", "log"));

        var route = new Bisect(workspace, _ => left.Dequeue()).Choose(["run", "test"]);

        Assert.Contains("no verdict", Assert.Throws<CheckoutException>(route.Run).Message, StringComparison.Ordinal);
        Assert.Equal(before, repo.GitText("bisect", "log"));
    }

    [Fact]
    public void A_bisection_without_checkouts_is_gits_but_not_one_that_was_killed()
    {
        using var repo = Counting.Value.Copy();
        repo.Setup("bisect", "start", "--no-checkout", "@", "@~9").PCheckout("bisect", "good").AssertExit(128, "git");

        repo.Setup("bisect", "start", "--no-checkout", "--no-checkout", "@", "@~9");
        repo.PCheckout("bisect", "next").AssertSuccess();

        Assert.Equal(("4", false), (repo.Read("n"), repo.Exists(".git/BISECT_HEAD")));
    }

    [Fact]
    public void A_skipped_name_stays_in_the_index_at_every_step()
    {
        using var repo = Count(TestRepo.Empty().Init(), "drv/aux.c").Config("pcheckout.nameRules", "windows");
        repo.PCheckout("reset", "--hard", "main").AssertSuccess();

        foreach (string step in new[] { "start @ @~9", "good", "run grep -q [0-6] n", "reset" })
        {
            repo.PCheckout(["bisect", .. step.Split(' ')]).AssertSuccess();
            repo.AssertSkips("drv/aux.c");
            Assert.Equal(repo.Read("n"), repo.GitText("show", ":drv/aux.c"));
        }
    }

    private static TestRepo Count(TestRepo repo, string other = "deep/file") => repo.Commits(
        Enumerable.Range(0, 10).Select(n => ("main", (IEnumerable<TestFile>)[("n", $"{n}"), (other, $"{n}")])));

    private static void AssertSame(TwinRepos twins)
    {
        twins.AssertSame(SnapshotParts.Checkout | SnapshotParts.Refs);
        Assert.Equal(State(twins.Reference), State(twins.Subject));

        static string State(TestRepo repo) =>
            repo.Git("bisect", "log").Output + repo.GitText("status") + repo.Git("rev-parse", "BISECT_HEAD").ExitCode;
    }
}
