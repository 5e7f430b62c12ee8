namespace ParallelCheckout.Tests.Conversion;

public class FilterCommandTests
{
    private static readonly TestFile Rules = (".gitattributes", "*.f filter=test\n");

    [Fact]
    public void Smudge_and_clean_surround_the_other_conversions_as_in_git()
    {
        TestFile rules = (".gitattributes", "*.f filter=test ident eol=crlf\n*.u filter=unknown\n");
        using var twins = TwinRepos.Create(repo => repo
            .Commit(
                "main",
                rules,
                ("a.f", "one $Id$\n"),
                ("big.f", new string('x', 300_000)),
                ("empty.f", ""),
                ("a.u", "u"))
            .Commit("topic", rules, ("a.f", "two\n"))
            .Config("filter.test.smudge", "echo %f 100%%; cat").Config("filter.test.clean", "tail -n +2"));

        twins.Run("checkout", "-f", "main").AssertSuccess();
        twins.Subject.AgeIndex();
        twins.Run("switch", "topic").AssertSuccess();
        twins.Both(repo => repo.Write("a.f", "a.f 100%\nTWO\r\n")).Run("switch", "main").AssertExit(1, "a.f");
    }

    [Fact]
    public void A_file_name_stays_text()
    {
        Needs.Unix();
        string[] names = ["it's.f", "$(touch x).f", "`touch y`;.f", "a b\n\"!.f", "%f%%.f", "é\\.f"];
        using var twins = TwinRepos.Create(repo =>
            repo.Commit("main", [Rules, .. names.Select(name => (TestFile)(name, ""))])
                .Config("filter.test.smudge", "printf %%s %f"));

        twins.Run("checkout", "-f", "main").AssertSuccess();

        Assert.All(names, name => Assert.Equal(name, twins.Subject.Read(name)));
    }

    [Fact]
    public void A_file_name_that_is_not_utf8_reaches_the_filter_unchanged()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Only Linux holds such names.");
        using var repo = TestRepo.Create()
            .Config("filter.test.smudge", "printf %%s %f > ../name")
            .Write(".git/info/attributes", "* filter=test\n");
        repo.CommitTree(
            "main",
            repo.RawObject("tree", [.. "100644 "u8, 0xE9, .. "'\0"u8, .. Convert.FromHexString(repo.Blob("x"))]));

        repo.PCheckout("checkout", "-f", "main").AssertSuccess();

        Assert.Equal([0xE9, (byte)'\''], repo.ReadBytes("../name"));
    }

    [Fact]
    public void A_filter_never_overlaps_itself()
    {
        const string Alone = "mkdir ../busy && cat && rmdir ../busy";
        using var repo = WithFiles(40)
            .Config("filter.test.smudge", Alone)
            .Config("filter.test.clean", Alone)
            .Config("filter.test.required", "true");

        repo.PCheckout("checkout", "--workers", "8", "-f", "main").AssertSuccess();
        repo.AgeIndex().PCheckout("switch", "--workers", "8", "empty").AssertSuccess();
    }

    [Fact]
    public void A_filter_that_the_user_calls_parallel_runs_beside_itself()
    {
        const string AwaitAnother = "touch ../started-$$; for i in $(seq 3000); do set -- ../started-*; "
            + "test $# -gt 1 && exec cat; sleep 0.01; done; exit 1";
        using var repo = WithFiles(40)
            .Config("filter.test.smudge", AwaitAnother)
            .Config("filter.test.required", "true");

        repo.PCheckout("-c", "pcheckout.parallelFilters=other,test", "checkout", "--workers", "4", "-f", "main")
            .AssertSuccess();

        Assert.Equal("39", repo.Read("39.f"));
    }

    [Theory]
    [InlineData("echo partial; exit 3")]
    [InlineData("no-such-program")]
    public void An_optional_filter_that_fails_leaves_the_content_unfiltered(string command)
    {
        using var twins = TwinRepos.Create(repo =>
            repo.Commit("main", Rules, ("a.f", new string('x', 300_000))).Config("filter.test.smudge", command));

        twins.Run("checkout", "-f", "main").AssertExit(0, "the filter 'test' could not smudge 'a.f'", "not required");
    }

    [Fact]
    public void A_broken_pipe_ends_a_program_inside_a_filter_as_under_git()
    {
        Needs.Unix();
        using var twins = TwinRepos.Create(repo => repo.Commit("main", Rules, ("a.f", "a"))
            .Config("filter.test.smudge", "exec 3>&1; (yes; echo $? >&3) | true"));

        twins.Reference.Checkout("main");
        twins.Subject.PCheckoutProcess([], "checkout", "-f", "main").AssertSuccess();

        Assert.Equal(("141\n", "141\n"), (twins.Reference.Read("a.f"), twins.Subject.Read("a.f")));
    }

    [Theory]
    [InlineData("echo partial; echo no key >&2; exit 3", "(exit code 3), saying \"no key\"")]
    [InlineData("yes flood 2>&- | head -c 3000000 >&2; exit 1", "saying \"flood\"")]
    [InlineData("kill -9 $$", "it failed")]
    public void A_required_filter_that_fails_is_named_and_the_switch_can_be_resumed(string command, string cause)
    {
        using var repo = WithFiles(1)
            .Checkout("empty")
            .Config("filter.test.smudge", command)
            .Config("filter.test.clean", "cat")
            .Config("filter.test.required", "true");

        repo.PCheckout("switch", "main")
            .AssertExit(128, "the filter 'test' could not smudge '0.f'", cause, "filter.test.smudge");

        Assert.False(repo.Exists("0.f"));
        repo.Config("filter.test.smudge", "cat").PCheckout("resume").AssertSuccess();
        Assert.Equal("0", repo.Read("0.f"));
    }

    [Theory]
    [InlineData("smudge", "no-such-program --decrypt", "no-such-program was not found")]
    [InlineData("process", "no-such-program", "no-such-program was not found")]
    [InlineData("clean", "cat", "filter.test.smudge")]
    public void A_required_filter_that_cannot_run_is_refused_before_any_change(string key, string command, string cause)
    {
        using var repo =
            WithFiles(1).Checkout("empty").Config($"filter.test.{key}", command).Config("filter.test.required", "true");
        string before = repo.Snapshot();

        repo.PCheckout("switch", "main").AssertExit(128, "'0.f'", cause);

        Assert.Equal(before, repo.Snapshot());
        Assert.False(repo.Exists(".git/index.lock"));
    }

    [Theory]
    [InlineData("smudge")]
    [InlineData("process")]
    public void Cancelling_stops_a_filter_that_hangs(string key)
    {
        using var repo = WithFiles(1).Config($"filter.test.{key}", "echo waiting >&2; sleep 600; cat");
        using var cancellation = new CancellationTokenSource();
        using var error = new WatchedOutput("waiting", () => Task.Run(cancellation.Cancel));

        var result = repo.PCheckout(
            session => error.Attach(
                session with { Invocation = session.Invocation with { Cancellation = cancellation.Token } }),
            "checkout",
            "-f",
            "main");

        result.AssertExit(130);
        Assert.False(repo.Exists("0.f"));
    }

    private static TestRepo WithFiles(int count) => TestRepo.Create()
        .Commits(
            [
                ("empty", [("other", "")]),
                ("main", [Rules, .. Enumerable.Range(0, count).Select(i => (TestFile)($"{i}.f", $"{i}"))])
            ]);
}
