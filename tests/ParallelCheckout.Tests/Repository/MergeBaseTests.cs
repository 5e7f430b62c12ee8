using System.Text;
using CsCheck;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.History;

namespace ParallelCheckout.Tests.Repository;

public sealed class MergeBaseTests
{
    [Fact]
    public void Every_base_that_git_finds_is_found_without_it()
    {
        const int Commits = 24;
        int withSeveral = 0;
        Seeded.Check(Gen.Int, count: 4, seed =>
        {
            var random = new Random(seed);
            using var repo = History(Commits, n => [n - random.Next(1, 5), n - random.Next(2, 7)], seed % 2 == 0);
            var history = new LibGit2History(Repositories.Open(new Invocation { Directory = repo.Root }));
            string[] ids = repo.GitText("rev-list", "--all").Split('\n');
            for (int n = 0; n < Commits - 1; n++)
            {
                string expected = repo.Git("merge-base", "--all", ids[n], ids[n + 1]).Output;
                string[] bases = expected.Split('\n', StringSplitOptions.RemoveEmptyEntries);
                var found = history.MergeBases(ObjectId.Parse(ids[n]), ObjectId.Parse(ids[n + 1]));

                Assert.Equal(bases.Order(), found.Select(id => id.ToString()).Order());
                withSeveral += bases.Length > 1 ? 1 : 0;
            }
        });
        Assert.InRange(withSeveral, 5, int.MaxValue);
    }

    [Fact]
    public void Two_bases_name_no_commit_to_check_out()
    {
        int[][] parents = [[], [0], [0], [1, 2], [2, 1]];
        using var repo = History(parents.Length, n => parents[n], hasOneDate: false);
        Assert.NotEqual(0, repo.Git("switch", "--detach", "c3...c4").ExitCode);

        repo.PCheckoutProcess(new() { ["PATH"] = "" }, "switch", "--detach", "c3...c4").AssertExit(128, "c3...c4");
    }

    /// <summary>Commit n is the branch "cn". A parent below 0 is left out.</summary>
    private static TestRepo History(int count, Func<int, int[]> parentsOf, bool hasOneDate)
    {
        var script = new StringBuilder();
        for (int n = 0; n < count; n++)
        {
            int date = 1700000000 + (hasOneDate ? 0 : n);
            var parents = parentsOf(n).Where(parent => parent >= 0).Distinct()
                .Select((parent, i) => $"{(i == 0 ? "from" : "merge")} refs/heads/c{parent}\n");
            string header = $"commit refs/heads/c{n}\ncommitter T <t@example.invalid> {date} +0000\n";
            script.Append(header).Append("data <<END\n").Append(n).Append("\nEND\n").AppendJoin("", parents);
        }

        var repo = TestRepo.Create();
        repo.GitWithInput(Encoding.ASCII.GetBytes(script.ToString()), "fast-import", "--quiet").AssertSuccess();
        return repo;
    }
}
