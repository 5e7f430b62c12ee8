using CsCheck;

namespace ParallelCheckout.Tests.Naming;

/// <summary>Plain git's commands and ours, in random order, in trees with skipped names.</summary>
public sealed class MixedCommandTests
{
    [Fact]
    public void No_commit_ever_lacks_a_file_that_was_not_deleted_on_purpose()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Elsewhere the stand-in name is refused outright.");
        List<string> reached = [];

        Seeded.Check(Gen.Int, count: 10, seed =>
        {
            using var session = new MixedCommands(seed);
            session.Run(steps: 16);
            reached.AddRange(session.Reached);
        });

        var runs = MixedCommands.States.Select(state => (State: state, Count: reached.Count(found => found == state)));
        Assert.All(runs, reaching => Assert.InRange(reaching.Count, 2, int.MaxValue));
    }
}
