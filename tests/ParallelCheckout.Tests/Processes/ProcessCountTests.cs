namespace ParallelCheckout.Tests.Processes;

/// <summary>Starting a program costs little here, and a great deal on Windows.</summary>
public sealed class ProcessCountTests
{
    [Theory]
    [InlineData("", "switch behind", "behind 'main' by 1 commit", 0)]
    [InlineData("switch --detach main; commit --allow-empty -mLost", "switch main", "leaving 1 commit behind", 0)]
    [InlineData("switch --detach behind^", "switch main", "Previous HEAD position", 0)]
    [InlineData("config alias.co checkout", "co behind", "Switched to branch 'behind'", 0)]
    [InlineData("config core.hooksPath ../hooks", "switch -c new", "hook ran", 2)]
    public void A_switch_starts_nothing_but_a_hook_and_its_shell(string steps, string command, string said, int count)
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Runs only on Linux.");
        using var repo = TestRepo.Create().Commit("main", ("a", "1")).Commit("main", ("a", "2"))
            .Setup("branch", "--track", "behind", "main").Commit("main", ("a", "3")).Checkout("main")
            .WriteExecutable("../hooks/post-checkout", "#!/bin/sh\necho hook ran\n");
        foreach (string step in steps.Split("; ", StringSplitOptions.RemoveEmptyEntries))
        {
            repo.Setup(step.Split(' '));
        }

        string[] traced = ["-fqqz", "-e", "trace=execve", "-e", "signal=none", "-o", "../trace", TestRepo.Executable];
        var result = RunResult.Of(Needs.Program("strace"), repo.Root, [.. traced, .. command.Split(' ')]);

        Assert.Contains(said, result.AssertSuccess().Output + result.Error, StringComparison.Ordinal);
        Assert.Equal(1 + count, repo.Read("../trace").Split("execve(").Length - 1);
    }
}
