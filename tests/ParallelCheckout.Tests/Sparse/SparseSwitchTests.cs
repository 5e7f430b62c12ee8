using static ParallelCheckout.Tests.Sparse.SparseFixture;

namespace ParallelCheckout.Tests.Sparse;

public sealed class SparseSwitchTests(SparseFixture fixture) : IClassFixture<SparseFixture>
{
    [Theory]
    [InlineData("in")]
    [InlineData("--no-cone", "/in/", "!deep/", "added")]
    public void Every_writing_command_keeps_to_the_rules(params string[] rules)
    {
        using var twins = fixture.Twins(rules);
        string[] commands =
        [
            "switch topic", "checkout -f main", "checkout topic -- .", "reset --hard",
            "restore --source topic --staged --worktree .", "reset --hard",
            "restore out/same",
            "checkout main -- out/same",
            "restore --ignore-skip-worktree-bits out/same",
            "checkout topic -- out/changed",
            "reset --hard",
            "merge --ff-only topic",
        ];

        Array.ForEach(commands, command => Compare(twins, command.Split(' ')));

        Assert.False(twins.Subject.Exists("out/same"));
        Assert.Equal("2", twins.Subject.Read("in/changed"));
    }

    [Fact]
    public void A_sparse_index_is_switched_and_git_collapses_it_again()
    {
        using var twins = fixture.Twins("--sparse-index", "in");

        Compare(twins, "switch", "topic").AssertSuccess();

        Assert.Contains("out/", twins.Subject.Setup("add", "top").GitText("ls-files", "--sparse").Split('\n'));
    }

    [Theory]
    [InlineData("out/same", "1", "switch topic", 0)]
    [InlineData("out/same", "my edit", "switch topic", 0)]
    [InlineData("out/changed", "my edit", "switch topic", 1)]
    [InlineData("out/removed", "my edit", "switch topic", 1)]
    [InlineData("out/added", "mine", "switch topic", 0)]
    [InlineData("out/same", "my edit", "reset --hard topic", 0)]
    [InlineData("out/same", "my edit", "restore out/same", 0)]
    [InlineData("out/same", "my edit", "restore top", 0)]
    [InlineData("out/same", "my edit", "-c sparse.expectFilesOutsideOfPatterns=true switch topic", 0)]
    public void A_file_that_is_present_outside_the_rules_is_treated_as_git_treats_it(
        string path, string content, string command, int exitCode)
    {
        using var twins = fixture.Twins("in").Both(repo => repo.Write(path, content));

        Compare(twins, command.Split(' ')).AssertExit(exitCode);
    }

    [Fact]
    public void An_untracked_file_in_the_way_inside_the_rules_refuses_the_switch()
    {
        using var twins = fixture.Twins("in");

        twins.Subject.Write("in/added", "mine").PCheckout("switch", "topic").AssertExit(1, "in/added");

        Assert.Equal("mine", twins.Subject.Read("in/added"));
    }

    [Fact]
    public void Rules_that_were_edited_by_hand_apply_at_the_next_switch()
    {
        using var twins = fixture.Twins("in")
            .Both(
                repo => repo.Write(".git/info/sparse-checkout", "\uFEFF# mine\r\n/*\r\n!/*/\r\n/in/  \r\n!/in/*/\r\n"));
        Compare(twins, "switch", "topic").AssertSuccess();

        twins.Both(repo => repo.Write(".git/info/sparse-checkout", "*.md\n"));
        Compare(twins, "switch", "main").AssertExit(0, "not a list of folders");
        Compare(twins, "sparse-checkout", "add", "in").AssertExit(128);
    }
}
