namespace ParallelCheckout.Cli.Commands;

/// <summary>Every command. Only the one that runs is built, which keeps start-up short.</summary>
internal static class CommandList
{
    private static readonly Entry[] Entries =
    [
        new("clone", () => new CloneCommand()),
        new("switch", () => new SwitchCommand()),
        new("checkout", () => new CheckoutCommand()),
        new("restore", () => new RestoreCommand()),
        new("reset", () => new ResetCommand()),
        new("merge", () => new MergeCommand()),
        new("pull", () => new PullCommand()),
        new("worktree", () => new WorktreeCommand()),
        new("sparse-checkout", () => new SparseCheckoutCommand()),
        new("export", () => new ExportCommand()),
        new("check", () => new CheckCommand()),
        new("doctor", () => new DoctorCommand()),
        new("grep", () => new GrepCommand()),
        new("resume", () => new ResumeCommand()),
        new("abort", () => new AbortCommand()),
        new("completion", () => new CompletionCommand()),
    ];

    public static IEnumerable<Subcommand> CreateAll() => Entries.Select(entry => entry.Create());

    public static Subcommand Create(string name)
    {
        foreach (var entry in Entries)
        {
            if (entry.Name == name)
            {
                return entry.Create();
            }
        }

        throw CheckoutException.Usage(name.StartsWith('-')
            ? $"'{name}' cannot come before the command; only -C and -c can. "
                + "A command's own options go after its name. See 'pcheckout --help'."
            : $"'{name}' is not a command that pcheckout supports. See 'pcheckout --help', or use git for this.");
    }

    private sealed record Entry(string Name, Func<Subcommand> Create);
}
