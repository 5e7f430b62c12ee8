namespace ParallelCheckout.Tests.History;

/// <summary>Compares twins in all that a history command leaves, git's state files included.</summary>
internal static class HistoryTwins
{
    /// <summary>Git writes these even when it refuses. Here a refusal changes nothing.</summary>
    private static readonly string[] Traces = [".git/ORIG_HEAD", ".git/logs/HEAD"];

    private static readonly string[] StateFiles =
    [
        "MERGE_HEAD", "MERGE_MODE", "MERGE_MSG", "MERGE_RR", "MERGE_AUTOSTASH", "SQUASH_MSG", "CHERRY_PICK_HEAD",
        "REVERT_HEAD", "index.lock", "hooks/log",
    ];

    private static readonly string[] StateFolders = ["sequencer", "rebase-merge"];

    /// <summary>Git writes these and needs none of them to go on.</summary>
    private static readonly string[] Optional = ["patch", "git-rebase-todo.backup", "no-reschedule-failed-exec"];

    /// <summary>
    /// Takes steps that "; " separates, and returns the result of the last. "write PATH TEXT", "delete PATH",
    /// "hook NAME SCRIPT" and "git ..." act on both twins. Any other is a command that is compared. "␣" is a space.
    /// </summary>
    public static RunResult Play(this TwinRepos twins, string steps)
    {
        RunResult? last = null;
        foreach (string step in steps.Split("; "))
        {
            string[] words = [.. step.Split(' ').Select(word => word.Replace('␣', ' '))];
            if (words[0] is "write" or "delete" or "hook" or "git")
            {
                twins.Both(repo => last = Take(repo, words));
            }
            else
            {
                last = twins.Compare(words);
            }
        }

        if (steps.Split("; ")[^1].StartsWith("git ", StringComparison.Ordinal))
        {
            twins.AssertSameHistory($"{last}");
        }

        return last!;
    }

    public static RunResult? Take(TestRepo repo, string[] words)
    {
        _ = words switch
        {
            ["write", var path, .. var text] => repo.Write(path, $"{string.Join(' ', text)}\n"),
            ["delete", var path] => repo.Delete(path),
            ["hook", var name, .. var script] => repo.Hook(name, string.Join(' ', script)),
            _ => repo,
        };
        return words is ["git", .. var arguments] ? repo.Git(arguments) : null;
    }

    public static RunResult Compare(this TwinRepos twins, params string[] command)
    {
        var (expected, actual) = twins.RunBoth(command);
        Assert.True(expected.ExitCode == actual.ExitCode, $"{expected}\n{actual}");
        twins.AssertSameHistory($"{expected}\n{actual}");
        Assert.Equal(ConflictLines(expected), ConflictLines(actual));
        return actual;
    }

    public static (RunResult Expected, RunResult Actual) RunBoth(this TwinRepos twins, string[] command)
    {
        var before = Traces.Select(path => (Path: path, Text: Text(twins.Subject, path))).ToList();
        var (expected, actual) = (twins.Reference.Git(command), twins.Subject.PCheckout(command));
        if (actual.Error.Contains("Nothing was changed", StringComparison.Ordinal) || actual.ExitCode == 128)
        {
            before.ForEach(file =>
                _ = file.Text is null
                    ? twins.Reference.Delete(file.Path)
                    : twins.Reference.Write(file.Path, file.Text));
        }

        return (expected, actual);
    }

    public static void AssertSameHistory(this TwinRepos twins, string context = "") =>
        Snapshots.AssertEqual(twins.Reference.HistorySnapshot(), twins.Subject.HistorySnapshot(), context);

    public static string HistorySnapshot(this TestRepo repo, SnapshotParts parts = SnapshotParts.All)
    {
        var folders = StateFolders.Where(folder => repo.Exists($".git/{folder}")).ToList();
        var inside = folders.SelectMany(folder => Directory.GetFiles(repo.PathOf($".git/{folder}"))
            .Select(Path.GetFileName).Except(Optional).Order().Select(name => $"{folder}/{name}"));
        string snapshot = repo.Snapshot(parts);

        // Git leaves these behind after some commands and not after others. They matter while one is stopped.
        string[] merged = repo.Exists(".git/MERGE_MSG") ? ["AUTO_MERGE", "REBASE_HEAD"] : [];
        var files = StateFiles.Concat(merged).Concat(inside).Where(name => repo.Exists($".git/{name}"));
        return snapshot
            + string.Concat(folders.Select(folder => $"{folder}/\n").Concat(files.Select(name => Line(repo, name))));
    }

    public static IEnumerable<string> ConflictLines(RunResult result) =>
        result.Output.Split('\n').Where(line => line.StartsWith("CONFLICT", StringComparison.Ordinal)).Order();

    private static string? Text(TestRepo repo, string path) => repo.Exists(path) ? repo.Read(path) : null;

    private static string Line(TestRepo repo, string name)
    {
        // Git reads a value the same with and without quotes.
        string text = name == "sequencer/opts"
            ? repo.Read($".git/{name}").Replace("\"", "", StringComparison.Ordinal)
            : repo.Read($".git/{name}");
        return $"{name}: {text.TrimEnd('\n').ReplaceLineEndings(@"\n")}\n";
    }
}
