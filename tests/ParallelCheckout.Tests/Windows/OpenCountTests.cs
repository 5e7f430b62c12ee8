using System.Collections.Concurrent;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.Windows;

/// <summary>On Windows each open passes every file-system filter, which takes much of a command's time.</summary>
public sealed class OpenCountTests(Wine wine)
{
    private const int Files = 1200, FilesInFolder = 25;

    [Fact]
    public void A_checkout_opens_each_file_once_and_a_switch_lists_folders_to_find_local_changes()
    {
        using var repo = Project().Config("core.filemode", "false").Config("core.symlinks", "false");

        Assert.InRange(wine.CountOpens(repo, "checkout", "-q", "-f", "main"), Files, Files * 5 / 4);
        repo.Setup("branch", "same");
        Assert.InRange(wine.CountOpens(repo, "switch", "same"), 1, Files / 5);
        Assert.Equal("", repo.GitText("status", "--porcelain"));

        repo.Write(PathOf(7), "mine").Delete(PathOf(500));
        string carried = wine.PCheckout(repo, "switch", "main").AssertSuccess().Output;
        Assert.Equal($"M\t{PathOf(7)}\nD\t{PathOf(500)}\n", carried);
    }

    [Theory]
    [InlineData("switch theirs")]
    [InlineData("merge --no-edit theirs")]
    [InlineData("merge --no-edit --autostash theirs")]
    [InlineData("rebase --autostash theirs")]
    [InlineData("cherry-pick theirs")]
    [InlineData("stash")]
    [InlineData("stash -u")]
    public void Where_listings_tell_no_file_is_opened_to_learn_that_it_is_unchanged(string command)
    {
        Needs.GitVersion(2, 45);
        using var repo = Forked().Write("d/local", "edited");
        ConcurrentBag<string> opened = [];

        var watched = WatchedWorkTree.With((_, path) => opened.Add($"{path}"), (_, status) => status);
        repo.PCheckout(watched, command.Split(' ')).AssertSuccess();

        Assert.NotEmpty(opened);
        Assert.DoesNotContain(opened, path => path.Contains("same", StringComparison.Ordinal));
    }

    [Theory]
    [InlineData("switch theirs")]
    [InlineData("merge --no-edit theirs")]
    [InlineData("rebase --autostash theirs")]
    public void A_listing_that_lags_behind_an_edit_loses_nothing(string command)
    {
        Needs.GitVersion(2, 45);
        using var repo = Forked();
        using var files = WorkTrees.Open(repo.Root, DotFiles.Visible);
        var (edited, before) = (GitPath.From("d/theirs"), files.Stat(GitPath.From("d/theirs")));
        string head = repo.Write("d/theirs", "still open in an editor").Id("HEAD");

        var lagging = WatchedWorkTree.With((_, _) => { }, (path, status) => path == edited ? before : status);
        repo.PCheckout(lagging, command.Split(' ')).AssertExit(command[0] == 'm' ? 2 : 1, "d/theirs");

        Assert.Equal(("still open in an editor", head), (repo.Read("d/theirs"), repo.Id("HEAD")));
    }

    /// <summary>Two branches that have each changed one file, and an index that is newer than every file.</summary>
    private static TestRepo Forked()
    {
        TestFile[] same = [("same", "1"), ("d/same", "1"), ("d/e/same", "1"), ("d/local", "1")];
        var repo = TestRepo.Create().Commit("main", [.. same, ("d/ours", "1"), ("d/theirs", "1")])
            .Setup("branch", "theirs", "main")
            .Commit("theirs", [.. same, ("d/ours", "1"), ("d/theirs", "2")])
            .Commit("main", [.. same, ("d/ours", "2"), ("d/theirs", "1")])
            .Checkout("main");
        var past = DateTime.UtcNow.AddMinutes(-1);
        Array.ForEach(repo.GitText("ls-files").Split('\n'), path => File.SetLastWriteTimeUtc(repo.PathOf(path), past));
        return repo.Setup("update-index", "--refresh");
    }

    private static string PathOf(int file) => $"top{file / 100}/in{file / FilesInFolder}/{file}.txt";

    private static TestRepo Project() => TestRepo.Create()
        .Commit("main", [.. Enumerable.Range(0, Files).Select(file => (TestFile)(PathOf(file), $"{file}\n"))]);
}
