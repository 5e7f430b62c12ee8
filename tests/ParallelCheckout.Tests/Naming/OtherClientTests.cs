using LibGit2Sharp;

namespace ParallelCheckout.Tests.Naming;

/// <summary>A client that is built on libgit2 runs no hook, so the marks and the next command must do.</summary>
public sealed class OtherClientTests(NtfsVolume ntfs)
{
    private const string Loser = "lib/Util.h", Winner = "lib/util.h";

    private static readonly Dictionary<string, string?> Allowed = new() { ["PCHECKOUT_ALLOW_DELETE"] = "1" };

    [Theory]
    [InlineData(false, "10:30.txt", "Lib/Util.h", "a/b/aux.c")]
    [InlineData(true, "10:30.txt", "a/b/aux.c")]
    public void Staging_all_keeps_every_skipped_path(bool onNtfs, params string[] skipped)
    {
        using var repo = (onNtfs ? ntfs.NewFolder() : TestRepo.Empty()).Init().Config("pcheckout.nameRules", "windows");
        IEnumerable<TestFile> Files(string text) =>
            [.. skipped.Select(path => (TestFile)(path, text)), ("Lib/util.h", "winner"), ("z", "")];
        repo.Setup("config", "core.protectNTFS", "false").Commits([("main", Files("1")), ("next", Files("2"))]);
        repo.PCheckout("checkout", "main").AssertSuccess();
        repo.PCheckout("switch", "next").AssertSuccess();
        repo.Write("z", "edited").Write("new", "");

        StageAll(repo, commits: true);

        Assert.Equal("A\tnew\nM\tz", repo.GitText("diff", "--name-status", "HEAD^!"));
    }

    [Theory]
    [InlineData(Winner, "switch -c work")]
    [InlineData(Loser, "switch -c work")]
    [InlineData(Winner, "doctor --fix")]
    [InlineData(Loser, "doctor --fix")]
    public void A_colliding_name_that_staging_all_drops_stops_gits_commit_and_comes_back(string dropped, string cure)
    {
        var repo = Colliding(dropped).Write(Winner, "mine");
        StageAll(repo, commits: false);

        repo.Git("commit", "-m", "All").AssertExit(1, dropped, "doctor --fix");
        repo.PCheckout(cure.Split(' ')).AssertExit(0, "put back");

        Assert.Equal($" M {Winner}\nM  z", Status(repo));
        Assert.Equal("mine", repo.Read(Winner));
        Assert.Equal([Loser], repo.Marked());
    }

    [Theory]
    [InlineData(Winner, true)]
    [InlineData(Loser, true)]
    [InlineData(Winner, false)]
    [InlineData(Loser, false)]
    public void A_commit_that_lost_one_is_not_pushed_until_it_is_back_or_given_up(string dropped, bool isWanted)
    {
        using var server = TestRepo.Create("--bare");
        var repo = Colliding(dropped).Config("pcheckout.handOver", "true");
        string start = repo.Id("HEAD");
        StageAll(repo, commits: true);
        RunResult Push() => repo.PCheckoutProcess([], "push", server.Url, "main");

        Push().AssertExit(1, $"commit {repo.Id("HEAD")} has deleted '{dropped}'", "Nothing was pushed");
        Push().AssertExit(1, "Nothing was pushed", "rm -f --cached --sparse");
        Assert.Equal($"A  {dropped}", Status(repo));
        RunResult.Of(TestRepo.Executable, repo.Root, ["push", server.Url, $"{start}:refs/tags/t"], environment: Allowed)
            .AssertSuccess();
        repo.Write(Winner, "mine")
            .PCheckoutProcess([], isWanted ? ["commit", "-m", "Back"] : ["rm", "-f", "--cached", "--sparse", dropped])
            .AssertSuccess();
        Push().AssertSuccess();

        Assert.Equal(
            isWanted ? "M\tz" : $"D\t{dropped}\nM\tz", server.GitText("diff", "--name-status", start, "main"));
    }

