using ParallelCheckout.Tests.Commands;

namespace ParallelCheckout.Tests.Stashing;

/// <summary>
/// Random local work is stashed, cleaned and moved by git and by pcheckout. A failure names its seed.
/// </summary>
public sealed class RandomWorkTests
{
    private enum Verdict
    {
        Same,

        /// <summary>Both failed, git after changing things and pcheckout before.</summary>
        GitFailedHalfWay,

        /// <summary>Git failed, and pcheckout did what was asked and kept all work.</summary>
        OnlyGitFailed,

        /// <summary>Git destroyed something that pcheckout kept.</summary>
        GitLostWork,

        /// <summary>Git reset a file marked assume-unchanged, which the stash does not hold.</summary>
        LeftAssumedUnchanged,

        /// <summary>
        /// Git wrote a deleted file again and then removed it, along with the folder that the user had left.
        /// </summary>
        LeftEmptyFolder,
    }

    [Fact]
    public void Git_and_pcheckout_agree_on_exit_code_files_index_and_stash()
    {
        Needs.Unix();
        Needs.GitVersion(2, 56);
        List<string> failures = [];
        List<(int Seed, Verdict Verdict)> verdicts = [];
        foreach (int[] seeds in RandomCases.Seeds(usualCount: 60))
        {
            var cases = seeds.ToDictionary(seed => seed, RandomWork.FromSeed);
            using var store = RandomCases.Store(cases.Select(item => (item.Key, item.Value.Old, item.Value.New)));
            foreach (var (seed, item) in cases)
            {
                using var twins = RandomCases.Twins(store, seed).Both(item.Work);
                try
                {
                    var steps = item.Commands.Select(command => Compare(twins, seed, command.Split(' ')));
                    verdicts.Add((seed, steps.FirstOrDefault(verdict => verdict != Verdict.Same)));
                }
                catch (Xunit.Sdk.XunitException failure)
                {
                    failures.Add($"PCHECKOUT_SEED={seed}\n{item.Story}\n{failure.Message}");
                }
            }
        }

        string tally = string.Join(", ", verdicts.CountBy(item => item.Verdict));
        TestContext.Current.TestOutputHelper!.WriteLine(tally);
        Assert.True(
            failures.Count == 0, $"{failures.Count} cases differ. {tally}\n\n{string.Join("\n\n", failures.Take(40))}");
    }

    private static Verdict Compare(TwinRepos twins, int seed, string[] command)
    {
        if (command is ["git", .. var arguments])
        {
            twins.Both(repo => repo.Git(arguments));
            return Verdict.Same;
        }

        if (command is ["edit", var path])
        {
            twins.Both(repo => Record.Exception(() => repo.Write(path, "later\n")));
            return Verdict.Same;
        }

        string before = State(twins.Subject);
        var work = Work(twins.Subject);
        var expected = twins.Reference.Git(command);
        var actual = twins.Subject.PCheckout(command);
        var (left, right) = (State(twins.Reference), State(twins.Subject));
        string context = $"{expected}{actual}before:\n{before}";
        Assert.False(
            actual.Error.Contains("PCHECKOUT_TRACE", StringComparison.Ordinal)
                || twins.Subject.Exists(".git/index.lock"),
            context);
        if (left == right && expected.ExitCode == actual.ExitCode)
        {
            return Verdict.Same;
        }

        // Any checkout may replace an ignored file.
        var lost = work.Except(Work(twins.Subject)).ToHashSet();
        bool keptWork = command[0] != "clean" && lost.IsSubsetOf([RandomSwitch.IgnoredText]);
        bool gitFailed = expected.ExitCode != 0 && !expected.Output.Contains("CONFLICT", StringComparison.Ordinal);
        Verdict? verdict = gitFailed switch
        {
            true when actual.ExitCode != 0 && right == before && left != before => Verdict.GitFailedHalfWay,
            true when keptWork && right != before => Verdict.OnlyGitFailed,
            false when keptWork && !lost.IsSupersetOf(work.Except(Work(twins.Reference))) => Verdict.GitLostWork,
            false when keptWork
                && command is [_, "push", ..]
                && before.Contains("marks 8000", StringComparison.Ordinal) =>
                Verdict.LeftAssumedUnchanged,
            false when right == before && command[0] == "stash" && IsUnsaved(twins.Reference, actual) =>
                Verdict.GitLostWork,
            false when command[0] is "switch" or "checkout" && OnlyFoldersAreExtra(left, right) =>
                Verdict.LeftEmptyFolder,
            _ => null,
        };
        if (verdict is not null)
        {
            TestContext.Current.TestOutputHelper!.WriteLine($"PCHECKOUT_SEED={seed} {verdict}\n{expected}{actual}");
            return verdict.Value;
        }

        Snapshots.AssertEqual(left, right, context);
        throw Xunit.Sdk.FailException.ForFailure($"The exit codes differ.\n{context}");
    }

    /// <summary>Whether the untracked file that a refusal names is missing from the stash that git made.</summary>
    private static bool IsUnsaved(TestRepo reference, RunResult refusal) =>
        refusal.Error.Contains("untracked working tree files", StringComparison.Ordinal)
        && new[] { "stash", "stash^3" }.All(
            commit =>
                reference.Git("cat-file", "-t", $"{commit}:{refusal.Error.Split('\n')[1].Trim()}").Output != "blob\n");

    private static bool OnlyFoldersAreExtra(string expected, string actual) =>
        expected != actual
        && expected.Split('\n')
            .SequenceEqual(actual.Split('\n')
                .Where(line => !line.EndsWith('/') || expected.Contains($"{line}\n", StringComparison.Ordinal)));

    private static string State(TestRepo repo) =>
        repo.Snapshot(SnapshotParts.Files | SnapshotParts.Index) + string.Concat(
            new[] { "HEAD", "ORIG_HEAD", "refs/heads/main", "logs/HEAD", "logs/refs/stash" }
                .Select(name => $"{name}: {(repo.Exists($".git/{name}") ? repo.Read($".git/{name}") : "\n")}"));

    /// <summary>
    /// The lines that the user wrote, or built, as far as a file, the index or a stash still has them.
    /// </summary>
    private static HashSet<string> Work(TestRepo repo)
    {
        var everywhere =
            new EnumerationOptions { RecurseSubdirectories = true, AttributesToSkip = FileAttributes.ReparsePoint };
        var files = Directory.GetFiles(repo.Root, "*", everywhere)
            .Where(file => !file.StartsWith(repo.PathOf(".git/"), StringComparison.Ordinal));
        string[] words = ["mine", RandomSwitch.IgnoredText];
        string[] grep = ["grep", "-h", "-e", words[0], "-e", words[1]];
        string stored = repo.Git([.. grep, "--cached"]).Output;
        if (repo.Exists(".git/refs/stash"))
        {
            stored += repo.Git([.. grep, .. repo.GitText("rev-list", "--parents", "-1", "stash").Split(' ')]).Output;
        }

        return [.. files.SelectMany(File.ReadLines).Concat(stored.Split('\n')).Where(line => words.Any(line.Contains))];
    }
}
