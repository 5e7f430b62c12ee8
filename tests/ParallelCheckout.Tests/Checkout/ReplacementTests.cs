using System.Collections.Concurrent;

namespace ParallelCheckout.Tests.Checkout;

/// <summary>A file that has a new version is removed just before that is written.</summary>
public sealed class ReplacementTests : IDisposable
{
    private readonly TestRepo repo = TestRepo.Create()
        .Commit("main", ("a", "old a\n"), ("deep/in/b", "old b\n"), ("x", "a file\n"), ("y/z", "in a folder\n"))
        .Commit("topic", ("a", "new a\n"), ("deep/in/b", "new b\n"), ("x/z", "in a folder\n"), ("y", "a file\n"))
        .Checkout("main");

    public void Dispose() => repo.Dispose();

    [Fact]
    public void Only_a_name_that_another_path_may_need_is_freed_first()
    {
        ConcurrentQueue<string> requests = [];
        var watching = WatchedWorkTree.With((verb, path) => requests.Enqueue($"{verb} {path}"));

        repo.PCheckout(watching, "switch", "-q", "--workers", "1", "topic").AssertSuccess();

        string order = string.Join(", ", requests);
        Assert.Contains("stat a, remove a, create a,", order, StringComparison.Ordinal);
        Assert.Contains("stat deep/in/b, remove deep/in/b, create deep/in/b,", order, StringComparison.Ordinal);
        Assert.Matches("remove x, .*remove y/z, rmdir y, .*create", order);
        repo.AssertClean();
    }

    [Fact]
    public void An_edit_made_while_another_file_is_written_is_kept()
    {
        string? edited = null;
        var editing = WatchedWorkTree.With((verb, path) =>
        {
            if (verb == "close" && edited is null && path.ToText() is "a" or "deep/in/b")
            {
                repo.Write(edited = path.ToText() == "a" ? "deep/in/b" : "a", "mine\n");
            }
        });

        var result = repo.PCheckout(editing, "switch", "--workers", "1", "topic");

        result.AssertExit(1, edited!, "undone");
        Assert.Equal(($" M {edited}", "mine\n"), (repo.GitText("status", "--porcelain"), repo.Read(edited!)));
    }
}
