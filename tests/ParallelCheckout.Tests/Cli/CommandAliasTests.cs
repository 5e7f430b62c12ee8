using CsCheck;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Tests.Commands;

namespace ParallelCheckout.Tests.Cli;

/// <summary>Handing over is off here, so exit code 129 means that the alias is left to git.</summary>
public sealed class CommandAliasTests(Branches branches) : IClassFixture<Branches>
{
    [Theory]
    [InlineData("config alias.co checkout", "co topic")]
    [InlineData("config alias.co checkout", "CO topic")]
    [InlineData("config alias.Gå.command switch", "Gå topic")]
    [InlineData("config alias.new go\t-c; config alias.go -c\tcore.autocrlf=true\t'swi'tch", "new x topic")]
    [InlineData("config alias.switch status", "switch topic")]
    public void An_alias_of_our_command_stays_with_us(string steps, string command)
    {
        Needs.GitVersionFor(steps, ".command ", 2, 54);
        branches.Compare(steps, command, 0);
    }

    [Theory]
    [InlineData("config alias.status reset\t--hard", "status")]
    [InlineData("config alias.x !git\treset\t--hard", "x")]
    [InlineData("config alias.x y; config alias.y x", "x")]
    [InlineData("config alias.x -C\td\treset\t--hard", "x")]
    [InlineData("config alias.x reset\t'--hard", "x")]
    public void Any_other_alias_is_left_to_git(string steps, string command)
    {
        using var repo = branches.Copy($"{steps}; write a mine");

        repo.PCheckout(command).AssertExit(129);

        Assert.Equal("mine\n", repo.Read("a"));
    }

    [Fact]
    public void An_alias_is_split_as_git_splits_it()
    {
        using var repo = TestRepo.Create();

        Seeded.Check(Gen.Char["ab \t'\"\\"].Array[0, 10], 100, letters =>
        {
            string text = $"rev-parse --sq-quote {new string(letters)}";
            var expected = repo.Git("-c", $"alias.x={text}", "x");

            var words = Aliases.Split(text);

            Assert.Equal(
                expected.ExitCode == 0 ? expected.Output : null, words is null ? null : repo.Git([.. words]).Output);
        });
    }
}
