using LibGit2Sharp;

namespace ParallelCheckout.Benchmarks.Scenarios;

internal enum Series
{
    Git,
    TunedGit,
    LibGit2Sharp,
    Ripgrep,
    PCheckout,
    PCheckoutReadyToRun,

    /// <summary>With a given worker count, as no user needs to run it.</summary>
    PCheckoutFixed,
}

internal sealed record Contender(string Name, Series Series, Command Command);

/// <summary>The command lines that race. Every one is a process of its own, so start-up counts for all.</summary>
internal sealed class Contenders(Builds builds, Drive drive)
{
    public const string LibGit2Verb = "libgit2-checkout";

    public static void CheckOutWithLibGit2(string commit)
    {
        using var repository = new LibGit2Sharp.Repository(Environment.CurrentDirectory);
        var options = new LibGit2Sharp.CheckoutOptions
        {
            CheckoutModifiers = repository.Info.IsHeadUnborn ? CheckoutModifiers.Force : CheckoutModifiers.None
        };
        LibGit2Sharp.Commands.Checkout(repository, repository.Lookup<Commit>(commit), options);
    }

    /// <summary>Git at its default, git tuned, and each build of pcheckout with no options.</summary>
    public Contender[] Running(params string[] arguments) =>
    [
        .. new[] { 1, Environment.ProcessorCount, drive.GitWorkers }
            .Distinct()
            .Select(workers => GitWith(workers, arguments)),
        .. EachBuild(arguments),
    ];

    public Contender[] GitAndPCheckout(string commit, string verbosity = "--quiet") =>
        Running("checkout", verbosity, "--detach", commit);

    public Contender[] All(string commit) =>
        [
            .. GitAndPCheckout(commit),
            new("LibGit2Sharp", Series.LibGit2Sharp, new Command(Environment.ProcessPath!, LibGit2Verb, commit))
        ];

    public Contender[] WorkerSweep(string commit)
    {
        int[] counts = [1, 2, 4, 8, 16, 32, 64];
        string[] checkout = ["checkout", "--quiet", "--detach", commit];
        return
        [
            .. counts.Select(workers => GitWith(workers, checkout)),
            .. counts.Select(workers => new Contender(
                $"pcheckout --workers {workers}",
                Series.PCheckoutFixed,
                new Command(builds.Main, [.. checkout, "--workers", $"{workers}"]))),
            .. EachBuild(checkout),
        ];
    }

    public Contender[] InConsole(string commit) =>
        [
            .. GitAndPCheckout(commit, "--progress")
                .Select(contender => contender with { Command = contender.Command with { OwnWindow = true } })
        ];

    /// <summary>In Git for Windows' own terminal.</summary>
    public Contender[] InMintty(string commit)
    {
        string mintty = Path.GetFullPath("../../../usr/bin/mintty.exe", Git.Text(drive.Folder, "--exec-path"));
        return
        [
            .. GitAndPCheckout(commit, "--progress").Select(contender => contender with
            {
                Command = new Command(
                    mintty,
                    [
                        "--nodaemon",
                        "--hold",
                        "never",
                        "--exec",
                        contender.Command.Program.Replace('\\', '/'),
                        .. contender.Command.Arguments
                    ]),
            }),
        ];
    }

    /// <param name="revision">Empty for the work tree, the only thing that ripgrep can search.</param>
    public Contender[] Grep(string pattern, params string[] revision)
    {
        string[] Search(string syntax) =>
            ["-c", "core.quotePath=false", "grep", syntax, "-I", "-n", "--no-color", "-e", pattern, .. revision];
        Contender ripgrep = new("ripgrep", Series.Ripgrep, new Command(
            "rg", "--no-config", "-n", "--no-heading", "--hidden", "--no-ignore", "--glob=!.git", "--encoding=none",
            "--path-separator=/", "-e", pattern, "."));
        return
        [
            new("git grep -E", Series.Git, new Command("git", Search("-E"))),
            new("git grep -P", Series.TunedGit, new Command("git", Search("-P"))),
            .. EachBuild(Search("-E")),
            .. revision is [] ? [ripgrep] : Array.Empty<Contender>(),
        ];
    }

    private static Contender GitWith(int workers, string[] arguments) => new(
        workers == 1 ? "git" : $"git, {workers} workers",
        workers == 1 ? Series.Git : Series.TunedGit,
        new Command("git", ["-c", $"checkout.workers={workers}", .. arguments]));

    private IEnumerable<Contender> EachBuild(string[] arguments)
    {
        yield return new("pcheckout", Series.PCheckout, new Command(builds.Main, arguments));
        if (builds.ReadyToRun is { } program)
        {
            yield return new("pcheckout, ReadyToRun", Series.PCheckoutReadyToRun, new Command(program, arguments));
        }
    }
}
