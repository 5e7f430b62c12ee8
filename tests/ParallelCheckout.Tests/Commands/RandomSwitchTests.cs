namespace ParallelCheckout.Tests.Commands;

/// <summary>
/// Random trees and local state, through git and pcheckout. PCHECKOUT_CASES sets how many, and PCHECKOUT_SEED the first
/// seed; a failure names the seed that repeats it.
/// </summary>
public sealed class RandomSwitchTests
{
    private enum Outcome
    {
        BothChangedFiles,
        BothChangedNoFile,
        BothRefused,

        /// <summary>The one difference that is allowed: git destroyed something that pcheckout kept.</summary>
        GitLostWork,
    }

    [Fact]
    public void Git_and_pcheckout_agree_on_success_files_index_and_HEAD()
    {
        Needs.Unix();
        Needs.GitVersion(2, 50);
        var failures = new List<string>();
        List<Outcome> outcomes = [];
        foreach (int[] seeds in RandomCases.Seeds(usualCount: 300))
        {
            var cases = seeds.Select(seed => (Seed: seed, Case: RandomSwitch.FromSeed(seed))).ToArray();
            using var store = Store(cases);
            foreach (var (seed, item) in cases)
            {
                try
                {
                    outcomes.Add(Compare(store, seed, item));
                }
                catch (Xunit.Sdk.XunitException failure)
                {
                    failures.Add($"PCHECKOUT_SEED={seed}\n{item}\n{failure.Message}");
                }
            }
        }

        TestContext.Current.TestOutputHelper!.WriteLine(string.Join(", ", outcomes.CountBy(outcome => outcome)));
        Assert.True(failures.Count == 0, $"{failures.Count} cases differ.\n\n{string.Join("\n\n", failures.Take(60))}");

        // Two refusals agree without a file being written, so they must not be most of the cases.
        double Share(Outcome wanted) => outcomes.Count(outcome => outcome == wanted) / (double)outcomes.Count;
        Assert.InRange(Share(Outcome.BothChangedFiles), 0.4, 0.9);
        Assert.InRange(Share(Outcome.BothRefused), 0.1, 0.5);
        Assert.InRange(Share(Outcome.GitLostWork), 0, 0.05);
    }

    // Trees are lists of paths, where a final slash makes a submodule.
    [Theory]
    [InlineData("a/b", "a/", "", "checkout topic")]
    [InlineData("a/b", "a/", "", "restore --source=topic --staged --worktree .")]
    [InlineData("a/b", "b", "Stage a", "checkout topic")]
    [InlineData("a", "a/b", "StageRemoval a, NestedRepository a", "checkout topic")]
    [InlineData("a/", "b", "Untrack a, NestedRepository a", "checkout topic")]
    [InlineData("a", "b", "StageThenWrite a/a", "checkout topic")]
    [InlineData("a", "a/b", "StageTarget a/b", "checkout topic")]
    [InlineData("a/a/a", "b", "EmptyFolder a", "checkout -f topic")]
    [InlineData("b", "a/", "WriteInside a", "checkout topic")]
    [InlineData("b", "a/", "WriteInside a/a", "merge --ff-only topic")]
    [InlineData("b/a/", "b/", "WriteInside b", "checkout topic")]
    [InlineData("a/", "b", "Write a", "checkout topic")]
    [InlineData("a/", "b", "Write a", "reset --hard topic")]
    [InlineData("a/", "a", "WriteTarget a", "checkout topic")]
    [InlineData("a", "a/b", "Conflict a", "checkout topic -- .")]
    [InlineData("a", "a/b", "Conflict a/b", "checkout topic -- .")]
    [InlineData("b", "a/b", "StageThenDelete a", "merge --ff-only topic", false)]
    [InlineData("a/b", "a", "StageThenDelete a/b", "checkout topic", false)]
    [InlineData("a", "b", "Stage a/a", "checkout topic", false)]
    [InlineData("a/", "a", "Write a", "checkout topic", false)]
    public void Files_folders_and_submodules_swap_as_in_git_unless_git_loses_work(
        string old, string next, string changes, string command, bool sameAsGit = true)
    {
        Needs.Unix();
        Needs.GitVersion(2, 50);
        var item = new RandomSwitch(
            Tree(old),
            Tree(next),
            [.. changes.Split(", ", StringSplitOptions.RemoveEmptyEntries).Select(Change)],
            command);
        using var store = Store([(0, item)]);

        Assert.Equal(sameAsGit, Compare(store, 0, item) != Outcome.GitLostWork);

        static TestFile[] Tree(string paths) =>
        [
            .. paths.Split(' ')
                .Select(
                    path => path.EndsWith('/') ? TestFile.Submodule(path[..^1], new string('1', 40)) : (path, "v1\n"))
        ];

        static RandomSwitch.Change Change(string text) =>
            new(Enum.Parse<RandomSwitch.Act>(text.Split(' ')[0]), text.Split(' ')[1]);
    }

