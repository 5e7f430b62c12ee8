namespace ParallelCheckout.Tests.Commands;

public sealed class PartialCloneTests : IDisposable
{
    private readonly TestRepo source = TestRepo.Create()
        .Commit(
            "main",
            [
                ("top.txt", "top\n"),
                .. Enumerable.Range(0, 100).Select(i => (TestFile)($"data/{i % 7}/deep/{i}.txt", $"{i}\n"))
            ])
        .Commit("topic", ("top.txt", "changed\n"), ("more/new.txt", "new\n"))
        .Config("uploadpack.allowFilter", "true")
        .Config("uploadpack.allowAnySHA1InWant", "true");

    private readonly GitHttpServer server;

    public PartialCloneTests() => server = new GitHttpServer(source.Root);

    public void Dispose()
    {
        server.Dispose();
        source.Dispose();
    }

    [Theory]
    [InlineData("blob:none", 1)]
    [InlineData("tree:0", 2)]
    public void Only_the_blobs_needed_are_fetched_and_all_at_once(string filter, int requests)
    {
        using var twins = Clones($"--filter={filter}", "--no-checkout");
        server.Fetches.Clear();

        twins.Subject.PCheckout("checkout", "main", "--", "data").AssertSuccess();

        Assert.Equal(requests, server.Fetches.Count);
        Assert.Equal(100, server.Fetches.Last().Split("want ").Length - 1);
        twins.Reference.Setup("checkout", "main", "--", "data");
        twins.AssertSame();
    }

    [Fact]
    public void A_failed_fetch_or_a_missing_git_is_named_and_changes_nothing()
    {
        using var twins = Clones("--filter=blob:none");
        server.IsFailing = true;

        twins.Subject.PCheckout("switch", "topic").AssertExit(128, "from 'origin'", "500");
        twins.Subject.PCheckoutProcess(Origin.NoGit(), "switch", "topic").AssertExit(128, "git is not on PATH");

        twins.AssertSame();
        server.IsFailing = false;
        twins.Run("switch", "topic").AssertSuccess();
    }

    private TwinRepos Clones(params string[] options) =>
        new TwinRepos(TestRepo.Empty(), TestRepo.Empty())
            .Both(repo => repo.Setup(["clone", "-q", .. options, server.Url + ".git", "."]));
}
