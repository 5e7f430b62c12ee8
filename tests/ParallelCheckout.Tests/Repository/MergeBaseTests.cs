using System.Text;
using CsCheck;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.History;

namespace ParallelCheckout.Tests.Repository;

public sealed class MergeBaseTests
{
    [Theory]
    [InlineData(1)]
    [InlineData(0)]
    [InlineData(-1)]
    public void Bases_and_counts_are_gits(int secondsApart)
    {
        const int Commits = 24;
        int withSeveral = 0;
        Seeded.Check(Gen.Int, count: 2, seed =>
        {
            var random = new Random(seed);
            using var repo = History(Commits, n => [n - random.Next(1, 5), n - random.Next(2, 7)], secondsApart);
            using var objects = ObjectStore.Open(repo.PathOf(".git/objects"), ObjectFormat.Sha1);
            using var reader = objects.NewReader();
            var walk = new CommitWalk(reader, [], int.MaxValue);
            var ids = Array.ConvertAll(repo.GitText("rev-list", "--all").Split('\n'), id => ObjectId.Parse(id));
            var reached = ids.ToDictionary(id => id, id => repo.GitText("rev-list", $"{id}").Split('\n'));
            foreach (var (ours, theirs) in ids.Zip(ids[1..]))
            {
                string[] bases = repo.Git("merge-base", "--all", $"{ours}", $"{theirs}")
                    .Output.Split('\n', StringSplitOptions.RemoveEmptyEntries);
                Assert.Equal(bases.Order(), walk.MergeBases(ours, theirs)!.Select(id => id.ToString()).Order());
                withSeveral += bases.Length > 1 ? 1 : 0;

                // Where clocks run backwards, git's counts are estimates too.
                if (secondsApart >= 0)
                {
                    int ahead = reached[ours].Except(reached[theirs]).Count();
                    Assert.Equal((ahead, reached[theirs].Except(reached[ours]).Count()), walk.Divergence(ours, theirs));
                    Assert.Equal(ahead, walk.CountUnheld(ours, [theirs]));
                }
            }
        });
        Assert.InRange(withSeveral, 2, int.MaxValue);
    }

    [Fact]
    public void A_long_way_is_left_to_git_and_a_shallow_history_ends_where_git_ends_it()
    {
        using var repo = History(2100, n => [n - 1], secondsApart: 1);
        ObjectId Id(int n) => ObjectId.Parse(repo.Id($"c{n}"));
        var repository = Repositories.Open(new Invocation { Directory = repo.Root });

        Assert.Equal((2099, 0), repository.Divergence(Id(2099), Id(0)));
        Assert.Equal([Id(0)], repository.MergeBases(Id(2099), Id(0)));

        repo.Write(".git/shallow", $"{Id(5)}\n");
        Assert.Equal((4, 3), repository.Divergence(Id(8), Id(2)));
        Assert.Empty(repository.MergeBases(Id(8), Id(2)));
    }

    [Fact]
    public void Two_bases_name_no_commit_to_check_out()
    {
        int[][] parents = [[], [0], [0], [1, 2], [2, 1]];
        using var repo = History(parents.Length, n => parents[n], secondsApart: 1);
        Assert.NotEqual(0, repo.Git("switch", "--detach", "c3...c4").ExitCode);

        repo.PCheckoutProcess(new() { ["PATH"] = "" }, "switch", "--detach", "c3...c4").AssertExit(128, "c3...c4");
    }

    /// <summary>Commit n is the branch "cn". A parent below 0 is left out.</summary>
    private static TestRepo History(int count, Func<int, int[]> parentsOf, int secondsApart)
    {
        var script = new StringBuilder();
        for (int n = 0; n < count; n++)
        {
            int date = 1700000000 + (secondsApart * n);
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
