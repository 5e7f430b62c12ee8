using ParallelCheckout.FileSystem;
using ParallelCheckout.Tests.History;
using ParallelCheckout.Tests.Naming;
using ParallelCheckout.Tests.Stashing;

namespace ParallelCheckout.Tests.Commands;

public sealed class WorktreeRemoveTests(NtfsVolume ntfs, Wine wine)
{
    /// <param name="arrange">Steps that are taken in the linked work tree.</param>
    [Theory]
    [InlineData("write src/deep/built.o x", "../trees/fix", 0)]
    [InlineData("git status", "trees/fix", 0)]
    [InlineData("git status", "ix", 128)]
    [InlineData("git worktree add --detach ../../other/fix", "fix", 128)]
    [InlineData("git status", "-ff .", 128)]
    [InlineData("write src/deep/lib mine", "fix", 128)]
    [InlineData("write src/deep/new/file mine", "fix", 128)]
    [InlineData("write out.o/deep/file x; git init -q out.o/inner", "fix", 0)]
    [InlineData("git init -q src/inner", "fix", 128)]
    [InlineData("delete top", "fix", 128)]
    [InlineData("git rm -q top", "fix", 128)]
    [InlineData("write new x; git add -N new", "fix", 128)]
    [InlineData("write top mine; git init -q inner", "--force fix", 0)]
    [InlineData("git worktree lock --reason=away .", "-f fix", 128)]
    [InlineData("git worktree lock .", "-f -f fix", 0)]
    [InlineData("git clone -q . sub; git add sub; git commit -qm Add", "fix", 128)]
    [InlineData("git clone -q . sub; git add sub; git commit -qm Add; delete sub/.git", "fix", 0)]
    [InlineData("git sparse-checkout set none", "fix", 0)]
    [InlineData("delete .git", "-f fix", 128)]
    [InlineData("delete .git; git init -q", "-f fix", 128)]
    [InlineData("delete ../fix", "fix", 0)]
    public void It_removes_and_refuses_as_git_does(string arrange, string arguments, int exitCode)
    {
        using var twins = TwinRepos.Create(_ => { }).Both(repo => repo
            .Commit("main", (".gitignore", "*.o\n"), ("top", ""), ("src/deep/lib", "")).Checkout("main")
            .Setup("worktree", "add", "-q", "../trees/fix"));
        twins.At("../trees/fix").Both(
            tree => Array.ForEach(arrange.Split("; "), step => HistoryTwins.Take(tree, step.Split(' '))));

        twins.Run(["worktree", "remove", .. arguments.Split(' ')]).AssertExit(exitCode);

        twins.At("../trees").AssertSame(SnapshotParts.Files);
        Assert.Equal(twins.Reference.Exists(".git/worktrees"), twins.Subject.Exists(".git/worktrees"));
    }

    [Theory]
    [InlineData("saved/1/notes")]
    [InlineData("edit/1234/aux_.c")]
    public void Work_that_pcheckout_has_kept_there_takes_force(string kept)
    {
        using var repo = TestRepo.Create().Commit("main", ("top", "")).Setup("worktree", "add", "-q", "../fix");
        repo.Write($".git/worktrees/fix/pcheckout/{kept}", "mine");

        repo.PCheckout("worktree", "remove", "fix").AssertExit(128, Path.GetFileName(kept), "--force");

        Assert.Equal("mine", repo.Read($".git/worktrees/fix/pcheckout/{kept}"));
        repo.PCheckout("worktree", "remove", "--force", "fix").AssertSuccess();
    }

    [Fact]
    public void An_empty_name_is_not_the_current_folder()
    {
        using var repo = TestRepo.Create().Commit("main", ("top", "")).Setup("worktree", "add", "-q", "../fix");

        repo.At("../fix").PCheckout("worktree", "remove", "-f", "").AssertExit(128, "not a working tree");

        Assert.True(repo.Exists("../fix/top"));
    }

