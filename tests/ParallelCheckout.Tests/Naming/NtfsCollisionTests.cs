namespace ParallelCheckout.Tests.Naming;

public sealed class NtfsCollisionTests(NtfsVolume ntfs)
{
    private static readonly TestFile Upper = ("FILE", "upper"), Lower = ("file", "lower"), Other = ("other", "");

    [Theory]
    [InlineData("1")]
    [InlineData("8")]
    public void The_same_paths_win_at_any_worker_count(string workers)
    {
        var repo = ntfs.NewFolder().Init().Commit(
            "main",
            ("Lib/Util.h", "Util"), ("Lib/only.h", "only"), ("lib/util.h", "util"),
            ("Dir/x", "x"), ("dir", "file"), TestFile.Link("dIR", ".."),
            ("É", "upper"), ("é", "lower"), ("caf\u00e9.txt", "composed"), ("cafe\u0301.txt", "decomposed"));

        repo.PCheckout("checkout", "--workers", workers, "main").AssertExit(0, "Lib/Util.h", "lib/util.h", "pcheckout");

        repo.AssertSkips("Lib/Util.h", "dIR", "dir", "É");
        Assert.Equal(
            ["only", "util", "x", "lower", "composed", "decomposed"],
            new[] { "lib/only.h", "lib/util.h", "dir/x", "é", "caf\u00e9.txt", "cafe\u0301.txt" }.Select(repo.Read));
    }

    [Fact]
    public void A_new_winner_evicts_no_local_edit_and_the_loser_appears_when_it_leaves()
    {
        var repo = ntfs.NewFolder().Init().Commit("upper", Upper).Commit("both", Upper, Lower);
        repo.PCheckout("checkout", "upper").AssertSuccess();

        repo.Write("FILE", "my edit").PCheckout("switch", "both").AssertExit(1, "FILE");
        Assert.Equal("my edit", repo.Read("FILE"));

        repo.Write("FILE", "upper").PCheckout("switch", "both").AssertSuccess();
        Assert.Equal("lower", repo.Read("file"));
        repo.AssertSkips("FILE");

        repo.PCheckout("switch", "upper").AssertSuccess();
        Assert.Equal("upper", repo.Read("FILE"));
        repo.AssertSkips();
        Assert.False(repo.Exists(".git/pcheckout/skipped"));
    }

    [Fact]
    public void What_happens_to_a_loser_never_reaches_the_winners_file()
    {
        var repo = ntfs.NewFolder()
            .Init()
            .Commit("both", Upper, Lower)
            .Commit("changed", ("FILE", "new"), Lower)
            .Commit("lower", Lower);
        repo.PCheckout("checkout", "both").AssertSuccess();
        repo.Write("file", "my edit");

        repo.PCheckout("switch", "changed").AssertSuccess();
        repo.PCheckout("restore", "--source=both", "--worktree", "FILE");
        repo.PCheckout("switch", "lower").AssertSuccess();
        repo.PCheckout("restore", "--source=both", "--worktree", "FILE").AssertExit(0, "FILE");
        repo.PCheckout("checkout", "both", "--", "FILE").AssertExit(0, "FILE");

        Assert.Equal("my edit", repo.Read("file"));
    }

    [Fact]
    public void A_collision_that_git_left_modified_is_put_right()
    {
        var repo = ntfs.NewFolder().Init().Commit("both", Upper, Lower).Commit("lower", Lower).Checkout("both");
        Assert.NotEmpty(repo.GitText("status", "--porcelain"));

        repo.PCheckout("reset", "--hard").AssertSuccess();
        repo.AssertSkips("FILE");

        repo.Setup("update-index", "--no-skip-worktree", "FILE").PCheckout("switch", "-f", "lower").AssertSuccess();
        Assert.Equal("lower", repo.Read("file"));
        repo.AssertSkips();
    }

    [Theory]
    [InlineData("--no-skip-worktree")]
    [InlineData("--skip-worktree")]
    public void Doctor_takes_over_a_loser_that_git_checked_out_or_the_user_marked(string mark)
    {
        var repo = ntfs.NewFolder()
            .Init()
            .Commit("both", Upper, Lower)
            .Commit("upper", Upper)
            .Checkout("both")
            .Setup("update-index", mark, "FILE")
            .Write("file", "my edit");

        Assert.Matches("problem collisions: .*\n *FILE: .*'file'", repo.PCheckout("doctor").AssertExit(1).Output);
        repo.PCheckout("doctor", "--fix").AssertSuccess();
        Assert.Equal(("my edit", " M file"), (repo.Read("file"), repo.GitText("status", "--porcelain")));

        repo.PCheckout("switch", "-f", "upper").AssertSuccess();
        Assert.Equal("upper", repo.Read("FILE"));
        repo.AssertSkips();
    }

