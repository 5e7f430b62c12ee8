using ParallelCheckout.Tests.Naming;

namespace ParallelCheckout.Tests.Stashing;

/// <summary>Stashes in a work tree that cannot hold every name.</summary>
public sealed class StashNamesTests(NtfsVolume ntfs)
{
    private static readonly TestFile[] Main = [("drv/aux.c", "old\n"), ("drv/main.c", "old\n"), ("global.json", "")];

    [Fact]
    public void A_skipped_name_stays_in_the_index_and_is_whole_in_the_stash()
    {
        using var repo = WithWindowsNames();

        repo.Write("drv/main.c", "mine\n").Write("new", "").PCheckout("stash", "-u").AssertSuccess();

        repo.AssertSkips("drv/aux.c");
        Assert.Equal("drv/main.c", repo.GitText("diff", "--name-only", "HEAD", "stash"));
        repo.PCheckout("stash", "pop").AssertSuccess();
        Assert.Equal(" M drv/main.c\n?? new", repo.GitText("status", "--porcelain"));
        Assert.Equal(["drv/aux.c"], repo.Marked());
    }

    [Fact]
    public void A_change_to_a_skipped_name_comes_back_staged_and_can_be_stashed_again()
    {
        Needs.Unix();
        using var repo = TestRepo.Create().Commit("main", Main).Checkout("main")
            .Write("drv/aux.c", "mine\n").Setup("stash").Config("pcheckout.nameRules", "windows").Delete("drv/aux.c");
        repo.PCheckout("reset", "--hard").AssertSuccess();

        for (int round = 0; round < 2; round++)
        {
            repo.PCheckout("stash", "pop").AssertSuccess();
            Assert.Equal("mine", repo.GitText("show", ":drv/aux.c"));
            repo.PCheckout("stash").AssertSuccess();
            repo.AssertSkips("drv/aux.c");
        }
    }

    [Theory]
    [InlineData("drv/aux.c")]
    [InlineData("con.h")]
    public void A_popped_change_to_a_skipped_name_outlasts_the_stash_and_the_loss_of_its_entry(string path)
    {
        Needs.Unix();
        using var repo = TestRepo.Create().Commit("main", Main).Checkout("main").Write(path, "mine\n")
            .Setup("add", path).Setup("stash").Config("pcheckout.nameRules", "windows").Delete("drv/aux.c");
        repo.PCheckout("reset", "--hard").AssertSuccess();

        repo.PCheckout("stash", "pop").AssertSuccess();
        repo.Setup("update-index", "--force-remove", path).PCheckout("switch", "-c", "next").AssertSuccess();

        Assert.Equal(("mine", ""), (repo.GitText("show", $":{path}"), repo.GitText("stash", "list")));
    }

    [Theory]
    [InlineData("nul")]
    [InlineData("drv/out/nul")]
    public void An_untracked_file_named_nul_goes_into_a_stash_and_comes_back(string path)
    {
        Needs.Unix();
        using var repo = WithWindowsNames().Write(path, "output");

        repo.PCheckout("stash", "-u").AssertSuccess();
        Assert.False(repo.Exists(path));
        Assert.Equal("output", repo.GitText("show", $"stash^3:{path}"));

        repo.PCheckout("stash", "pop").AssertSuccess();
        Assert.Equal("output", repo.Read(path));
        repo.PCheckout("clean", "-fd").AssertSuccess();
        repo.AssertSkips("drv/aux.c");
    }

    [Fact]
    public void On_NTFS_an_edit_to_the_winner_of_a_collision_is_never_taken_for_the_losers()
    {
        var repo = ntfs.NewFolder().Init().Commit("main", ("FILE", "upper\n"), ("file", "lower\n"), ("Src/Main.c", ""));
        repo.PCheckout("checkout", "main").AssertSuccess();

        repo.Write("file", "mine\n").Write("Src/new", "").PCheckout("stash", "-u").AssertSuccess();

        repo.AssertSkips("FILE");
        Assert.Equal("file", repo.GitText("diff", "--name-only", "HEAD", "stash"));
        repo.PCheckout("stash", "pop").AssertSuccess();
        repo.PCheckout("clean", "-fdx").AssertSuccess();
        Assert.Equal("mine\n", repo.Read("file"));
        Assert.Equal(" M file", repo.GitText("status", "--porcelain"));
    }

    [Fact]
    public void On_NTFS_a_rename_that_changes_only_the_case_is_stashed_as_one()
    {
        var repo = ntfs.NewFolder().Init().Commit("main", ("readme", "text\n")).Checkout("main");
        repo.Setup("mv", "readme", "README");

        repo.PCheckout("stash").AssertSuccess();

        repo.AssertClean();
        Assert.Equal("README", repo.GitText("ls-tree", "--name-only", "stash"));
        repo.PCheckout("stash", "pop", "--index").AssertSuccess();
        Assert.Equal("R  readme -> README", repo.GitText("status", "--porcelain"));
    }

    [Theory]
    [InlineData("readme", "README", "stash; stash pop")]
    [InlineData("README", "readme", "stash; stash pop")]
    [InlineData("doc/a/readme", "doc/a/README", "stash -u; stash pop")]
    public void On_NTFS_an_edited_file_that_was_renamed_in_case_comes_back(string from, string to, string commands)
    {
        Needs.GitVersion(2, 56);
        using var twins = new TwinRepos(ntfs.NewFolder(), ntfs.NewFolder()).Both(repo => repo
            .Init().Commit("main", (from, "text\n")).Checkout("main").Setup("mv", from, to).Write(to, "text\nmine\n"));

        // Git's stash holds the edit under both names, so it has another id.
        Array.ForEach(commands.Split("; "), command => twins.Run(SnapshotParts.Checkout, command.Split(' ')));

        Assert.Equal(("text\nmine\n", ""), (twins.Subject.Read(to), twins.Subject.GitText("stash", "list")));
    }

    [Theory]
    [InlineData("readme", "README", "merge --autostash topic")]
    [InlineData("doc/a", "Doc/a", "rebase --autostash topic")]
    [InlineData("readme", "README", "stash pop")]
    public void On_NTFS_it_outlasts_an_autostash_and_a_stash_of_gits(string from, string to, string command)
    {
        Needs.GitVersion(2, 45);
        var repo = ntfs.NewFolder().Init().Commit("main", (from, "1\n2\n3\n")).Commit("topic", (from, "0\n1\n2\n3\n"))
            .Checkout("main").Setup("mv", from, "moving").Setup("clean", "-fd");
        Directory.CreateDirectory(Path.GetDirectoryName(repo.PathOf(to))!);
        repo.Setup("mv", "moving", to).Write(to, "1\n2\n3\nmine\n").Setup(command == "stash pop" ? "stash" : "status");

        repo.PCheckout(command.Split(' ')).AssertSuccess();

        Assert.EndsWith("1\n2\n3\nmine\n", repo.Read(to), StringComparison.Ordinal);
    }

    private static TestRepo WithWindowsNames()
    {
        var repo = TestRepo.Empty().Init().Config("pcheckout.nameRules", "windows").Commit("main", Main);
        repo.PCheckout("reset", "--hard", "main").AssertSuccess();
        return repo;
    }
}
