namespace ParallelCheckout.Tests.Commands;

/// <summary>A detached commit that no ref holds, where the reflog does not show that it was made here.</summary>
public sealed class StrandedCommitTests(Branches branches, Superproject superproject)
    : IClassFixture<Branches>, IClassFixture<Superproject>
{
    private const string Commit = "checkout --detach; commit --allow-empty -mStranded";

    [Theory]
    [InlineData($"{Commit}; reflog expire --expire=all --all", true)]
    [InlineData($"config core.logAllRefUpdates false; delete .git/logs; {Commit}", true)]
    [InlineData($"{Commit}; switch main; switch --detach @{{-1}}", true)]
    [InlineData("checkout --detach v2; branch -D topic; tag -d v2; remote remove origin", true)]
    [InlineData($"{Commit}; tag -am Held held", false)]
    [InlineData("checkout --detach v1", false)]
    public void It_is_named_whenever_git_names_it(string steps, bool isStranded)
    {
        using var twins = branches.Twins(steps);
        string commit = twins.Subject.Id("HEAD")[..7];

        string theirs = twins.Reference.Git("switch", "main").AssertSuccess().Error;
        string ours = twins.Subject.PCheckout("switch", "main").AssertSuccess().Error;

        Assert.Equal(isStranded, theirs.Contains("you are leaving", StringComparison.Ordinal));
        Assert.Equal(isStranded, ours.Contains($"git branch NAME {commit}", StringComparison.Ordinal));
    }

    [Fact]
    public void In_a_submodule_it_refuses_the_switch_until_a_branch_holds_it()
    {
        using var top = superproject.Clone.Copy();
        var lib = top.At("ext/lib").Setup("commit", "--allow-empty", "-mStranded");
        string commit = lib.Setup("reflog", "expire", "--expire=all", "--all").Id("HEAD");

        top.PCheckout("switch", "--recurse-submodules", "topic").AssertExit(1, commit);
        Assert.Equal(commit, lib.Id("HEAD"));

        lib.Setup("branch", "kept");
        top.PCheckout("switch", "--recurse-submodules", "topic").AssertSuccess();
    }
}
