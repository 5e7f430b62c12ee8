using System.Text;

namespace ParallelCheckout.Tests.History;

/// <summary>
/// Two branches that have drifted apart at random, local state on "main", and a command that joins them.
/// </summary>
internal sealed class RandomHistory(int seed)
{
    private static readonly string[] Names =
        ["a", "b", "c.txt", "é f", "d", "d/x", "d/y", "d/e/z", "n/x", "n/w", "a/in"];

    private static readonly string[] Messages =
        [
            "Fix it", "Fix a/b\n\nBecause.", "Revert \"It\"", "Two\nlines\n\nAcked-by: Ann <a@x>", "#1 is \"done\"  ",
            "Zoë's"
        ];

    private static readonly string[] Settings =
    [
        "merge.conflictStyle diff3", "merge.conflictStyle zdiff3", "merge.directoryRenames true", "merge.renames false",
        "diff.algorithm patience", "core.autocrlf true", "rerere.enabled true", "core.commentChar %", "merge.log true",
    ];

    private static readonly string[] Commands =
    [
        "merge topic", "merge topic", "merge --no-ff topic", "merge --squash topic", "merge --no-commit topic",
        "merge -Xours --signoff topic", "merge --autostash topic", "pull --no-rebase . topic", "pull --rebase . topic",
        "rebase topic", "rebase topic", "rebase main topic", "rebase --autostash topic", "rebase --onto topic HEAD~",
        "rebase -i topic", "rebase -i main topic", "rebase -i --autostash --empty=drop topic",
        "rebase --keep-base -f topic",
        "rebase --empty=stop --reapply-cherry-picks topic",
        "rebase -Xtheirs --signoff topic",
        "cherry-pick topic",
        "cherry-pick -x -m1 ..topic",
        "cherry-pick -n -m1 ..topic",
        "cherry-pick --empty=drop -m1 ..topic",
        "revert -m1 HEAD~", "revert -m1 topic..", "revert -n topic",
    ];

    private readonly Random random = new(seed);
    private readonly HistoryBuilder history = new();

    public bool Chance(int percent) => random.Next(100) < percent;

    public T Any<T>(IReadOnlyList<T> choices) => choices[random.Next(choices.Count)];

    public string Command() => Any(Commands);

    /// <summary>For sed: another instruction in each of the first lines.</summary>
    public IEnumerable<string> ListEdits()
    {
        string[] verbs = ["pick", "reword", "edit", "drop", "squash", "fixup", "fixup", "fixup -C", "fixup -c"];
        return [.. Enumerable.Range(1, 5).Select(line => $"{line}s/^pick/{Any(line == 1 ? verbs[..3] : verbs)}/")];
    }

    public Dictionary<string, TestFile> Files(int most)
    {
        Dictionary<string, TestFile> files = [];
        for (int n = random.Next(4, most + 1); n > 0; n--)
        {
            Put(files, NewFile(Any(Names)));
        }

        return files;
    }

    public TestRepo Build()
    {
        history.Commit("main", "Begin", Files(most: 8)).Fork("topic", "main");
        for (int n = random.Next(2, 7); n > 0; n--)
        {
            Drift();
        }

        var repo = history.Into(TestRepo.Create());
        foreach (string setting in Settings.Where(_ => Chance(12)))
        {
            repo.Setup(["config", .. setting.Split(' ')]);
        }

        return repo.Checkout("main");
    }

    /// <summary>Changes a file, or makes one that git does not know, and perhaps stages it.</summary>
    public string[][] LocalChange()
    {
        var files = history.FilesOf("main");
        string path = Any(Names);
        if (files.Values.Any(
            file => Overlaps(file.Path, path) && (file.Path != path || file.Mode == TestFile.LinkMode)))
        {
            return [];
        }

        string text = files.TryGetValue(path, out var old) ? Edit(old) : "mine";
        string[] change = old is not null && Chance(15) ? ["delete", path] : ["write", path, text.TrimEnd('\n')];
        return Chance(25) ? [change, ["git", "add", path]] : [change];
    }

    private static bool Overlaps(string left, string right) =>
        $"{left}/".StartsWith($"{right}/", StringComparison.Ordinal)
        || $"{right}/".StartsWith($"{left}/", StringComparison.Ordinal);

    private static void Put(Dictionary<string, TestFile> files, TestFile file)
    {
        files.Keys.Where(path => Overlaps(path, file.Path)).ToList().ForEach(path => files.Remove(path));
        files[file.Path] = file;
    }

    private void Drift()
    {
        var (branch, other) = Chance(50) ? ("main", "topic") : ("topic", "main");
        var files = history.FilesOf(branch);
        if (Chance(8))
        {
            // Merges that cross give the branches two merge bases.
            history.Fork("before", branch).Commit(branch, "Join", Changed(files), merging: other);
            history.Commit(other, "Join too", Changed(history.FilesOf(other)), merging: "before");
        }
        else if (Chance(12))
        {
            var shared = NewFile(Any(Names));
            var others = history.FilesOf(other);
            Put(files, shared);
            Put(others, shared);
            history.Commit(branch, "Share", files).Commit(other, "Share too", Chance(50) ? others : Changed(others));
        }
        else
        {
            history.Commit(branch, Any(Messages), Chance(5) ? files : Changed(files));
        }
    }

    public Dictionary<string, TestFile> Changed(Dictionary<string, TestFile> files)
    {
        for (int n = random.Next(1, 4); n > 0; n--)
        {
            var file = files.Count == 0 ? NewFile(Any(Names)) : Any([.. files.Values]);
            switch (random.Next(14))
            {
                case 0:
                    files.Remove(file.Path);
                    break;
                case 1 or 2:
                    Put(files, NewFile(Any(Names)));
                    break;
                case 3 or 4:
                    files.Remove(file.Path);
                    Put(files, file with { Path = Any(Names) });
                    break;
                case 5:
                    foreach (var moved in
                        files.Values.Where(inner => inner.Path.StartsWith("d/", StringComparison.Ordinal)).ToList())
                    {
                        files.Remove(moved.Path);
                        Put(files, moved with { Path = $"n{moved.Path[1..]}" });
                    }

                    break;
                case 6:
                    Put(
                        files,
                        Chance(50) ? TestFile.Link(file.Path, "nowhere") : TestFile.Executable(file.Path, Edit(file)));
                    break;
                default:
                    Put(files, (file.Path, Edit(file)));
                    break;
            }
        }

        return files;
    }

    private TestFile NewFile(string path)
    {
        int kind = random.Next(100);
        return (path,
            string.Concat(Enumerable.Range(1, 8).Select(line => $"{(kind < 4 ? "\0" : "")}line {line} of {kind}\n")));
    }

    private string Edit(TestFile file)
    {
        string[] lines = Encoding.UTF8.GetString(file.Content).Split('\n');
        lines[random.Next(Math.Max(lines.Length - 1, 1))] = $"edit {random.Next(100)}";
        return string.Join('\n', lines);
    }
}
