using CsCheck;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Tests.Repository;

public sealed class WorktreeIdTests
{
    [Fact]
    public void An_id_is_the_one_that_git_gives()
    {
        Needs.Unix();
        using var repo = TestRepo.Create().Commit("main", ("a", ""));
        string[] pieces = [".", ".", ".lock", ".lock", "@", "{", "a", " ", "*", "\\", "é", "\t", "~", "-"];
        var names = Gen.Int[0, pieces.Length - 1].Array[1, 5]
            .Select(choices => string.Concat(choices.Select(choice => pieces[choice])))
            .Where(name => name is not ("." or ".."));
        Seeded.Check(names, count: 60, name =>
        {
            repo.Setup("worktree", "add", "--detach", "--no-checkout", $"../trees/{name}", "main");

            string record = Assert.Single(Directory.GetDirectories(repo.PathOf(".git/worktrees")));
            Assert.Equal(Path.GetFileName(record), NewWorktree.IdFor(name));
            repo.Delete(".git/worktrees").Delete("../trees");
        });
    }

    [Fact]
    public void A_commit_that_only_a_work_tree_holds_outlasts_gc()
    {
        using var repo = TestRepo.Create().Commit("main", ("a", "")).Checkout("main");
        repo.PCheckout("worktree", "add", "--detach", "../side.lock.lock").AssertSuccess();
        string commit = repo.At("../side.lock.lock").Setup("commit", "--allow-empty", "-m", "Only here").Id("HEAD");

        repo.Setup("gc", "-q", "--prune=now");

        repo.Git("cat-file", "-e", commit).AssertSuccess();
    }
}
