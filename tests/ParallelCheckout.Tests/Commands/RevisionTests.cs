using System.Globalization;
using System.Text;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Tests.Commands;

public sealed class RevisionTests(NtfsVolume ntfs)
{
    [Theory]
    [InlineData("reset --hard ID", 0)]
    [InlineData("reset --keep ID", 0)]
    [InlineData("rebase ID", 0)]
    [InlineData("worktree add --detach ../side ID", 0)]
    [InlineData("checkout ID~0", 0)]
    [InlineData("switch --detach ID", 128)]
    public void A_short_id_that_a_blob_shares_names_the_commit_where_it_does_in_git(string command, int exitCode)
    {
        Needs.GitVersion(2, 45);
        using var twins = new TwinRepos(Fill(TestRepo.Create()), Fill(TestRepo.Create()));
        string start = twins.Subject.Id("topic")[..4];
        string twin = Enumerable.Range(0, int.MaxValue).Select(n => n.ToString(CultureInfo.InvariantCulture))
            .First(n => ObjectFormat.Sha1.Hash(ObjectType.Blob, Encoding.ASCII.GetBytes(n)).ToString()[..4] == start);
        twins.Both(repo => repo.Blob(twin));
        string[] words = command.Replace("ID", start, StringComparison.Ordinal).Split(' ');

        twins.Reference.Git(words).AssertExit(exitCode);
        twins.Subject.PCheckoutProcess([], words).AssertExit(exitCode);

        twins.AssertSame(SnapshotParts.Checkout);
    }

    [Fact]
    public void Head_in_lower_case_takes_a_suffix_where_the_volume_ignores_case()
    {
        using var repo = Fill(ntfs.NewFolder().Setup("init", "-q", "--template=")).Checkout("topic");

        repo.PCheckoutProcess([], "reset", "--hard", "head~1").AssertSuccess();

        Assert.Equal((repo.Id("main"), "1\n"), (repo.Id("topic"), repo.Read("a")));
    }

    private static TestRepo Fill(TestRepo repo) =>
        repo.Commits([("main", [("a", "1\n")]), ("topic", [("a", "2\n")])]).Checkout("main");
}
