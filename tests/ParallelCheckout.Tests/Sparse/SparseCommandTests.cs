using System.Text;
using ParallelCheckout.Cli.Output;
using static ParallelCheckout.Tests.Sparse.SparseFixture;

namespace ParallelCheckout.Tests.Sparse;

public sealed class SparseCommandTests(SparseFixture fixture) : IClassFixture<SparseFixture>
{
    [Theory]
    [InlineData(
        "list", "add|in", "reapply", "set|in", "add|out/deep/er/|./in/deep", "add|--skip-checks|odd [é]*", "list",
        "set", "set|modules|out/../in", "disable", "disable")]
    [InlineData(
        "set|out", "set|/in", "set|!in", "set|in*", "set|top", "set|../in", "set|--skip-checks|top|/in", "list",
        "reapply|--no-cone", "list", "reapply|--cone")]
    [InlineData(
        "set|--no-cone|*.md|/in/|!in/deep/", "add|top|one/", "list", "set|!/*|same", "set", "set|--cone|out/deep")]
    public void Each_action_leaves_gits_files_marks_rules_and_settings(params string[] commands)
    {
        using var twins = fixture.Twins();
        foreach (string command in commands)
        {
            var result = Compare(twins, ["sparse-checkout", .. command.Split('|')]);
            Assert.Equal(command == "list" ? twins.Reference.Git("sparse-checkout", "list").Output : "", result.Output);
        }
    }

    [Fact]
    public void Folders_are_relative_to_the_start_folder_and_each_worktree_has_its_own_rules()
    {
        using var twins = fixture.Twins().Both(repo => repo.Setup("worktree", "add", "-q", "../linked", "topic"));

        Compare(twins.At("../linked/out"), "sparse-checkout", "set", "deep/er", "../in").AssertSuccess();
        twins.Subject.At("../linked/out")
            .PCheckout("sparse-checkout", "set", "--no-cone", "deep")
            .AssertExit(128, "top of the work tree");

        twins.At("../linked").AssertSame(SnapshotParts.Checkout);
        Assert.Equal(Settings(twins.Reference), Settings(twins.Subject));
        Assert.True(twins.Subject.Exists("out/changed"));
    }

    [Fact]
    public void A_bare_repository_stays_bare_and_its_worktree_does_not_become_so()
    {
        using var twins = fixture.Twins().Both(repo => repo.Setup("clone", "-q", "--bare", ".", "../bare").At("../bare")
            .Setup("remote", "remove", "origin").Setup("worktree", "add", "-q", "../linked", "topic"));

        Compare(twins.At("../linked"), "sparse-checkout", "set", "in").AssertSuccess();

        Assert.Equal(Settings(twins.Reference.At("../bare")), Settings(twins.Subject.At("../bare")));
    }

    [Theory]
    [InlineData("--cone", "in/deep\r\n\n\"odd [\\303\\251]*\"\n/out/deep/\n")]
    [InlineData("--no-cone", "# notes\r\n/in/\r\n!same\n")]
    public void Rules_come_from_standard_input(string mode, string text)
    {
        using var twins = fixture.Twins();
        byte[] input = Encoding.UTF8.GetBytes(text);
        string[] command = ["sparse-checkout", "set", mode, "--stdin"];

        twins.Reference.GitWithInput(input, command).AssertSuccess();
        twins.Subject.PCheckout(
            session =>
                session with { Terminal = new Terminal(() => new MemoryStream(input), Stream.Null, Stream.Null) },
            command)
            .AssertSuccess();

        twins.AssertSame(SnapshotParts.Checkout);
        Assert.Equal(Settings(twins.Reference), Settings(twins.Subject));
    }

