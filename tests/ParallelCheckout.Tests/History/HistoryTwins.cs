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
    private static readonly string[] Optional = ["patch", "end", "git-rebase-todo.backup", "git-rebase-todo.bak"];

    /// <summary>
    /// Takes steps that "; " separates, and returns the result of the last. "write PATH TEXT", "delete PATH",
    /// "hook NAME SCRIPT", "list SED..." (how the next lists of a rebase are edited) and "git ..." act on both twins.
    /// Any other is a command that is compared. "␣" is a space.
    /// </summary>
    public static RunResult Play(this TwinRepos twins, string steps)
    {
        RunResult? last = null;
        foreach (string step in steps.Split("; "))
        {
            string[] words = Words(step);
            if (words[0] is "write" or "delete" or "hook" or "list" or "git")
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

    public static string[] Words(string step) => [.. step.Split(' ').Select(word => word.Replace('␣', ' '))];

    /// <summary>A step of git's must succeed, or stop at a conflict.</summary>
    public static RunResult? Take(TestRepo repo, string[] words)
    {
        _ = words switch
        {
            ["write", var path, .. var text] => repo.Write(path, $"{string.Join(' ', text)}\n"),
            ["delete", var path] => repo.Delete(path),
            ["hook", var name, .. var script] => repo.Hook(name, string.Join(' ', script)),
            ["list", .. var edits] =>
                repo.Config("sequence.editor", $"sed -i.bak {string.Concat(edits.Select(edit => $"-e '{edit}' "))}"),
            _ => repo,
        };
        var result = words is ["git", .. var arguments] ? repo.Git(arguments) : null;
        return result is null || ConflictLines(result).Any() ? result : result.AssertSuccess();
    }

    /// <summary>For a test that has pcheckout merge, and compares with nothing.</summary>
    public static void NeedsMerging() => Needs.GitVersion(2, 45);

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
        // Older ones word their state files and their messages otherwise.
        Needs.GitVersion(2, 56);
        string?[] before = Array.ConvertAll(Traces, path => Text(twins.Subject, path));
        var (expected, actual) = (twins.Reference.Git(command), twins.Subject.PCheckout(command));
        if (expected.ExitCode != 0
            && (actual.Error.Contains("Nothing was changed", StringComparison.Ordinal) || actual.ExitCode == 128))
        {
            // Once pcheckout is seen to have left none, it is given git's, so that later steps start alike.
            Assert.Equal(before, Array.ConvertAll(Traces, path => Text(twins.Subject, path)));
            foreach (string path in Traces.Where(twins.Reference.Exists))
            {
                twins.Subject.Write(path, twins.Reference.Read(path));
            }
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
        // Git reads a value the same with and without quotes, and a list with and without blank lines.
        string text = repo.Read($".git/{name}");
        text = name switch
        {
            "sequencer/opts" => text.Replace("\"", "", StringComparison.Ordinal),
            "rebase-merge/done" or "rebase-merge/git-rebase-todo" =>
                string.Join('\n', text.Split('\n', StringSplitOptions.RemoveEmptyEntries)),
            _ => text,
        };
        return $"{name}: {text.TrimEnd('\n').ReplaceLineEndings(@"\n")}\n";
    }
}