    private static TestRepo Store((int Seed, RandomSwitch Case)[] cases) =>
        RandomCases.Store(cases.Select(item => (item.Seed, item.Case.Old, item.Case.New)));

    private static Outcome Compare(TestRepo store, int seed, RandomSwitch item)
    {
        using var twins = RandomCases.Twins(store, seed);
        string[] pristine = Files(twins.Subject);
        string[] before = Files(twins.Both(item.Apply).Subject);
        string rest = IndexAndHead(twins.Subject);

        var expected = twins.Reference.Git(item.Command.Split(' '));
        var actual = twins.Subject.PCheckout(item.Command.Split(' '));

        string context = $"{expected}{actual}before:\n{string.Join('\n', before)}";
        bool refused = actual.ExitCode != 0;
        Assert.False(
            actual.Error.Contains("PCHECKOUT_TRACE", StringComparison.Ordinal)
                || twins.Subject.Exists(".git/index.lock"),
            context);
        Assert.True(
            !refused || (before.SequenceEqual(Files(twins.Subject)) && rest == IndexAndHead(twins.Subject)),
            $"A refusal must change nothing.\n{context}");
        if (expected.ExitCode != 0)
        {
            Assert.True(refused, context);
            return Outcome.BothRefused;
        }

        var (left, right) = (State(twins.Reference), State(twins.Subject));
        if ((refused || left != right) && !item.Discards && GitLost(twins, before.Except(pristine)))
        {
            return Outcome.GitLostWork;
        }

        Assert.False(refused, context);
        Snapshots.AssertEqual(left, right, context);
        return before.SequenceEqual(Files(twins.Subject)) ? Outcome.BothChangedNoFile : Outcome.BothChangedFiles;
    }

    // Where a file and a folder swap, git can drop a changed file, a staged one, or one of the target's.
    private static bool GitLost(TwinRepos twins, IEnumerable<string> changedFiles)
    {
        var work = changedFiles.Where(
            line => !line.EndsWith('/') && !line.Contains(RandomSwitch.IgnoredText, StringComparison.Ordinal));
        var staged = Lines(twins.Subject, "diff-index", "--cached", "--diff-filter=AMT", "HEAD")
            .Select(line => line.Split(' ', '\t'))
            .Select(field => $"{field[1]} {field[3]} 0\t{field[5]}");
        var target = Lines(twins.Reference, "diff-tree", "-r", "--name-only", "--diff-filter=A", "start", "topic");
        return work.Intersect(Files(twins.Subject)).Except(Files(twins.Reference)).Any()
            || staged.Except(Lines(twins.Reference, "ls-files", "--stage")).Any()
            || target.Except(Lines(twins.Reference, "ls-files")).Any();
    }

    private static string Head(TestRepo repo) => $"{repo.Read(".git/HEAD")}main {repo.Read(".git/refs/heads/main")}";

    private static string State(TestRepo repo) => repo.Snapshot(SnapshotParts.Files | SnapshotParts.Index) + Head(repo);

    private static string IndexAndHead(TestRepo repo) => Convert.ToHexString(repo.ReadBytes(".git/index")) + Head(repo);

    private static string[] Files(TestRepo repo) =>
    [
        .. repo.Snapshot(SnapshotParts.Files).Split('\n'),
        .. Directory.GetFiles(
            repo.Root,
            "work",
            new EnumerationOptions { RecurseSubdirectories = true, AttributesToSkip = FileAttributes.ReparsePoint })
            .Select(file => $"Nested repository: {Path.GetRelativePath(repo.Root, file)}"),
    ];

    private static string[] Lines(TestRepo repo, params string[] command) =>
        repo.GitText(command).Split('\n', StringSplitOptions.RemoveEmptyEntries);
}