    [Fact]
    public void Changed_and_untracked_files_stay_with_a_warning_and_ignored_ones_go_with_their_folder()
    {
        using var twins = fixture.Twins().Both(repo => repo
            .Write("in/same", "my edit")
            .Write("in/deep/a.o", "built")
            .Write("out/deep/a.tmp", "built")
            .Write("out/b/a.o", "built")
            .Write("odd [é]*/notes", "mine"));

        Compare(twins, "sparse-checkout", "set").AssertExit(0, "in/same", "odd [é]*");

        Assert.Equal("my edit", twins.Subject.Read("in/same"));
        Assert.False(twins.Subject.Exists("out"));
        twins.Both(repo => repo.Setup("checkout", "in/same"));
        Compare(twins, "sparse-checkout", "reapply").AssertSuccess();
        Assert.False(twins.Subject.Exists("in"));
    }

    [Fact]
    public void A_repository_inside_an_ignored_folder_is_not_removed()
    {
        using var twins = fixture.Twins();
        twins.Subject.Setup("init", "-q", "out/library.o");

        twins.Subject.PCheckout("sparse-checkout", "set", "in").AssertExit(0, "'out'");

        Assert.True(twins.Subject.Exists("out/library.o/.git/HEAD"));
    }

    [Fact]
    public void A_conflict_stays_on_disk_and_a_resolved_one_can_still_be_brought_back()
    {
        using var twins = fixture.Twins().Both(repo =>
        {
            repo.Write("in/changed", "3")
                .Write("out/changed", "3")
                .Setup("commit", "-qam", "Diverge")
                .Git("merge", "topic")
                .AssertExit(1);
            repo.Setup("add", "in/changed");
        });

        Compare(twins, "sparse-checkout", "set", "in").AssertSuccess();

        Assert.Contains("in/changed", twins.Subject.GitText("ls-files", "--resolve-undo"), StringComparison.Ordinal);
    }

    [Fact]
    public void Before_the_first_checkout_only_the_rules_are_written()
    {
        using var twins = fixture.Twins()
            .Both(repo => repo.Setup("clone", "-q", "--no-checkout", ".", "../clone")
                .At("../clone")
                .Setup("remote", "remove", "origin"));

        Compare(twins.At("../clone"), "sparse-checkout", "set", "in").AssertSuccess();
        Assert.False(twins.Subject.Exists("../clone/.git/index"));
        Compare(twins.At("../clone"), "checkout", "main").AssertSuccess();
    }

    [Theory]
    [InlineData("resume")]
    [InlineData("abort")]
    public void The_rules_follow_the_files_when_an_interrupted_change_is_finished_or_undone(string recovery)
    {
        using var twins = fixture.Twins("in");
        var failing = WatchedWorkTree.With((verb, path) =>
            _ = verb == "create" && path == GitPath.From("out/same") ? throw new IOException("The disk broke.") : 0);
        Assert.Contains(
            "resume",
            twins.Subject.PCheckout(failing, "sparse-checkout", "set", "out").Error,
            StringComparison.Ordinal);
        Assert.Equal("in", twins.Subject.GitText("sparse-checkout", "list"));

        twins.Subject.PCheckout(recovery).AssertSuccess();

        twins.Reference.Setup("sparse-checkout", "set", recovery == "resume" ? "out" : "in");
        twins.AssertSame(SnapshotParts.Checkout);
        Assert.Equal(Settings(twins.Reference), Settings(twins.Subject));
    }

    [Fact]
    public void A_refusal_and_a_dry_run_change_neither_files_nor_rules()
    {
        using var twins = fixture.Twins("in");
        var repo = twins.Subject.Write("out", "mine");
        string before = repo.Snapshot() + Settings(repo);

        repo.PCheckout("sparse-checkout", "add", "out").AssertExit(1, "untracked");
        repo.PCheckout("sparse-checkout", "disable").AssertExit(1, "untracked");
        Assert.Equal(
            "Would write 0, remove 4 and skip 0 files.\n",
            repo.PCheckout("sparse-checkout", "set", "--dry-run").AssertSuccess().Output);
        repo.PCheckout("sparse-checkout", "init").AssertExit(129, "init");
        repo.PCheckout("sparse-checkout", "add", "--no-cone", "x").AssertExit(129, "--no-cone");
        repo.PCheckout("sparse-checkout", "set", "--sparse-index").AssertExit(129, "--sparse-index");

        Assert.Equal(before, repo.Snapshot() + Settings(repo));
    }
}
