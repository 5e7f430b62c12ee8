namespace ParallelCheckout.Tests.Stashing;

/// <summary>The list of stashes belongs to all work trees, which may use it while a command runs.</summary>
public sealed class SharedListTests
{
    private const string Lines = Project.Lines;

    [Theory]
    [InlineData("switch -m topic")]
    [InlineData("merge --autostash topic")]
    [InlineData("rebase --autostash topic")]
    public void Another_work_tree_pops_its_own_stash_while_an_autostash_is_held(string command)
    {
        Needs.GitVersion(2, 45);
        using var repo = WithOtherWorktree(Project.Copy(), meanwhile: "git stash pop -q; git gc -q --prune=now");
        repo.At("../other").Write("src/gone", "theirs").Setup("stash");

        repo.Write("top", $"{Lines}mine\n").PCheckout(command.Split(' ')).AssertSuccess();

        Assert.Equal(" M src/gone", repo.At("../other").GitText("status", "--porcelain"));
        Assert.Equal($"0\n{Lines}mine\n", repo.Read("top"));
        Assert.Equal("", repo.GitText("for-each-ref", "refs/stash", "refs/pcheckout"));
    }

    [Theory]
    [InlineData("git stash -qm theirs", "On other: theirs\nOn main: older")]
    [InlineData("git stash drop -q 1", "")]
    [InlineData("git stash drop -q", "On main: older")]
    public void A_pop_drops_its_own_stash_wherever_that_is_by_then(string meanwhile, string left)
    {
        using var repo = Project.Copy().Write("top", "older").Setup("stash", "-m", "older")
            .Write("src/deep/lib", "mine").Setup("stash");
        WithOtherWorktree(repo, meanwhile).At("../other").Write("top", "theirs");

        repo.PCheckout("stash", "pop").AssertSuccess();

        Assert.Equal(left, repo.GitText("stash", "list", "--format=%gs"));
    }

    [Fact]
    public void In_a_reftable_a_stash_that_came_first_is_not_lost()
    {
        Needs.Unix();
        Needs.GitVersion(2, 45);
        using var repo = TestRepo.Create("--ref-format=reftable").Commit("main", ("a", "")).Checkout("main");
        string theirs = repo.Write("a", "theirs").GitText("stash", "create");
        repo.Write("a", "mine").Setup("stash").WriteExecutable("../bin/git", $"""
            #!/bin/sh
            PATH=$REAL_PATH
            [ "$2" = drop ] && mkdir ../once 2>/dev/null && git stash store {theirs}
            exec git "$@"
            """);
        string path = Environment.GetEnvironmentVariable("PATH")!;

        repo.PCheckoutProcess(new() { ["PATH"] = repo.PathOf("../bin"), ["REAL_PATH"] = path }, "stash", "pop")
            .AssertSuccess();

        Assert.Equal(theirs, repo.GitText("stash", "list", "--format=%H"));
    }

    [Theory]
    [InlineData("0")]
    [InlineData("1")]
    [InlineData("2")]
    public void A_drop_leaves_the_log_as_gits_does(string position)
    {
        using var twins = Project.Twins().Both(repo =>
        {
            Array.ForEach(["one", "twö", "three"], text => repo.Write("top", text).Setup("stash", "-m", text));
            repo.Setup("pack-refs", "--all");
        });

        twins.Run("stash", "pop", position).AssertSuccess();

        Assert.Equal(twins.Reference.Read(".git/logs/refs/stash"), twins.Subject.Read(".git/logs/refs/stash"));
    }

    [Theory]
    [InlineData("switch -m topic", false, 0)]
    [InlineData("switch -m topic", true, 0)]
    [InlineData("merge --autostash topic", false, 0)]
    [InlineData("merge --autostash topic", true, 0)]
    [InlineData("stash pop", false, 0)]
    [InlineData("stash pop", true, 128)]
    [InlineData("stash push", true, 128)]
    public void A_list_that_has_expired_or_is_locked_stops_what_it_stops_in_git(string command, bool isLocked, int code)
    {
        using var twins = Project.Twins()
            .Both(repo => repo.Impatient().Write("src/gone", "older").Setup("stash").Write("top", $"{Lines}mine\n"))
            .Both(repo => _ = isLocked
                ? repo.Write(".git/refs/stash.lock", "")
                : repo.Setup("reflog", "expire", "--expire=all", "refs/stash"));

        twins.Run(command.Split(' ')).AssertExit(code);
    }

    /// <summary>The script runs once in "../other", while src/deep/lib is being written.</summary>
    private static TestRepo WithOtherWorktree(TestRepo repo, string meanwhile) => repo
        .Setup("worktree", "add", "-q", "../other")
        .Write(".git/info/attributes", "lib filter=x\n")
        .Config(
            "filter.x.smudge",
            $"cat; mkdir ../once 2>/dev/null && (unset GIT_DIR GIT_WORK_TREE; cd ../other; {meanwhile}) >&2; true");
}
