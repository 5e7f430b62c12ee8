namespace ParallelCheckout.Benchmarks.Scenarios;

/// <summary>The scenarios of each suite on one drive. A repository is made only when a suite needs it.</summary>
internal sealed class Suites(Settings settings, Drive drive, Scratch scratch, Builds builds)
{
    private const int TinyFiles = 500;

    // The last has no literal to look for.
    private static readonly string[] GrepPatterns =
        ["abcd[02]", @"(static|extern) (int|double) \*", "[A-Z]{3}[0-9]{4}[a-z]{2}"];

    private readonly Contenders contenders = new(builds, drive);

    private Source Main => field ??= settings.Repository is { } repository
        ? Source.Copy(scratch.Folder("source"), repository, settings.From, settings.To)
        : Source.Generate(scratch.Folder("source"), settings.Files);

    public IEnumerable<Scenario> Scenarios() => settings.Suites.Distinct().SelectMany(suite => suite switch
    {
        Suite.Clone => [Clone("clone"), Clone("shallow clone", "--depth=1")],
        Suite.History => [History()],
        Suite.Full => [Checkout("full checkout", Main, contenders.All)],
        Suite.Switch => [Checkout("large switch", Main, contenders.All) with { Start = Main.From }],
        Suite.Small => [Checkout("small switch", Main, contenders.All) with { Start = Main.Neighbour() }],
        Suite.Tiny => [Tiny()],
        Suite.Everyday => [AsTyped("switch", "next"), AsTyped("pull", ".", "next")],
        Suite.Merge => [CatchUp("merge", "--no-edit")],
        Suite.Rebase => [CatchUp("rebase")],
        Suite.Stash => [Stash()],
        Suite.Remove => [RemoveWorktree()],
        Suite.Loose => [Checkout("loose objects", Main.Unpack(scratch.Folder("loose")), contenders.All)],
        Suite.Crlf => [Checkout("autocrlf=true", Main, contenders.All) with { Config = [("core.autocrlf", "true")] }],
        Suite.Cold when Machine.CanDropCache => [Checkout("cold cache", Main, contenders.All) with { IsCold = true }],
        Suite.Workers => [Checkout("worker counts", Main, contenders.WorkerSweep)],
        Suite.Terminal when OperatingSystem.IsWindows() =>
        [
            Checkout("progress in a console", Main, contenders.InConsole),
            Checkout("progress in mintty", Main, contenders.InMintty)
        ],
        Suite.Lfs => [Lfs()],
        Suite.Grep => GrepPatterns.SelectMany(
            pattern => new[] { Grep($"grep {pattern}", pattern), Grep($"grep {pattern} REV", pattern, Main.To) }),
        Suite.Scale => new[] { settings.ScaleFiles, 10 * settings.ScaleFiles }.Select(Scale),
        _ => [],
    });

    private Scenario Checkout(string name, Source source, Func<string, Contender[]> racing) =>
        new(name, scratch.Folder("work"), source, racing(source.To));

    private Scenario Clone(string name, params string[] options) =>
        Clone(name, Main.Server(scratch.Folder(name.Replace(' ', '-')), options), options);

    /// <summary>Most of such a pack is deltas, and few of its objects become files.</summary>
    private Scenario History() => settings.History is { } repository
        ? Clone($"clone of {Path.GetFileName(repository)}", Source.CopyHistory(scratch.Folder("past"), repository), [])
        : Clone("clone of a generated history", Source.GenerateHistory(scratch.Folder("past"), settings.Files / 2), []);

    /// <summary>The whole command, from git's own server, which only has to send a pack that it holds.</summary>
    private Scenario Clone(string name, Source server, string[] options)
    {
        string[] command = ["clone", "--quiet", "-c", "core.autocrlf=false", "-c", "core.longpaths=true", .. options];
        return new(name, scratch.Folder("work"), server, contenders.Running([.. command, server.Url, "."]))
        {
            IsClone = true,
        };
    }

    private Scenario Tiny()
    {
        var source = Source.Generate(scratch.Folder("tiny"), TinyFiles);
        return Checkout($"switch among {TinyFiles} files", source, contenders.All) with { Start = source.Neighbour() };
    }

    /// <summary>On a branch and without --quiet, so with all that is reported. "next" is a commit ahead.</summary>
    private Scenario AsTyped(params string[] command)
    {
        string next = Main.Neighbour();
        return new($"{command[0]}, as typed", scratch.Folder("work"), Main, contenders.Running(command))
        {
            Start = Main.To,
            Arrange = folder =>
            {
                Git.Text(folder, "switch", "-qC", "work");
                Git.Text(folder, "branch", "-f", "next", next);
            },
        };
    }

    /// <summary>Ten commits on the old side of the large switch meet its new side.</summary>
    private Scenario CatchUp(params string[] command) =>
        new(command[0], scratch.Folder("work"), Main, contenders.Running([.. command, "--quiet", Main.To]))
        {
            Start = Main.Topic(commits: 10),
        };

    private Scenario Stash() =>
        new("stash", scratch.Folder("work"), Main, contenders.Running("stash", "push", "--quiet"))
        {
            Start = Main.To,
            Arrange = folder =>
            {
                Git.Text(folder, "stash", "clear");
                Git.Text(folder, "restore", "--overlay", "--source", Main.From, "--", ".");
            },
        };

    private Scenario RemoveWorktree() =>
        new("worktree remove", scratch.Folder("work"), Main, contenders.Running("worktree", "remove", "linked"))
        {
            Start = Main.To,
            Arrange = folder =>
            {
                Git.Text(folder, "-c", "checkout.workers=0", "worktree", "add", "-q", "--detach", "linked", Main.To);
                Scenario.AgeFiles(Path.Join(folder, "linked"));
            },
        };

    private Scenario Grep(string name, string pattern, params string[] revision) =>
        new(name, scratch.Folder("work"), Main, contenders.Grep(pattern, revision))
        {
            Start = Main.To,
            IsSearch = true
        };

    private Scenario Scale(int files) =>
        Checkout(
            $"{files:N0} small files",
            Source.GenerateTiny(scratch.Folder($"scale{files}"), files),
            commit => [.. contenders.GitAndPCheckout(commit).Where(racer => racer.Series != Series.Git)]);

    private Scenario Lfs()
    {
        var source = Source.GenerateLfs(scratch.Folder("lfs"), settings.LfsFiles);
        return Checkout($"{settings.LfsFiles:N0} LFS files", source, commit => contenders.GitAndPCheckout(commit)) with
        {
            Config =
            [
                ("filter.lfs.process", "git-lfs filter-process"),
                ("filter.lfs.smudge", "git-lfs smudge -- %f"),
                ("filter.lfs.clean", "git-lfs clean -- %f"),
                ("filter.lfs.required", "true"), ("lfs.storage", Path.Combine(source.Folder, "lfs")),
            ],
        };
    }
}
