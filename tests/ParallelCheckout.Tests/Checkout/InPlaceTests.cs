using ParallelCheckout.Cli;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.Checkout;

/// <summary>Whole switches that write over old files. RewriteTests has each condition by itself.</summary>
public sealed class InPlaceTests : IDisposable
{
    private const string Note = ".git/pcheckout/rewritten";

    private readonly TestRepo repo = TestRepo.Create()
        .Commit("main", ("a", "old a\n"), ("deep/in/b", "a long old b\n"), ("same", "same\n"))
        .Commit("topic", ("a", "new a\n"), ("deep/in/b", "new b\n"), ("same", "same\n"))
        .Checkout("main");

    public InPlaceTests() => Needs.Rewriting();

    public void Dispose() => repo.Dispose();

    [Theory]
    [InlineData("true", 0)]
    [InlineData("false", 2)]
    public void Changed_files_are_removed_only_if_the_setting_says_so(string setting, int expected)
    {
        int removals = 0;
        var counting = Watching((verb, _) => Interlocked.Add(ref removals, verb == "remove" ? 1 : 0));

        repo.PCheckout(counting, "-c", $"pcheckout.rewriteInPlace={setting}", "switch", "topic").AssertSuccess();

        Assert.Equal((expected, "new a\n", "new b\n"), (removals, repo.Read("a"), repo.Read("deep/in/b")));
        Assert.Equal("", repo.GitText("diff-files"));
    }

    [Fact]
    public void A_reader_keeps_the_content_that_it_opened()
    {
        using var reader = new StreamReader(new FileStream(
            repo.PathOf("deep/in/b"), FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete));

        repo.PCheckout("switch", "topic").AssertSuccess();

        Assert.Equal(("a long old b\n", "new b\n"), (reader.ReadToEnd(), repo.Read("deep/in/b")));
    }

    [Fact]
    public void An_edit_made_at_the_last_moment_is_kept()
    {
        var editing = Watching((verb, path) =>
        {
            if (verb == "rewrite" && path.ToText() == "deep/in/b")
            {
                repo.Write("deep/in/b", "mine\n");
            }
        });

        repo.PCheckout(editing, "switch", "topic").AssertExit(1, "deep/in/b");

        Assert.Equal(("old a\n", "mine\n"), (repo.Read("a"), repo.Read("deep/in/b")));
    }

    [Fact]
    public void A_failed_write_leaves_no_mixed_file_and_can_be_undone()
    {
        var failing = Watching((verb, path) =>
        {
            if (verb == "close" && path.ToText() == "deep/in/b")
            {
                throw new FileSystemException(FileError.NoSpace, "write", path, "No space left on device");
            }
        });

        repo.PCheckout(failing, "switch", "topic").AssertExit(1, "No space");
        Assert.False(repo.Exists("deep/in/b"));

        repo.PCheckout("abort").AssertSuccess();
        repo.AssertClean();
    }

    [Fact]
    public void A_file_that_a_kill_left_mixed_is_saved_and_written_again()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Runs only on Linux.");
        string[] killing =
            ["-f", "-o", "/dev/null", "-P", repo.PathOf("deep/in/b"), "-e", "inject=ftruncate:signal=KILL"];
        RunResult.Of(Needs.Program("strace"), repo.Root, [.. killing, TestRepo.Executable, "switch", "topic"]);
        Assert.Equal("new b\n old b\n", repo.Read("deep/in/b"));

        repo.PCheckout("resume").AssertExit(0, "deep/in/b", "saved");

        Assert.Equal("new b\n", repo.Read("deep/in/b"));
    }

    [Theory]
    [InlineData("pcheckout rewrote 1\n0b7e1c1e-6f0c-4c57-9a55-3f1d0c6b8a11\n")]
    [InlineData("")]
    public void After_a_restart_old_bytes_under_a_new_time_are_mended_and_edits_are_kept(string survivingNote)
    {
        LoseTheWriteOfA();
        repo.Write("same", "mine\n").Write(Note, survivingNote);

        var result = repo.PCheckout("switch", "-c", "next").AssertExit(0, "written again", "saved");

        Assert.Equal(("new a\n", "new b\n", "mine\n"), (repo.Read("a"), repo.Read("deep/in/b"), repo.Read("same")));
        Assert.DoesNotContain("deep/in/b", result.Error, StringComparison.Ordinal);
        Assert.Equal(" M same", repo.GitText("status", "--porcelain"));
        Assert.False(repo.Exists(Note));
    }

    [Fact]
    public void Without_a_restart_nothing_is_hashed()
    {
        LoseTheWriteOfA();

        repo.PCheckout("switch", "-c", "next").AssertSuccess();

        Assert.Equal("old a\n", repo.Read("a"));
    }

    private static Func<Session, Session> Watching(Action<string, GitPath> before) =>
        WatchedWorkTree.With(before, rewrites: true);

    /// <summary>Leaves what a power cut can. Only the change time cannot be set back, so it is not to count.</summary>
    private void LoseTheWriteOfA()
    {
        repo.Config("core.trustctime", "false").PCheckout("switch", "topic").AssertSuccess();
        Assert.True(repo.Exists(Note));
        var written = DateTime.UtcNow.AddSeconds(-10);
        File.SetLastWriteTimeUtc(repo.PathOf("a"), written);
        repo.Setup("update-index", "--refresh");
        File.WriteAllText(repo.PathOf("a"), "old a\n");
        File.SetLastWriteTimeUtc(repo.PathOf("a"), written);
        repo.AssertClean();
    }
}
