using CsCheck;

namespace ParallelCheckout.Tests.Objects;

/// <summary>Trees that list a folder twice, as some tools once wrote them.</summary>
public sealed class RepeatedFolderTests : IDisposable
{
    private const string File = "100644";
    private const string Folder = "40000";

    private readonly TestRepo repo = TestRepo.Create();

    public void Dispose() => repo.Dispose();

    [Fact]
    public void The_files_are_those_that_git_checks_out()
    {
        string[] blobs = [repo.Blob("1"), repo.Blob("2")];
        Seeded.Check(Gen.Int, count: 5, seed =>
        {
            var random = new Random(seed);
            repo.CommitTree("twice", RandomTree(depth: 2));

            using var twins = TwinRepos.CopyOf(repo);
            twins.Reference.Setup("checkout", "twice");
            twins.Subject.PCheckout("checkout", "twice").AssertSuccess();

            Assert.Equal(twins.Reference.GitText("ls-files", "-s"), twins.Subject.GitText("ls-files", "-s"));
            Assert.Equal("", twins.Subject.GitText("diff-files") + twins.Subject.GitText("ls-files", "--others"));

            string RandomTree(int depth) => repo.RawTree(
            [
                (File, $"a{random.Next(2)}", blobs[random.Next(2)]),
                .. Enumerable.Range(0, depth == 0 ? 0 : random.Next(depth, 3))
                    .Select(_ => (Folder, "d", RandomTree(depth - 1))),
                (File, $"z{random.Next(2)}", blobs[random.Next(2)]),
            ]);
        });
    }

    [Fact]
    public void A_switch_leaves_such_a_commit()
    {
        string Holding(string name) => repo.RawTree((File, name, repo.Blob(name)));
        repo.Commit("plain", ("other", ""))
            .CommitTree("twice", repo.RawTree((Folder, "d", Holding("z")), (Folder, "d", Holding("a"))))
            .Checkout("twice");

        repo.PCheckout("switch", "plain").AssertSuccess();

        Assert.False(repo.Exists("d"));
        repo.AssertClean();
    }

    [Fact]
    public void A_link_in_one_half_with_the_name_of_a_folder_in_the_other_is_refused_and_the_advice_works()
    {
        string link = repo.RawTree(("120000", "x", repo.Blob("../..")));
        string folder = repo.RawTree((Folder, "x", repo.RawTree((File, "canary", repo.Blob("")))));
        repo.Commit("plain", ("other", ""))
            .CommitTree("bad", repo.RawTree((Folder, "d", link), (Folder, "d", folder)));

        repo.PCheckout("checkout", "bad").AssertExit(128, "'x' is a duplicate");
        Assert.False(repo.Exists("d"));

        repo.Checkout("bad").PCheckout("switch", "plain").AssertExit(128, "pcheckout checkout --force BRANCH");
        repo.PCheckout("checkout", "--force", "plain").AssertSuccess();
        repo.AssertClean();
    }

    [Fact]
    public void A_folder_listed_twice_at_every_depth_costs_no_more_than_once()
    {
        string tree = repo.RawTree((File, "f", repo.Blob("")));
        for (int depth = 0; depth < 40; depth++)
        {
            tree = repo.RawTree((Folder, "d", tree), (Folder, "d", tree));
        }

        repo.CommitTree("deep", tree).PCheckout("checkout", "deep").AssertSuccess();

        Assert.Equal($"{string.Concat(Enumerable.Repeat("d/", 40))}f", repo.GitText("ls-files"));
    }
}