    [Fact]
    public void It_follows_no_link_and_takes_any_name()
    {
        Needs.Unix();
        using var repo = Project.Copy().Write("../outside/canary", "alive").Setup("worktree", "add", "-q", "../fix");
        repo.At("../fix").Link("src/out", "../../outside").Write("nul", "").Write("src/.git", "")
            .Write(string.Join('/', Enumerable.Repeat(new string('d', 100), 8)), "");
        RunResult.Of("mkfifo", repo.PathOf("../fix"), ["pipe"]).AssertSuccess();

        repo.PCheckout("worktree", "remove", "-f", "--dry-run", "fix").AssertSuccess();
        repo.At("../fix/src").PCheckout("-C", "..", "worktree", "remove", "-f", ".").AssertSuccess();

        Assert.Equal((false, "alive"), (repo.Exists("../fix"), repo.Read("../outside/canary")));
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public void Neither_a_link_in_its_place_nor_a_setting_leads_it_elsewhere(bool isLink)
    {
        using var repo = Project.Copy().Setup("worktree", "add", "-q", "../fix");
        if (isLink)
        {
            Directory.Move(repo.PathOf("../fix"), repo.PathOf("../outside"));
            repo.Link("../fix", "outside");
        }
        else
        {
            repo.Write("../outside/top", "").Config("extensions.worktreeConfig", "true")
                .At("../fix").Setup("config", "--worktree", "core.worktree", repo.PathOf("../outside"));
        }

        repo.PCheckout("worktree", "remove", "-f", "fix").AssertExit(128, "validation failed");

        Assert.True(repo.Exists("../outside/top"));
    }

    [Fact]
    public void A_held_file_is_named_and_a_second_run_finishes()
    {
        using var repo = Project.Copy().Impatient().Setup("worktree", "add", "-q", "../fix");
        var editor = WatchedWorkTree.With((verb, path) =>
        {
            if (verb == "remove" && path.ToString() == "src/deep/lib")
            {
                throw new FileSystemException(FileError.Locked, verb, path, "it is in use");
            }
        });

        repo.PCheckout(editor, "worktree", "remove", "fix").AssertExit(1, "'src/deep/lib'", "--force");
        repo.PCheckout("worktree", "remove", "--force", "fix").AssertSuccess();

        Assert.False(repo.Exists("../fix") || repo.Exists(".git/worktrees"));
    }

    [Fact]
    public void The_Windows_build_removes_long_paths_and_names_of_devices()
    {
        Needs.Unix();
        using var repo = Project.Copy();
        wine.PCheckout(repo, "worktree", "add", @"..\fix").AssertSuccess();
        repo.At("../fix").Write("src/nul", "").Write("dot.", "")
            .Write(string.Join('/', Enumerable.Repeat(new string('d', 100), 4)), "");

        wine.PCheckout(repo, "worktree", "remove", @"..\fix").AssertExit(128, "untracked files");
        wine.PCheckout(repo, "worktree", "remove", "-f", "FIX").AssertSuccess();

        Assert.False(repo.Exists("../fix") || repo.Exists(".git/worktrees"));
    }

    [Fact]
    public void On_NTFS_skipped_names_are_no_local_changes_but_what_is_staged_for_one_is()
    {
        var repo = ntfs.NewFolder().Init().Commit("main", ("a", "")).Checkout("main")
            .Commit("topic", ("drv/aux.c", "old"), ("FILE", "upper"), ("file", "lower"), ("Src/Main.c", ""))
            .Commit("next", ("drv/aux.c", "new"));
        repo.PCheckout("worktree", "add", "fix", "topic").AssertSuccess();

        repo.At("fix").PCheckout("checkout", "next", "--", "drv/aux.c").AssertSuccess();
        repo.PCheckout("worktree", "remove", "fix").AssertExit(128, "contains modified");
        repo.At("fix").PCheckout("reset", "--hard").AssertSuccess();
        repo.PCheckout("worktree", "remove", "FIX/../fix").AssertSuccess();

        Assert.False(repo.Exists("fix"));
    }
}
