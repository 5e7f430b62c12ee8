using ParallelCheckout.Tests.Commands;

namespace ParallelCheckout.Tests.Cli;

public sealed class PagerTests(Branches branches, ShimShell shell) : IClassFixture<Branches>, IClassFixture<ShimShell>
{
    [Theory]
    [InlineData("git grep gone")]
    [InlineData("git --no-pager grep gone")]
    [InlineData("git -c pager.grep=false grep gone")]
    [InlineData("git -c pager.grep=false -p grep gone")]
    [InlineData("git -c pager.grep='sed s/^/own:/' -c color.pager=false grep gone")]
    [InlineData("GIT_PAGER='echo $LESS; cat' git grep gone")]
    [InlineData("git grep gone | cat")]
    public void Grep_on_a_terminal_is_paged_as_by_git(string command)
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Uses the terminal that Linux's 'script' makes.");
        Needs.Program("script");
        using var repo = branches.Copy().Config("core.pager", "sed s/^/paged:/").Write("../command", command);
        const string OnTerminal = "unset LESS NO_COLOR; TERM=xterm SHELL=/bin/sh script -qec 'sh ../command' /dev/null";
        string expected = shell.Run(repo, $"PATH=${{PATH#*:}}; {OnTerminal}").AssertSuccess().Output;

        string actual = shell.Run(repo, OnTerminal).AssertSuccess().Output;

        Assert.Equal(["grep"], shell.Served);
        Assert.Equal(expected, actual);
    }
}
