namespace ParallelCheckout.Cli.Commands;

/// <summary>Every command. Only the one that runs is built, which keeps start-up short.</summary>
internal static class CommandList
{
    private static readonly CommandEntry[] Entries =
    [
        new("clone", () => new CloneCommand()),
        new("switch", () => new SwitchCommand()),
        new("checkout", () => new CheckoutCommand()),
        new("restore", () => new RestoreCommand()),
        new("reset", () => new ResetCommand()),
        new("merge", () => new MergeCommand()),
        new("pull", () => new PullCommand()),
        new("rebase", () => new RebaseCommand()),
        new("cherry-pick", () => new CherryPickCommand()),
        new("revert", () => new RevertCommand()),
        new("stash", () => new StashCommand()),
        new("bisect", () => new BisectCommand()),
        new("clean", () => new CleanCommand()),
        new("submodule", () => new SubmoduleCommand()),
        new("worktree", () => new WorktreeCommand()),
        new("sparse-checkout", () => new SparseCheckoutCommand()),
        new("edit", () => new EditCommand(), IsAlsoGits: false),
        new("export", () => new ExportCommand(), IsAlsoGits: false),
        new("check", () => new CheckCommand(), IsAlsoGits: false),
        new("doctor", () => new DoctorCommand(), IsAlsoGits: false),
        new("grep", () => new GrepCommand()),
        new("resume", () => new ResumeCommand(), IsAlsoGits: false),
        new("abort", () => new AbortCommand(), IsAlsoGits: false),
        new("shim", () => new ShimCommand(), IsAlsoGits: false),
        new("completion", () => new CompletionCommand(), IsAlsoGits: false),
    ];

    public static IEnumerable<Subcommand> CreateAll() => Entries.Select(entry => entry.Create());

    /// <summary>Under the name "git", a word that git lacks is left for the user's aliases and programs.</summary>
    public static CommandEntry? Find(string name, bool asShim) =>
        Array.Find(Entries, entry => entry.Name == name && (entry.IsAlsoGits || !asShim));

    public static bool IsAlsoGits(string name) => Find(name, asShim: true) is not null;
}

internal sealed record CommandEntry(string Name, Func<Subcommand> Create, bool IsAlsoGits = true);
