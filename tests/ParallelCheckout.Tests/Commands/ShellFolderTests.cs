namespace ParallelCheckout.Tests.Commands;

/// <summary>The folder that stays is the one that the user stands in, and not the one that -C names.</summary>
public sealed class ShellFolderTests
{
    [Theory]
    [InlineData("new/deep", "-C ../.. clean -fd")]
    [InlineData("new/deep", "-C ../.. stash -u")]
    [InlineData("gone/deep", "-C ../.. switch topic")]
    [InlineData("to-file", "-C .. switch topic")]
    [InlineData(".", "-C gone/deep switch topic")]
    public void As_in_git(string folder, string command)
    {
        Needs.Unix();
        Needs.GitVersion(2, 45);
        using var twins = TwinRepos.Create(repo => repo
            .Commits([("main", [("gone/deep/a", ""), ("to-file/a", "")]), ("topic", [("to-file", "")])])
            .Checkout("main")
            .Write("new/deep/file", ""));

        var expected = twins.Reference.At(folder).Git(command.Split(' '));
        twins.Subject.At(folder).PCheckout(command.Split(' ')).AssertExit(expected.ExitCode);

        twins.AssertSame();
        Assert.True(twins.Subject.Exists(folder));
        Assert.Equal(twins.Reference.Exists("gone"), twins.Subject.Exists("gone"));
    }
}
