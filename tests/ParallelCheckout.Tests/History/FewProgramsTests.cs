using ParallelCheckout.Commands.Merging;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Tests.History;

/// <summary>Which programs the history commands start, and that what they do without one is what git would.</summary>
public sealed class FewProgramsTests(Forks forks) : IClassFixture<Forks>
{
    private const string Remote =
        "git remote add origin .; git config branch.main.remote origin; git config branch.main.merge refs/heads/topic";

    [Fact]
    public void A_long_rebase_starts_four_programs_and_makes_gits_commits()
    {
        Needs.GitVersion(2, 49);
        string Text(string first, int last) => $"{first}\n2\n3\n4\n5\n{last}\n";
        var history = new HistoryBuilder().Change("main", "Begin", ("deep/in/a", Text("1", 0))).Fork("topic", "main")
            .Change("main", "Upstream", ("deep/in/a", Text("main", 0)));
        for (int n = 1; n <= 80; n++)
        {
            history.Change(
                "topic", $"Step {n}", n % 3 == 0 ? ("deep/in/a", Text("1", n)) : ($"deep/f{n % 7}", $"{n}\n"));
        }

        using var twins = TwinRepos.Create(repo => history.Into(repo).Checkout("topic").Setup("branch", "-u", "main"));

        twins.Reference.Setup("rebase");
        var (result, started) = Watch(twins.Subject, "rebase");

        result.AssertExit(0, "Rebasing (80/80)\r");
        Assert.Equal(["merge-base", "merge-tree", "rev-list", "version"], started.Order());
        twins.AssertSame();
        twins.Subject.Git("fsck", "--full", "--strict").AssertSuccess();
    }

    [Theory]
    [InlineData("cherry-pick topic")]
    [InlineData("revert HEAD~")]
    [InlineData("merge -n ahead")]
    public void What_only_one_side_has_touched_needs_no_git(string command)
    {
        using var repo = forks.Copy();

        var (result, started) = Watch(repo, command);

        result.AssertSuccess();
        Assert.Empty(started);
    }

    [Theory]
    [InlineData("", "merge topic")]
    [InlineData("", "cherry-pick topic~2")]
    [InlineData("", "cherry-pick ..topic")]
    [InlineData($"hook pre-rebase {Forks.Log}", "rebase topic")]
    [InlineData(Remote, "pull --no-rebase")]
    [InlineData("git rebase main clash", "rebase --skip")]
    [InlineData($"write keep mine; git merge --autostash clash; {Forks.Resolve}", "merge --continue")]
    public void What_a_git_is_too_old_for_is_its_own_before_any_effect(string steps, string command)
    {
        using var repo = forks.Copy(steps);
        string before = repo.HistorySnapshot();

        Watch(repo, command, version: "2.39.5").Result.AssertExit(128, "git 2.45 or later", "2.39");

        Assert.Equal(before, repo.HistorySnapshot());
    }

    [Fact]
    public void A_git_that_answers_only_at_the_end_gets_a_process_for_each_merge()
    {
        using var repo = forks.Copy("git checkout topic");

        Watch(repo, "rebase main", version: "2.48.1").Result.AssertSuccess();

        Assert.DoesNotContain("--stdin", repo.Read("../started"), StringComparison.Ordinal);
    }

    [Fact]
    public void A_one_sided_merge_is_what_merge_tree_makes_of_it()
    {
        Needs.GitVersion(2, 45);
        const int Cases = 600;
        var history = new HistoryBuilder();
        for (int seed = 0; seed < Cases; seed++)
        {
            var random = new RandomHistory(seed);
            var ancestor = random.Files(most: 10);
            history.Commit("main", "Ancestor", ancestor)
                .Commit("main", "Ours", random.Changed(new(ancestor)))
                .Commit("main", "Theirs", random.Changed(new(ancestor)));
        }

        using var repo = history.Into(TestRepo.Create()).Config("merge.directoryRenames", "true");
        using var store = ObjectStore.Open(repo.PathOf(".git/objects"), ObjectFormat.Sha1);
        using var objects = new NewObjects(store);
        var plain = repo.GitText("log", "--reverse", "--format=%T", "main").Split('\n')
            .Select(line => ObjectId.Parse(line)).Chunk(3)
            .Select(trees => (Trees: trees, Merged: OneSidedMerge.Of(objects, trees[0], trees[1], trees[2])))
            .Where(merge => !merge.Merged.IsNone).ToList();

        string asked = string.Concat(plain.Select(merge => $"{merge.Trees[0]} -- {merge.Trees[1]} {merge.Trees[2]}\n"));
        var answers =
            repo.GitWithInput(System.Text.Encoding.ASCII.GetBytes(asked), "merge-tree", "--stdin", "--messages");

        Assert.Equal(string.Concat(plain.Select(merge => $"1\0{merge.Merged}\0\0\0")), answers.AssertSuccess().Output);
        Assert.InRange(plain.Count(merge => !merge.Trees.Contains(merge.Merged)), Cases / 6, Cases);
    }

    /// <summary>Runs the program with a git that notes each start, and may claim another version.</summary>
    private static (RunResult Result, string[] Started) Watch(TestRepo repo, string command, string? version = null)
    {
        Needs.Unix();
        repo.Write("../started", "").WriteExecutable("../bin/git", $"""
            #!/bin/sh
            echo "$@" >>'{repo.PathOf("../started")}'
            test "$1" = version && test -n '{version}' && exec echo git version {version}
            exec '{Needs.Program("git")}' "$@"
            """);
        var result = repo.PCheckoutProcess(
            new() { ["PATH"] = $"{repo.PathOf("../bin")}:{Environment.GetEnvironmentVariable("PATH")}" },
            command.Split(' '));
        return (result, [.. File.ReadLines(repo.PathOf("../started")).Select(line => line.Split(' ')[0])]);
    }
}
