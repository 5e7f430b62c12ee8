using ParallelCheckout.Cli;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Tests.History;

namespace ParallelCheckout.Tests.Stashing;

/// <summary>However a command ends, the work that it stashed is in the files or on the list.</summary>
public sealed class StrandedStashTests : IClassFixture<Forks>
{
    private const string Hint = "pcheckout stash apply";

    private readonly Forks forks;

    public StrandedStashTests(Forks forks)
    {
        Needs.GitVersion(2, 45);
        this.forks = forks;
    }

    [Theory]
    [InlineData("stash", "keep")]
    [InlineData("stash", "d/x")]
    [InlineData("merge --autostash clash", "keep")]
    public void Abort_keeps_the_stash_of_a_file_that_it_cannot_bring_back(string command, string path)
    {
        using var repo = forks.Copy(
            "git config filter.x.clean cat; git config filter.x.smudge false; git config filter.x.required true; "
            + $"write .git/info/attributes {path} filter=x; write {path} mine");
        repo.PCheckout(command.Split(' ')).AssertExit(128, "pcheckout abort");

        repo.PCheckout("abort").AssertExit(1, "could not be brought back", Hint);

        Assert.Equal("mine\n", repo.Git("show", $"stash:{path}").Output);
    }

    [Fact]
    public void Giving_way_keeps_the_stash_of_a_file_that_was_saved_over()
    {
        using var repo = forks.Copy("write a mine; write keep mine");
        var formatter = WatchedWorkTree.With((verb, path) =>
        {
            if (verb == "create" && path.ToString() == "keep")
            {
                repo.Write("a", "formatted\n").Setup("update-ref", "refs/heads/main", "ahead");
            }
        });

        // The filter has this file written after the other.
        repo.Write(".git/info/attributes", "keep filter=x\n").Setup("config", "filter.x.smudge", "cat");
        repo.PCheckout(formatter, "stash").AssertExit(1, "is undone", Hint);

        Assert.Equal(("formatted\n", "mine\n"), (repo.Read("a"), repo.Git("show", "stash:a").Output));
    }

    [Theory]
    [InlineData("reset --hard")]
    [InlineData("abort --quit")]
    public void Giving_up_an_interrupted_command_names_its_autostash(string command)
    {
        using var repo = forks.Copy("git checkout clash; write keep mine");
        repo.PCheckout(FullDiskAt("m"), "rebase", "--autostash", "main").AssertExit(1, "pcheckout resume");

        repo.PCheckout(command.Split(' ')).AssertExit(0, Hint);

        Assert.Equal("mine\n", repo.Git("show", "stash:keep").Output);
    }

    [Theory]
    [InlineData("resume")]
    [InlineData("abort")]
    public void Recovery_says_that_a_rebase_with_hooks_is_still_in_progress(string how)
    {
        using var repo = forks.Copy("git checkout topic; write keep mine; hook post-commit true");
        repo.PCheckout(FullDiskAt("d/new"), "rebase", "--autostash", "main").AssertExit(1, "pcheckout resume");

        repo.PCheckout(how).AssertExit(0, "still in progress");

        repo.PCheckout("rebase", "--continue").AssertSuccess();
        Assert.Equal(("mine\n", "1\n2\n3\n4\ntopic\n"), (repo.Read("keep"), repo.Read("b")));
    }

    [Fact]
    public void A_second_autostash_moves_that_of_a_waiting_squash_to_the_list()
    {
        using var repo = forks.Copy("write keep first");
        repo.PCheckout("merge", "--squash", "--autostash", "topic").AssertSuccess();

        repo.PCheckout("merge", "--autostash", "clash").AssertExit(1);

        Assert.Equal("first\n", repo.Git("show", "stash:keep").Output);
    }

    [Theory]
    [InlineData("merge --autostash clash", "MERGE_AUTOSTASH", "merge --abort")]
    [InlineData("merge --autostash clash", "MERGE_AUTOSTASH", "reset --hard")]
    [InlineData("rebase --autostash clash", "rebase-merge/autostash", "rebase --abort")]
    [InlineData("rebase --autostash clash", "rebase-merge/autostash", "rebase --quit")]
    public void A_pruned_autostash_stops_nothing_and_stays_off_the_list(string command, string file, string end)
    {
        using var repo = forks.Copy("write keep mine");
        repo.PCheckout(command.Split(' ')).AssertExit(1);
        repo.Write($".git/{file}", new string('1', repo.Id("HEAD").Length) + "\n");

        repo.PCheckout(end.Split(' ')).AssertSuccess();

        Assert.False(repo.Exists($".git/{file}") || repo.Exists(".git/refs/stash"));
    }

    [Theory]
    [InlineData("--abort")]
    [InlineData("--quit")]
    public void A_merge_ends_without_its_lost_autostash_and_says_so(string end)
    {
        using var repo = forks.Copy("write keep mine");
        repo.PCheckout("merge", "--autostash", "clash").AssertExit(1);
        repo.Write(".git/MERGE_AUTOSTASH", new string('1', repo.Id("HEAD").Length) + "\n");

        repo.PCheckout("merge", end).AssertExit(0, "the autostash is not applied");
    }

    [Theory]
    [InlineData("--quit", "nonsense")]
    [InlineData("--abort", "nonsense")]
    [InlineData("--skip", "1111111111111111111111111111111111111111")]
    public void A_rebase_ends_without_its_lost_autostash_and_says_so(string end, string text)
    {
        using var repo = forks.Copy("write keep mine");
        repo.PCheckout("rebase", "--autostash", "clash").AssertExit(1);
        repo.Write(".git/rebase-merge/autostash", $"{text}\n");

        repo.PCheckout("rebase", end).AssertExit(0, "the autostash is not applied");

        Assert.False(repo.Exists(".git/rebase-merge"));
    }

    [Theory]
    [InlineData("merge --autostash ahead")]
    [InlineData("rebase --autostash ahead")]
    [InlineData("switch -m ahead")]
    public void An_autostash_that_conflicts_leaves_the_marked_up_tree_in_AUTO_MERGE(string command)
    {
        using var repo = forks.Copy("write b mine");

        repo.PCheckout(command.Split(' '));

        Assert.Contains("<<<<<<<", repo.Read("b"), StringComparison.Ordinal);
        Assert.Equal(repo.Read("b"), repo.Git("show", "AUTO_MERGE:b").Output);
    }

    [Fact]
    public void Quit_ends_a_rebase_of_which_only_the_folder_is_left()
    {
        using var repo = forks.Copy();
        Directory.CreateDirectory(repo.PathOf(".git/rebase-merge"));

        repo.PCheckout("rebase", "--quit").AssertSuccess();

        repo.PCheckout("switch", "topic").AssertSuccess();
    }

    private static Func<Session, Session> FullDiskAt(string name) => WatchedWorkTree.With((verb, path) =>
    {
        if (verb == "write" && path.ToString() == name)
        {
            throw new FileSystemException(FileError.NoSpace, verb, path, "No space left on device");
        }
    });
}
