using ParallelCheckout.Cli;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Tests.Naming;

namespace ParallelCheckout.Tests.Windows;

public sealed class LockedFileTests
{
    private static readonly string[] BriefSwitch =
        ["-c", "pcheckout.lockTimeout=5", "switch", "--workers", "1", "topic"];

    [Fact]
    public void Other_files_are_written_while_a_held_one_is_waited_for()
    {
        using var twins = TwinRepos.Create(ThreeFiles);
        var subject = twins.Subject;
        twins.Reference.Setup("switch", "topic");

        // The lock goes only once the others are there.
        subject.PCheckout(
            Holding("remove", "m.bin", () => !subject.Exists("z.txt") || subject.Read("z.txt") != "new"), BriefSwitch)
            .AssertSuccess();

        twins.AssertSame();
    }

    [Theory]
    [InlineData("d/Readme", 4)]
    [InlineData("d/readme", 4)]
    [InlineData("d/Readme", int.MaxValue)]
    [InlineData("d/Readme/inner", int.MaxValue)]
    public void A_removed_file_that_keeps_its_name_is_waited_for_and_wins_no_collision(string next, int looks)
    {
        using var repo = TestRepo.Create().Commit("main", ("d/readme", "old")).Commit("topic", (next, "new"))
            .Checkout("main");

        var result = new AliasingVolume { LingersFor = looks }
            .PCheckout(repo, "-c", "pcheckout.lockTimeout=200", "switch", "topic");

        if (looks == int.MaxValue)
        {
            result.AssertExit(1, "another program is using it", "pcheckout resume");
            repo.Delete("d/readme").PCheckout("resume").AssertSuccess();
        }

        Assert.Equal(("new", $"H {next}"), (repo.Read(next), repo.GitText("ls-files", "-t")));
    }

    [Theory]
    [InlineData("resume", "topic")]
    [InlineData("abort", "main")]
    public void A_file_that_stays_held_is_named_and_the_switch_can_be_finished_or_undone(string cure, string branch)
    {
        using var twins = TwinRepos.Create(ThreeFiles);
        twins.Reference.Setup("switch", branch);

        twins.Subject.PCheckout(Holding("remove", "m.bin", () => true), BriefSwitch)
            .AssertExit(1, "'m.bin'", "another program", "pcheckout resume");
        Assert.Equal("new old new", string.Join(' ', new[] { "a.txt", "m.bin", "z.txt" }.Select(twins.Subject.Read)));
        twins.Subject.PCheckout(cure).AssertSuccess();

        twins.AssertSame(SnapshotParts.Checkout);
    }

    [Theory]
    [InlineData("remove", "gone.txt")]
    [InlineData("remove", "becomes-folder")]
    [InlineData("rmdir", "becomes-file")]
    [InlineData("rmdir", "becomes-file/deep")]
    [InlineData("mkdir", "becomes-folder")]
    [InlineData("create", "a.txt")]
    [InlineData("read", "a.txt")]
    public void Any_request_outlasts_a_brief_lock(string verb, string path)
    {
        using var twins = TwinRepos.Create(repo => repo
            .Commit("main", ("a.txt", "old"), ("gone.txt", ""), ("becomes-folder", ""), ("becomes-file/deep/x", ""))
            .Commit("topic", ("a.txt", "new"), ("becomes-folder/x", ""), ("becomes-file", ""))
            .Checkout("main"));
        File.SetLastWriteTimeUtc(twins.Subject.PathOf("a.txt"), DateTime.UnixEpoch);
        twins.Reference.Setup("switch", "topic");
        int tries = 0;

        twins.Subject.PCheckout(Holding(verb, path, () => ++tries <= 3), "switch", "topic").AssertSuccess();

        Assert.Equal(4, tries);
        twins.AssertSame();
    }

    [Fact]
    public void A_held_file_that_must_be_read_stops_the_switch_before_any_change()
    {
        using var repo = TestRepo.Create();
        ThreeFiles(repo);
        File.SetLastWriteTimeUtc(repo.PathOf("m.bin"), DateTime.UnixEpoch);
        string before = repo.Snapshot();

        repo.PCheckout(Holding("read", "m.bin", () => true), BriefSwitch).AssertExit(1, "'m.bin'", "another program");

        Assert.Equal(before, repo.Snapshot());
        Assert.False(repo.Exists(".git/index.lock"));
    }

    [Fact]
    public void What_the_holder_saves_during_the_wait_is_not_lost()
    {
        using var repo = TestRepo.Create();
        ThreeFiles(repo);
        int tries = 0;

        repo.PCheckout(
            Holding("remove", "m.bin", () => ++tries == 1 && repo.Write("m.bin", "my work") is not null), BriefSwitch)
            .AssertExit(1, "'m.bin' was changed");

        Assert.Equal("my work", repo.Read("m.bin"));
        Assert.Equal(" M m.bin", repo.GitText("status", "--porcelain"));
    }

    [Fact]
    public void A_change_of_case_that_an_open_file_blocks_is_a_lock_like_any_other()
    {
        using var repo = TestRepo.Create()
            .Commit("one", ("Docs/a.txt", "a"))
            .Commit("two", ("docs/a.txt", "a"))
            .Checkout("one")
            .Write("Docs/mine", "mine");
        var volume = new AliasingVolume { BeforeChange = Lock("rename", "Docs", () => true) };
        volume.PCheckout(repo, "-c", "pcheckout.lockTimeout=5", "switch", "two")
            .AssertExit(1, "'Docs'", "another program", "pcheckout resume");
        int tries = 0;
        volume.BeforeChange = Lock("rename", "Docs", () => ++tries < 3);

        volume.PCheckout(repo, "resume").AssertSuccess();

        Assert.Equal("?? docs/mine", repo.GitText("status", "--porcelain"));
    }

    [Fact]
    public void An_emptied_folder_that_cannot_be_removed_stays_without_a_word()
    {
        using var repo =
            TestRepo.Create().Commit("main", ("old/a.txt", ""), ("b", "")).Commit("topic", ("b", "")).Checkout("main");
        int tries = 0;

        var result = repo.PCheckout(Holding("rmdir", "old", () => ++tries > 0), "switch", "-q", "topic")
            .AssertSuccess();

        Assert.Equal(("", 1), (result.Error, tries));
        Assert.Empty(Directory.GetFileSystemEntries(repo.PathOf("old")));
        repo.AssertClean();
    }

    internal static void ThreeFiles(TestRepo repo) => repo
        .Commit("main", ("a.txt", "old"), ("m.bin", "old"), ("z.txt", "old"))
        .Commit("topic", ("a.txt", "new"), ("m.bin", "new"), ("z.txt", "new"))
        .Checkout("main");

    private static Func<Session, Session> Holding(string heldVerb, string heldPath, Func<bool> isHeld) =>
        WatchedWorkTree.With(Lock(heldVerb, heldPath, isHeld));

    private static Action<string, GitPath> Lock(string heldVerb, string heldPath, Func<bool> isHeld) => (verb, path) =>
    {
        if (verb == heldVerb && path.ToText() == heldPath && isHeld())
        {
            throw new FileSystemException(FileError.Locked, verb, path, FileErrors.LockedCause);
        }
    };
}
