using System.Globalization;

namespace ParallelCheckout.Tests.History;

/// <summary>
/// Random merges, pulls, rebases, cherry-picks and reverts through git and pcheckout, each followed to its end.
/// PCHECKOUT_CASES sets how many, and PCHECKOUT_SEED the first seed; a failure names the seed that repeats it.
/// </summary>
public sealed class RandomHistoryTests
{
    private const int MostStops = 6;

    private enum Verdict
    {
        Agreed,

        /// <summary>Local work stopped git part of the way. pcheckout changed nothing.</summary>
        RefusedWhole,

        /// <summary>Local work stopped git at a commit on the way, which one checkout never writes.</summary>
        WentRound,

        /// <summary>Git cannot undo its own conflict in a folder that HEAD has as a file. pcheckout can.</summary>
        GitStuck,
    }

    [Fact]
    public void Git_and_pcheckout_agree_on_exit_code_files_stages_refs_and_state()
    {
        Needs.Unix();
        Needs.GitVersion(2, 56);
        List<string> failures = [];
        List<Verdict> verdicts = [];
        foreach (int seed in Enumerable.Range(Setting("PCHECKOUT_SEED", 1), Setting("PCHECKOUT_CASES", 30)))
        {
            List<string> log = [];
            if (Record.Exception(() => verdicts.Add(Play(new RandomHistory(seed), log))) is { } failure)
            {
                failures.Add($"PCHECKOUT_SEED={seed}\n{string.Join("; ", log)}\n{failure.Message}");
            }
        }

        Assert.True(failures.Count == 0, $"{failures.Count} cases differ.\n\n{string.Join("\n\n", failures.Take(60))}");

        // Each kind is checked where it is met, and is rare: a fault that passed for one would show in its share.
        Assert.All(
            verdicts.Where(verdict => verdict != Verdict.Agreed).CountBy(verdict => verdict),
            kind => Assert.True(kind.Value <= 1 + (verdicts.Count / 25), $"{kind} in {verdicts.Count} cases"));
    }

    [Fact]
    public void A_message_spells_the_name_of_a_file_that_made_way_without_slashes()
    {
        Needs.Unix();
        Needs.GitVersion(2, 56);
        var history = new HistoryBuilder().Change("main", "Begin", ("keep", "keep\n")).Fork("topic", "main")
            .Change("main", "A folder", ("a/in", "in\n")).Change("topic", "Fix a/b", ("a", "a\n"));
        using var twins = TwinRepos.Create(repo => history.Into(repo).Checkout("main"));

        Assert.Contains("(Fix a_b) instead", twins.Compare("cherry-pick", "topic").Output, StringComparison.Ordinal);
    }

    private static int Setting(string name, int fallback) =>
        Environment.GetEnvironmentVariable(name) is { } text ? int.Parse(text, CultureInfo.InvariantCulture) : fallback;

    private static Verdict Play(RandomHistory random, List<string> log)
    {
        using var fixture = random.Build();
        using var twins = TwinRepos.CopyOf(fixture);
        void Take(params string[] step)
        {
            log.Add(string.Join(' ', step).ReplaceLineEndings(@"\n"));

            // Git may refuse to go on, or find nothing to add. The twins are compared either way.
            twins.Both(repo => _ = step is ["git", .. var words] ? repo.Git(words) : HistoryTwins.Take(repo, step));
        }

        string[] command = random.Command().Split(' ');
        if (command.Contains("-i"))
        {
            Take(["list", .. random.ListEdits()]);
        }

        if (random.Chance(command.Contains("--autostash") ? 90 : 25))
        {
            Array.ForEach(random.LocalChange(), Take);
        }

        for (int stops = 0; stops < MostStops; stops++)
        {
            log.Add(string.Join(' ', command));
            if (Judge(twins, command) is not Verdict.Agreed and var verdict)
            {
                return verdict;
            }

            if (Stopped(twins.Subject) is not { } name)
            {
                break;
            }

            command =
                [name, random.Any(["--continue", "--continue", "--abort", name == "merge" ? "--abort" : "--skip"])];
            if (command[1] == "--continue")
            {
                Take("git", "add", "--update");
            }

            // Git must be able to go on from the state that pcheckout left.
            if (random.Chance(25))
            {
                Take(["git", .. command]);
                twins.AssertSameHistory();
                break;
            }
        }

        return Verdict.Agreed;
    }

    private static string? Stopped(TestRepo repo) => new (string File, string Command)[]
    {
        ("rebase-merge", "rebase"),
        ("MERGE_HEAD", "merge"),
        ("CHERRY_PICK_HEAD", "cherry-pick"),
        ("REVERT_HEAD", "revert"),
    }.FirstOrDefault(state => repo.Exists($".git/{state.File}")).Command;

    private static Verdict Judge(TwinRepos twins, string[] command)
    {
        string before = twins.Subject.Snapshot(SnapshotParts.Files);
        var (expected, actual) = twins.RunBoth(command);
        var difference = Record.Exception(() =>
        {
            Assert.True(expected.ExitCode == actual.ExitCode, $"{expected}\n{actual}");
            twins.AssertSameHistory($"{expected}\n{actual}");
            Assert.Equal(HistoryTwins.ConflictLines(expected), HistoryTwins.ConflictLines(actual));
        });
        if (difference is null)
        {
            return Verdict.Agreed;
        }

        if (command[1] is "--abort" or "--skip" && expected.Error.Contains("not uptodate", StringComparison.Ordinal))
        {
            Assert.True(actual.ExitCode == 0 || command[1] == "--skip", $"{expected}\n{actual}");

            // An autostash brings a new file back as staged.
            string staged = command[1] == "--skip" ? "" : twins.Subject.GitText("diff", "--cached", "--name-only");
            Assert.All(
                staged.Split('\n', StringSplitOptions.RemoveEmptyEntries),
                path => Assert.Equal("mine", twins.Subject.Read(path).TrimEnd()));
            return Verdict.GitStuck;
        }

        bool gitMetLocalWork = expected.Error.Contains("would be overwritten", StringComparison.Ordinal)
            || expected.Error.Contains("would lose untracked files", StringComparison.Ordinal);
        bool refused = actual.Error.Contains("Nothing was changed", StringComparison.Ordinal);
        if (!gitMetLocalWork || (command[0] == "merge" && !refused))
        {
            throw difference;
        }

        string after = twins.Subject.Snapshot(SnapshotParts.Files);
        if (refused)
        {
            Assert.Equal(before, after);
            return Verdict.RefusedWhole;
        }

        // What git named as being in its way is as it was.
        var named = expected.Error.Split('\n')
            .Where(line => line.StartsWith('\t'))
            .Select(line => $"Files: {line[1..]} ");
        var kept = before.Split('\n')
            .Where(line => named.Any(start => line.StartsWith(start, StringComparison.Ordinal)));
        Assert.Empty(kept.Except(after.Split('\n')));
        return Verdict.WentRound;
    }
}
