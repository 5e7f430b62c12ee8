using System.Text.Json.Nodes;

namespace ParallelCheckout.Tests.Stashing;

/// <summary>The resets and switches that keep local changes.</summary>
public sealed class MovingWorkTests
{
    private const string Lines = Project.Lines;

    [Theory]
    [InlineData("--keep", "src/gone", 0)]
    [InlineData("--merge", "src/gone", 0)]
    [InlineData("--keep", "top", 128)]
    [InlineData("--merge", "src/deep/lib", 128)]
    public void A_reset_keeps_an_edit_or_is_refused(string mode, string edited, int exitCode)
    {
        using var twins = Project.Twins()
            .Both(repo => repo.Write("staged", "new").Setup("add", ".").Write(edited, "mine"));

        twins.Run("reset", mode, "topic").AssertExit(exitCode);

        Assert.Equal("mine", twins.Subject.Read(edited));
    }

    [Fact]
    public void Reset_merge_ends_a_conflicted_merge_which_reset_keep_refuses_to()
    {
        using var twins = Project.Twins().Both(repo => repo
            .Write("top", $"mine\n{Lines}")
            .Setup("commit", "-qam", "Mine")
            .Write("src/gone", "edit")
            .Git("merge", "topic"));

        twins.Run("reset", "--keep").AssertExit(128, "merge");
        twins.Run("reset", "--merge").AssertSuccess();

        Assert.False(twins.Subject.Exists(".git/MERGE_HEAD"));
        Assert.Equal("edit", twins.Subject.Read("src/gone"));
    }

    [Theory]
    [InlineData("--keep")]
    [InlineData("--merge")]
    public void A_reset_logs_the_at_sign_as_head(string mode)
    {
        using var twins = Project.Twins();

        twins.Subject.PCheckout("reset", mode, "@").AssertSuccess();

        Assert.Equal("reset: moving to HEAD", twins.Subject.GitText("reflog", "-1", "--format=%gs").TrimEnd());
    }

    [Fact]
    public void The_report_of_a_stash_says_whether_one_was_made()
    {
        using var twins = Project.Twins().Both(Project.Work);
        string? Outcome() =>
            (string?)JsonNode.Parse(twins.Subject.PCheckout("stash", "--json").AssertSuccess().Output)!["outcome"];

        Assert.Equal(("done", "up-to-date"), (Outcome(), Outcome()));
    }

    [Fact]
    public void A_merging_switch_carries_edits_and_rewrites_no_file_that_ends_as_it_began()
    {
        using var twins = Project.Twins().Both(Project.Work);
        var written = File.GetLastWriteTimeUtc(twins.Subject.PathOf("src/new"));

        var result = twins.Run("switch", "-m", "topic").AssertExit(0, "Applied autostash.");

        Assert.StartsWith(
            "The following paths have local changes:\nM\tsrc/deep/lib\n", result.Output, StringComparison.Ordinal);
        Assert.Equal($"0\n{Lines}mine\n", twins.Subject.Read("src/deep/lib"));
        Assert.Equal(written, File.GetLastWriteTimeUtc(twins.Subject.PathOf("src/new")));
    }

    [Theory]
    [InlineData("switch --conflict=zdiff3 topic")]
    [InlineData("checkout --conflict diff3 -b new topic")]
    [InlineData("checkout -m --detach topic~0")]
    public void A_conflict_in_a_merging_switch_leaves_the_work_in_a_stash(string command)
    {
        using var twins = Project.Twins().Both(repo => repo.Write("top", $"mine\n{Lines}"));

        twins.Run(command.Split(' ')).AssertExit(0, "git stash drop");

        Assert.Equal($"mine\n{Lines}", twins.Subject.Git("show", "stash:top").Output);
    }

    [Theory]
    [InlineData("switch -m topic")]
    [InlineData("checkout -m top")]
    [InlineData("stash --staged")]
    [InlineData("stash pop")]
    [InlineData("stash branch new")]
    public void What_may_need_a_merge_is_given_to_an_older_git_before_anything_changes(string command)
    {
        Needs.Unix();
        using var repo = Project.Copy().Write("top", "older").Setup("stash").Write("src/new", "").Setup("add", ".")
            .WriteExecutable("../bin/git", "#!/bin/sh\n[ $1 = version ] && set git version 2.39.5\necho $*");
        string before = repo.Snapshot();
        string[] words = ["-c", "pcheckout.handOver=true", .. command.Split(' ')];

        var result = repo.PCheckoutProcess(new() { ["PATH"] = repo.PathOf("../bin") }, words);

        Assert.Equal(($"{string.Join(' ', words)}\n", before), (result.Output, repo.Snapshot()));
    }

    [Fact]
    public void A_merging_switch_that_needs_no_merge_keeps_what_is_staged()
    {
        using var twins = Project.Twins().Both(repo => repo.Write("src/gone", "staged").Setup("add", "."));

        twins.Run("switch", "-m", "topic").AssertSuccess();
    }

    [Theory]
    [InlineData("switch --orphan new", 0)]
    [InlineData("switch -f --orphan new", 0)]
    [InlineData("checkout --orphan new", 0)]
    [InlineData("checkout --orphan new topic", 0)]
    [InlineData("switch --orphan topic", 128)]
    [InlineData("switch --orphan new topic", 128)]
    [InlineData("switch --orphan new -c other", 128)]
    [InlineData("switch --orphan new --detach", 128)]
    [InlineData("checkout --orphan new -t topic", 128)]
    [InlineData("switch -m -f topic", 128)]
    [InlineData("switch --conflict=odd topic", 129)]
    public void Orphans_and_bad_combinations_end_as_in_git(string command, int exitCode)
    {
        using var twins = Project.Twins()
            .Both(repo => repo.Write("staged", "new").Setup("add", ".").Hook("post-checkout", "echo $* >hook"));

        twins.Run(command.Split(' ')).AssertExit(exitCode);

        Assert.Equal(twins.Reference.Read(".git/logs/HEAD"), twins.Subject.Read(".git/logs/HEAD"));
    }
}
