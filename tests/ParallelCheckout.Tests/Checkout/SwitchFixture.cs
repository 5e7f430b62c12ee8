using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.Checkout;

/// <summary>
/// A switch with every kind of step in it and local work beside it, and what git says its two ends look like.
/// </summary>
public sealed class SwitchFixture : IDisposable
{
    private const SnapshotParts Compared = SnapshotParts.Checkout | SnapshotParts.Refs;

    private readonly TestRepo start;

    public SwitchFixture()
    {
        start = TestRepo.Create()
            .Commit(
                "main",
                ("changed.txt", "old\n"),
                ("gone/deep/file", "gone\n"),
                ("shared.txt", "shared\n"),
                ("to-folder", "file\n"),
                ("to-file/inner", "inner\n"),
                ("deleted-by-hand", "old\n"), ("mode.sh", "run\n"), TestFile.Link("link", "changed.txt"))
            .Commit(
                "topic",
                ("changed.txt", "new\n"),
                ("new/deep/file", "new\n"),
                ("shared.txt", "shared\n"),
                ("to-folder/inner", "inner\n"),
                ("to-file", "file\n"),
                ("deleted-by-hand", "new\n"),
                TestFile.Executable("mode.sh", "run\n"),
                TestFile.Link("link", "shared.txt"),
                TestFile.Submodule("module", new string('1', 40)))
            .Checkout("main")
            .Write("shared.txt", "my edit\n")
            .Write("untracked.txt", "mine\n")
            .Delete("deleted-by-hand");
        Before = start.Snapshot(Compared);
        using var finished = start.Copy().Setup(Command);
        After = finished.Snapshot(Compared);
    }

    internal static string[] Command => ["checkout", "-q", "-b", "made", "topic"];

    internal string Before { get; }

    internal string After { get; }

    public void Dispose() => start.Dispose();

    internal TestRepo Copy() => start.Copy();

    /// <summary>
    /// Runs the command with one worker and a full disk at the first request that <paramref name="fails"/> picks.
    /// </summary>
    internal static RunResult Fail(TestRepo repo, Func<string, GitPath, bool> fails, params string[] command) =>
        repo.PCheckout(
            WatchedWorkTree.With((verb, path) => _ = fails(verb, path)
                ? throw new FileSystemException(FileError.NoSpace, verb, path, "No space left on device")
                : 0),
            [.. command, "--workers=1"]);

    internal void AssertEnded(TestRepo repo, string how, string context = "")
    {
        Snapshots.AssertEqual(how == "abort" ? Before : After, repo.Snapshot(Compared), context);
        Assert.False(repo.Exists(".git/index.lock"), context);
        Assert.False(repo.Exists(".git/pcheckout/journal"), context);
    }
}
