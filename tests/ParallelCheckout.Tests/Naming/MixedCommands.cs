namespace ParallelCheckout.Tests.Naming;

/// <summary>
/// One random working session. A file's first line is its identity, so it is followed through renames,
/// and nothing is ever deleted. The stand-in for "aux.c" is that of <see cref="CommitGuardTests"/>.
/// </summary>
internal sealed class MixedCommands : IDisposable
{
    private const string Dropped = "git dropped an entry";
    private const string Miscounted = "git would have lost a neighbour";
    private const string PutBack = "an entry was put back";
    private const string StashRefused = "a stash was refused";
    private const string Merged = "a merge was committed";
    private const string Renamed = "a skipped path was renamed";

    private const string BadFolder = ".g\u200cit";

    private static readonly string[] Branches = ["main", "one", "two"];

    private readonly Random random;
    private readonly TestRepo repo = TestRepo.Empty().Init().Config("pcheckout.nameRules", "windows");
    private readonly List<string> paths = [];
    private readonly List<string> log = [];

    public MixedCommands(int seed)
    {
        random = new Random(seed);
        for (int skipped = random.Next(1, 3); skipped > 0; skipped--)
        {
            AddSkippedWithNeighbours(skipped);
        }

        paths.Add("README");
        List<TestFile> files = [.. paths.Select(path => (TestFile)(path, $"{paths.IndexOf(path)}\n"))];
        repo.Commit("base", files).Setup("branch", "one", "base").Setup("branch", "two", "base");
        repo.Setup("branch", "main", "base")
            .Commits(Branches.Select(branch => (branch, files.Append(($"{Pick(["", "m/"])}{branch}.txt", "new\n")))));
        repo.PCheckout("checkout", "main").AssertSuccess();
    }

    public static string[] States { get; } = [Dropped, Miscounted, PutBack, StashRefused, Merged, Renamed];

    /// <summary>Which of <see cref="States"/> this session has been in.</summary>
    public HashSet<string> Reached { get; } = [];

    public void Dispose() => repo.Dispose();

    public void Run(int steps)
    {
        for (int step = 0; step < steps; step++)
        {
            Step();
        }

        // Whatever state that has left, the advice leads to a whole commit.
        Ours("doctor --fix");
        Git("commit -a --allow-empty -m last");
        JudgeCommits();
    }

    private void AddSkippedWithNeighbours(int number)
    {
        string folder = "";
        for (int depth = random.Next(4); ; depth--)
        {
            string[] neighbours = ["+before", "after", "n/1", "n/2", "z"];
            paths.AddRange([.. neighbours.Where(_ => random.Next(2) == 0).Select(name => folder + name).Except(paths)]);
            if (depth == 0)
            {
                break;
            }

            folder += Pick(["d/", "m/"]);
        }

        paths.Add($"{folder}{BadFolder}/aux.{number}");
    }

    private void Step()
    {
        string other = Pick(Branches);
        Action[] choices =
        [
            () => Git($"commit -am {Edit()}"),
            () => Git($"commit -m partial {Edit()}"),
            () => Git($"merge --no-edit {other}"),
            () => RepairIfRefused($"merge --no-edit {other}"),
            () => Git($"cherry-pick {other}"),
            () => Git("revert --no-edit HEAD"),
            () => Git($"stash push -m {Edit()}"),
            () => Git("stash pop"),
            () => Git($"switch {other}"),
            () => Git($"rebase {other}"),
            () => Git(Pick(["reset --hard", "rebase --continue", "merge --abort"])),
            () => Git($"mv {Pick(OnDisk())} moved{log.Count}"),
            RenameSkipped,
            () => Ours($"switch {other}"),
            () => Ours(Pick([$"merge --no-edit {other}", $"rebase {other}", $"cherry-pick {other}"])),
            () => Ours(Pick([$"stash push -m {Edit()}", "stash pop"])),
            () => Ours(Pick(["reset --hard", "restore ."])),
            RepairAndCommit,
            RepairAndCommit,
        ];
        Pick(choices)();
    }

    private void RepairIfRefused(string command)
    {
        Ours("restore .");
        if (!Git(command))
        {
            RepairAndCommit();
        }
    }

    private void RepairAndCommit()
    {
        Ours("doctor --fix");
        Git("commit -a --no-edit --allow-empty-message");
        if (repo.Exists(".git/rebase-merge"))
        {
            Git("rebase --continue");
        }
    }

    private void RenameSkipped()
    {
        string path = Pick([.. paths.Where(path => path.Contains(BadFolder, StringComparison.Ordinal))]);
        if (Git($"mv --sparse {path} auxiliary{log.Count}") && Git("commit -m rename"))
        {
            Reached.Add(Renamed);
        }
    }

    private string Edit()
    {
        string path = Pick(OnDisk());
        log.Add($"edit {path}");
        repo.Write(path, $"{repo.Read(path)}{log.Count}\n");
        return path;
    }

    private string[] OnDisk() => [.. repo.Listing().Where(path => !path.EndsWith('/'))];

    private T Pick<T>(T[] choices) => choices[random.Next(choices.Length)];

    private bool Git(string command)
    {
        var result = Logged(repo.Git(["-c", "core.protectHFS=true", "-c", "core.editor=true", .. command.Split(' ')]));
        Note(Dropped, result, "invalid path");
        Note(Miscounted, result, "this commit would be wrong");
        Note(StashRefused, result, "this stash would lose");
        return result.ExitCode == 0;
    }

    private void Ours(string command) => Note(PutBack, Logged(repo.PCheckout(command.Split(' '))), "put back");

    private RunResult Logged(RunResult result)
    {
        log.Add(result.ToString());
        Assert.DoesNotContain("a fault in pcheckout", result.Error, StringComparison.Ordinal);
        return result;
    }

    private void Note(string state, RunResult result, string sign)
    {
        if (result.Error.Contains(sign, StringComparison.Ordinal))
        {
            Reached.Add(state);
        }
    }

    /// <summary>The reflogs hold every commit that a ref has ever had, and every stash.</summary>
    private void JudgeCommits()
    {
        if (repo.GitText("log", "--branches", "--merges", "--format=%H") != "")
        {
            Reached.Add(Merged);
        }

        foreach (string commit in repo.GitText("rev-list", "--all", "--reflog").Split('\n'))
        {
            string[] identities = repo.Git("grep", "-h", "-m1", "-E", "^[0-9]+$", commit).Output.Split('\n');
            var lost = paths.Where((_, identity) => !identities.Contains($"{identity}")).ToList();
            Assert.True(
                lost.Count == 0,
                $"{repo.GitText("log", "-1", "--oneline", commit)} lacks {string.Join(", ", lost)} "
                + $"of {string.Join(", ", paths)}:\n{string.Join('\n', log)}");
        }
    }
}