    [Theory]
    [InlineData(Winner)]
    [InlineData(Loser)]
    public void One_that_is_deleted_on_purpose_stays_deleted(string path)
    {
        var repo = Colliding(path).Setup("rm", "--cached", "--sparse", path);
        RunResult.Of("git", repo.Root, ["commit", "-m", "Gone"], environment: Allowed).AssertSuccess();

        repo.PCheckout("restore", "z").AssertSuccess();
        repo.PCheckout("restore", "z").AssertSuccess();

        Assert.Equal("", repo.GitText("diff", "--cached", "--name-status"));
    }

    [Theory]
    [InlineData("git", $"rm {Winner}")]
    [InlineData("git", $"mv {Winner} old")]
    [InlineData("pcheckout", $"rm {Winner}")]
    [InlineData("pcheckout", $"mv {Winner} old")]
    public void A_winner_that_was_removed_stays_so_when_the_loser_gets_a_file(string program, string command)
    {
        using var server = TestRepo.Create("--bare");
        var repo = Colliding(Winner).Config("pcheckout.handOver", "true");
        (program == "git" ? repo.Git(command.Split(' ')) : repo.PCheckoutProcess([], command.Split(' ')))
            .AssertSuccess();
        if (program == "git")
        {
            repo.Setup("commit", "-m", "Resolve").Write(Loser, "1");
        }
        else
        {
            repo.Write(Loser, "1").Setup("commit", "-m", "Resolve");
        }

        repo.PCheckoutProcess([], "push", server.Url, "main").AssertSuccess();
        repo.PCheckout("restore", "z").AssertSuccess();
        repo.PCheckout("restore", "z").AssertSuccess();

        Assert.Equal("", repo.GitText("diff", "--cached", "--name-status"));
    }

    [Theory]
    [InlineData("cherry-pick -n next", "pcheckout")]
    [InlineData("cherry-pick -n next", "git")]
    [InlineData("merge --no-ff --no-commit next", "git")]
    public void A_new_loser_can_be_unstaged(string command, string program)
    {
        Needs.GitVersionFor(command, "cherry-pick", 2, 45);
        var repo = ntfs.NewFolder().Init()
            .Commits([("main", [(Winner, "2"), ("z", "")]), ("next", [(Loser, "1"), (Winner, "2"), ("z", "")])]);
        repo.PCheckout("checkout", "main").AssertSuccess();
        repo.PCheckout(command.Split(' ')).AssertSuccess();
        Assert.Equal([Loser], repo.Marked());
        string[] reset = ["reset", repo.Id("HEAD")];
        if (command.StartsWith("merge", StringComparison.Ordinal))
        {
            repo.Setup("commit", "-m", "Merge");
        }

        repo.Config("pcheckout.handOver", "true");
        (program == "git" ? repo.Git(reset) : repo.PCheckoutProcess([], reset)).AssertSuccess();
        repo.PCheckout("restore", "z").AssertSuccess();
        repo.Write("z", "edited").Setup("commit", "-am", "Next");

        Assert.Equal("M\tz", repo.GitText("diff", "--name-status", "HEAD^!"));
    }

    /// <summary>This driver lists names in lower case, which git takes for untracked ones.</summary>
    private static string Status(TestRepo repo) => repo.GitText("status", "--porcelain", "-uno");

    private static void StageAll(TestRepo repo, bool commits)
    {
        using var client = new LibGit2Sharp.Repository(repo.Root);
        LibGit2Sharp.Commands.Stage(client, "*");
        if (commits)
        {
            var author = new Signature("Test", "test@example.invalid", DateTimeOffset.UnixEpoch);
            client.Commit("All", author, author);
        }
    }

    /// <summary>Which of the two libgit2 drops depends on where its binary search lands.</summary>
    private TestRepo Colliding(string toDrop)
    {
        TestFile[] before = toDrop == Winner ? [] : [("a", ""), ("b", "")];
        var repo = ntfs.NewFolder().Init().Commit("main", [.. before, (Loser, "1"), (Winner, "2"), ("z", "")]);
        repo.PCheckout("checkout", "main").AssertSuccess();
        return repo.Write("z", "edited");
    }
}
