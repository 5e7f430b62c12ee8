namespace ParallelCheckout.Tests.Support;

/// <summary>Two equal repositories: git works in the reference and pcheckout in the subject.</summary>
internal sealed class TwinRepos(TestRepo reference, TestRepo subject) : IDisposable
{
    public TestRepo Reference => reference;

    public TestRepo Subject => subject;

    /// <summary>Builds each twin in turn. Dates are fixed, so their ids agree.</summary>
    public static TwinRepos Create(Action<TestRepo> build, params string[] initOptions) =>
        new TwinRepos(TestRepo.Create(initOptions), TestRepo.Create(initOptions)).Both(build);

    /// <summary>Copies a fixture that many tests share, which is cheaper than building it again.</summary>
    public static TwinRepos CopyOf(TestRepo fixture) =>
        new TwinRepos(fixture.Copy(), fixture.Copy()).Both(repo => repo.Git("update-index", "-q", "--refresh"));

    public TwinRepos Both(Action<TestRepo> change)
    {
        change(reference);
        change(subject);
        return this;
    }

    /// <summary>Views of the same subfolder, clone or linked worktree of each twin.</summary>
    public TwinRepos At(string relativePath) => new(reference.At(relativePath), subject.At(relativePath));

    /// <summary>
    /// Runs one command through both programs, demands the same exit code and state, and returns pcheckout's result.
    /// </summary>
    public RunResult Run(params string[] arguments) => Run(SnapshotParts.All, arguments);

    public RunResult Run(SnapshotParts parts, params string[] arguments)
    {
        var expected = reference.Git(arguments);
        var actual = subject.PCheckout(arguments);
        string context = $"{expected}\n{actual}";
        Assert.True(expected.ExitCode == actual.ExitCode, context);
        Snapshots.AssertEqual(reference.Snapshot(parts), subject.Snapshot(parts), context);
        return actual;
    }

    public void AssertSame(SnapshotParts parts = SnapshotParts.All) =>
        Snapshots.AssertEqual(reference.Snapshot(parts), subject.Snapshot(parts));

    public void Dispose()
    {
        reference.Dispose();
        subject.Dispose();
    }
}
