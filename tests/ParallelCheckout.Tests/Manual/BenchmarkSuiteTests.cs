namespace ParallelCheckout.Tests.Manual;

/// <summary>The suite in benchmarks/ runs and checks parity. No time is judged here.</summary>
public sealed class BenchmarkSuiteTests : IDisposable
{
    private readonly TestRepo folder = TestRepo.Empty();

    [Fact]
    public void It_writes_a_table_and_a_chart()
    {
        Run(TestRepo.Executable, "Clone", "Full", "Loose").AssertSuccess();

        string table = folder.Read("out/results.md");
        Assert.All<string>(
            ["git", "pcheckout", "LibGit2Sharp"],
            program => Assert.Matches($@"\| SSD \| loose objects \| {program} \| [0-9.]+ s \|", table));
        Assert.Matches(@"\| SSD \| shallow clone \| pcheckout \| [0-9.]+ s \|", table);
        Assert.Equal("PNG"u8.ToArray(), folder.ReadBytes("out/results.png")[1..4]);
        Assert.Empty(Directory.GetFileSystemEntries(folder.PathOf("ssd")));
    }

    [Fact]
    public void The_history_commands_give_the_commits_that_git_gives() =>
        Run(TestRepo.Executable, "Merge", "Rebase", "Stash", "History", "Everyday", "Remove").AssertSuccess();

    [Fact]
    public void A_result_that_differs_from_gits_gets_no_time()
    {
        Needs.Unix();
        folder.WriteExecutable("wrong", "#!/bin/sh\ngit \"$@\" && { [ \"$1\" != checkout ] || echo > stray; }\n");

        Run(folder.PathOf("wrong"), "Full").AssertExit(1);

        Assert.Matches(@"\| pcheckout \|  \| differs from git.*stray", folder.Read("out/results.md"));
    }

    public void Dispose() => folder.Dispose();

    private RunResult Run(string pcheckout, params string[] suites)
    {
        // The suite is built with the tests, in the same configuration.
        string output = Path.GetRelativePath(
            Path.Combine(Wine.SourceFolder, "tests", "ParallelCheckout.Tests"), AppContext.BaseDirectory);
        string program = Path.Combine(Wine.SourceFolder, "benchmarks", output, "ParallelCheckout.Benchmarks");
        return RunResult.Of(
            program,
            folder.Root,
            [
                "--files", "40", "--runs", "1", "--ssd", "ssd", "--out", "out", "--pcheckout", pcheckout, "--only",
                .. suites
            ]);
    }
}
