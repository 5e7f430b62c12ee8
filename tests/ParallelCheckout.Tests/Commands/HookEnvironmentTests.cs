namespace ParallelCheckout.Tests.Commands;

public sealed class HookEnvironmentTests(Branches branches) : IClassFixture<Branches>
{
    // The twins differ in the folder above "repo", so paths are logged from there on.
    private const string LogCall = """
        top=${0%/repo/*}
        echo "${0##*/} $* in ${PWD#$top} dir=${GIT_DIR#$top} action=$GIT_REFLOG_ACTION" >> "$top/log"
        echo "$GIT_EXEC_PATH $(command -v git-sh-setup) $(command -v git)" >> "$top/log"
        """;

    [Theory]
    [InlineData("switch topic")]
    [InlineData("switch -c new")]
    [InlineData("reset --hard topic")]
    [InlineData("checkout topic -- a")]
    [InlineData("restore --staged --source topic a")]
    [InlineData("restore --source topic a")]
    [InlineData("sparse-checkout set d")]
    [InlineData("clone . ../clone")]
    [InlineData("clone --no-checkout . ../clone")]
    [InlineData("worktree add ../linked")]
    [InlineData("worktree add --no-checkout ../linked")]
    public void Hooks_get_gits_arguments_and_environment(string command) =>
        Compare(command, "post-checkout", "post-index-change");

    [Theory]
    [InlineData("merge --ff-only topic")]
    [InlineData("pull --ff-only . topic")]
    public void The_hook_of_a_merge_learns_the_reflog_action(string command) => Compare(command, "post-merge");

    [Fact]
    public void The_hook_of_a_new_worktree_is_the_current_one_s_and_can_work_in_another_repository()
    {
        using var twins = branches.Twins("init -q ../other; config core.hooksPath untracked").Both(repo =>
            repo.WriteExecutable(
                "untracked/post-checkout", "#!/bin/sh\ngit -C ../other config seen.in \"${PWD##*/}\"\n"));

        twins.Run("worktree", "add", "../linked").AssertSuccess();

        Assert.Equal("linked", twins.Subject.At("../other").GitText("config", "seen.in"));
    }

    [Fact]
    public void The_index_hook_finds_the_new_index_unlocked_and_cannot_fail_a_command()
    {
        using var repo = branches.Copy()
            .Hook("post-index-change", "test -e .git/index.lock || git ls-files new > ../seen; exit 3");

        repo.PCheckout("switch", "topic").AssertSuccess();

        Assert.Equal("new\n", repo.Read("../seen"));
    }

    private void Compare(string command, params string[] hooks)
    {
        Needs.Unix();
        using var twins = branches.Twins();
        string Log(TestRepo repo, Func<string[], RunResult> run)
        {
            Array.ForEach(hooks, name => repo.WriteExecutable($".git/logging/{name}", $"#!/bin/sh\n{LogCall}\n"));
            repo.Write("../log", "");
            run(["-c", $"core.hooksPath={repo.PathOf(".git/logging")}", .. command.Split(' ')]).AssertSuccess();
            return repo.Read("../log");
        }

        Assert.Equal(Log(twins.Reference, twins.Reference.Git), Log(twins.Subject, twins.Subject.PCheckout));
    }
}