    [Fact]
    public void Doctor_writes_a_loser_whose_winner_git_took_away()
    {
        var repo = ntfs.NewFolder().Init().Commit("both", Upper, Lower).Commit("upper", Upper);
        repo.PCheckout("checkout", "both").AssertSuccess();
        repo.Delete("file").PCheckout("doctor").AssertSuccess();

        Assert.Matches(
            "problem skips-ended: .*\n *FILE\n",
            repo.Setup("switch", "upper").PCheckout("doctor").AssertExit(1).Output);
        repo.PCheckout("doctor", "--fix").AssertSuccess();

        Assert.Equal("upper", repo.Read("FILE"));
        repo.AssertSkips();
    }

    [Fact]
    public void Files_and_folders_change_their_case_and_replace_each_other()
    {
        var repo = ntfs.NewFolder().Init()
            .Commit("one", ("Docs/a.txt", "a"), ("Read.me", "1"), ("Thing", "file"))
            .Commit("two", ("docs/a.txt", "a"), ("read.me", "2"), ("thing/inner", "inner"));
        repo.PCheckout("checkout", "one").AssertSuccess();

        repo.Write("Read.me", "my edit").PCheckout("switch", "two").AssertExit(1, "Read.me");
        repo.Write("Read.me", "1").PCheckout("switch", "two").AssertSuccess();
        repo.AssertSkips();
        Assert.Equal("2", repo.Read("read.me"));
        repo.PCheckout("switch", "one").AssertSuccess();
        repo.AssertSkips();
    }

    [Fact]
    public void Nothing_is_written_through_a_short_name_even_by_force()
    {
        var repo = ntfs.NewFolder().Init()
            .Commit("long", ("longreport.txt", "long"), ("longfolder/a", "a"))
            .Commit(
                "both",
                ("longreport.txt", "long"),
                ("longfolder/a", "a"),
                ("LONGRE~1.TXT", "short"),
                ("LONGFO~1/b", "b"),
                ("GIT~2/config", "bad"))
            .Commit("short", ("LONGRE~1.TXT", "short"));
        repo.PCheckout("checkout", "long").AssertSuccess();
        NtfsVolume.SetShortName(repo, "longreport.txt", "LONGRE~1.TXT");
        NtfsVolume.SetShortName(repo, "longfolder", "LONGFO~1");
        NtfsVolume.SetShortName(repo, ".git", "GIT~2");

        var result = repo.PCheckout("checkout", "-f", "--json", "both").AssertExit(0, "longreport.txt");
        Assert.Equal(
            [
                "GIT~2/config short-name-collision",
                "LONGFO~1/b short-name-collision",
                "LONGRE~1.TXT short-name-collision"
            ],
            result.Reasons());
        Assert.Equal("long", repo.Read("longreport.txt"));
        Assert.False(repo.Exists("longfolder/b"));

        repo.PCheckout("switch", "short").AssertSuccess();
        Assert.Equal("short", repo.Read("LONGRE~1.TXT"));
        repo.AssertSkips();
    }

    [Fact]
    public void A_loser_in_a_sparse_checkout_stays_clean_under_git()
    {
        var repo = ntfs.NewFolder()
            .Init()
            .Commit("both", Upper, Lower, ("far/x", ""))
            .Commit("more", Upper, Lower, Other, ("far/x", ""))
            .Commit("upper", Upper, ("far/x", ""));
        repo.Setup("sparse-checkout", "set", "near").PCheckout("checkout", "both").AssertSuccess();
        repo.AssertClean();

        repo.Setup("switch", "more").AssertClean();
        repo.PCheckout("sparse-checkout", "reapply").AssertSuccess();
        repo.AssertClean();
        Assert.Equal("lower", repo.Read("file"));

        repo.Setup("add", "-A").PCheckout("switch", "upper").AssertSuccess();
        Assert.Equal("upper", repo.Read("FILE"));
        Assert.Equal("H FILE\nS far/x", repo.GitText("ls-files", "-v"));
    }
}
