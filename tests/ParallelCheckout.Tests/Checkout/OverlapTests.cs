using System.Collections.Concurrent;
using ParallelCheckout.Cli;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Tests.Naming;

namespace ParallelCheckout.Tests.Checkout;

/// <summary>Files that leave are removed beside the writing, unless a new path needs an old name.</summary>
public sealed class OverlapTests
{
    private static readonly string[] Switch = ["switch", "-q", "--workers", "2", "topic"];
    private static readonly TimeSpan Patience = TimeSpan.FromMinutes(1);

    [Theory]
    [InlineData("remove old/deep/a", "close new/deep/a")]
    [InlineData("create new/deep/a", "rmdir old")]
    public void Neither_a_removal_nor_a_write_waits_for_the_other(string waiting, string awaited)
    {
        using var twins = TwinRepos.Create(Renaming);
        twins.Reference.Setup("switch", "topic");
        using var seen = new ManualResetEventSlim();

        twins.Subject.PCheckout(Watching(request =>
        {
            Assert.True(request != waiting || seen.Wait(Patience));
            if (request == awaited)
            {
                seen.Set();
            }
        }), Switch).AssertSuccess();

        twins.AssertSame();
    }

    [Theory]
    [InlineData("d/name", "d/name/inner")]
    [InlineData("d/name/inner", "d/name")]
    [InlineData("d/name", "d/NAME")]
    [InlineData("d/name/a", "d/NAME/b")]
    [InlineData("d/name", "d/NAME/inner")]
    [InlineData("d/a long name.txt", "d/ALONGN~1.TXT")]
    public void A_name_that_is_needed_is_freed_before_any_write(string leaving, string coming)
    {
        using var repo = TestRepo.Create().Commit("main", (leaving, "old")).Commit("topic", (coming, "new"))
            .Checkout("main");
        ConcurrentQueue<(string Verb, int Thread)> changes = [];
        var volume = new AliasingVolume
        {
            BeforeChange = (verb, _) => changes.Enqueue((verb, Environment.CurrentManagedThreadId)),
        };

        volume.PCheckout(repo, Switch).AssertSuccess();

        Assert.Matches("^remove .*create$", string.Join(' ', changes.Select(change => change.Verb)));
        Assert.Single(changes.DistinctBy(change => change.Thread));
        Assert.Equal(("new", $"H {coming}"), (repo.Read(coming), repo.GitText("ls-files", "-t")));
    }

    [Theory]
    [InlineData("resume", "topic")]
    [InlineData("abort", "main")]
    public void A_failure_on_either_side_can_be_settled(string cure, string branch)
    {
        foreach (string failing in new[] { "remove old/deep/a", "remove both", "mkdir new/deep", "write new/deep/a" })
        {
            using var twins = TwinRepos.Create(Renaming);
            twins.Reference.Setup("switch", branch);

            twins.Subject.PCheckout(Watching(request => _ = request == failing ? throw Full() : 0), Switch)
                .AssertExit(1, "pcheckout resume");
            twins.Subject.PCheckout(cure).AssertSuccess();

            twins.AssertSame(SnapshotParts.Checkout);
        }
    }

    [Theory]
    [InlineData("mkdir new")]
    [InlineData("create both")]
    [InlineData("write new/deep/a")]
    [InlineData("close both")]
    public void A_disk_that_is_full_only_until_the_old_files_have_gone_is_no_failure(string needsRoom)
    {
        using var twins = TwinRepos.Create(Renaming);
        twins.Reference.Setup("switch", "topic");
        using var wasFull = new ManualResetEventSlim();

        twins.Subject.PCheckout(Watching(request =>
        {
            Assert.True(request != "remove old/z" || wasFull.Wait(Patience));
            if (request == needsRoom && twins.Subject.Exists("old/z"))
            {
                wasFull.Set();
                throw Full();
            }
        }), Switch).AssertSuccess();

        twins.AssertSame();
    }

    [Fact]
    public void An_edit_to_a_leaving_file_is_kept_although_the_writing_has_gone_on()
    {
        using var repo = TestRepo.Create();
        Renaming(repo);
        var editing = Watching(request => _ = request == "remove old/deep/a" ? repo.Write("old/z", "mine\n") : null);

        repo.PCheckout(editing, Switch).AssertExit(1, "old/z", "undone");

        Assert.Equal((" M old/z", "mine\n"), (repo.GitText("status", "--porcelain"), repo.Read("old/z")));
    }

    private static FileSystemException Full() => new(FileError.NoSpace, "change", default, "No space left on device");

    private static Func<Session, Session> Watching(Action<string> before) =>
        WatchedWorkTree.With((verb, path) => before($"{verb} {path}"));

    private static void Renaming(TestRepo repo) => repo
        .Commit("main", ("both", "old\n"), ("old/deep/a", "a\n"), ("old/z", "z\n"))
        .Commit("topic", ("both", "new\n"), ("new/deep/a", "a\n"))
        .Checkout("main");
}
