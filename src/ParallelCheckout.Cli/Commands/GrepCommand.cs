using ParallelCheckout.Cli.Output;
using ParallelCheckout.Commands;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Search.Printing;

namespace ParallelCheckout.Cli.Commands;

internal sealed class GrepCommand : Subcommand
{
    private readonly GrepFlags flags;

    public GrepCommand()
        : base(
            "grep",
            "[-e] <pattern> [<revision>...] [[--] <pathspec>...]",
            "Search the work tree, the index or revisions. The output is git's.")
    {
        // Here -h hides file names.
        HelpFlag.Aliases.Clear();
        flags = new GrepFlags(this);
    }

    public override string NumberFlag => "--context";

    protected override string[] Examples =>
        [
            "grep -n TODO -- '*.cs'",
            "grep -E '(static|extern) int' v6.1 v6.12",
            "grep -e open --and --not -e close",
            "grep --crlf --decode 'end$'"
        ];

    public override bool PassesRestOn(IReadOnlyList<string> operands) => true;

    /// <summary>A search only reads, and only a match shows that it is git's, so it is over with the route.</summary>
    protected override Route<int> RouteOf(CommandLine line, Session session)
    {
        if (line.Words is [_, "-h"])
        {
            return ShowHelp(session);
        }

        var repository = OpenRepository(session.Invocation);
        flags.Read(line, repository.Config, session);
        using var pager = Pager.For(Name, repository, session);
        bool hasColour = flags.Colour ?? ShowsColour(session.Terminal, pager, repository.Config);
        flags.Search.Palette = hasColour ? new Palette(repository.Config) : null;
        var invocation = session.Invocation with { Workers = flags.Threads };
        var output = pager ?? session.Terminal.Output;

        // Only a match in it shows that a file's language is one that git must search, so the output waits.
        bool showsFunctions = flags.Search.FunctionLine || flags.Search.WholeFunction;
        using var held = showsFunctions ? new HeldOutput(output) : null;
        bool found = Grep.Run(invocation, repository, flags.Search, flags.Scope, held ?? output);
        held?.Release();
        return Route.Ours(() => found ? 0 : 1);
    }

    private static IRepository OpenRepository(Invocation invocation) =>
        Repositories.TryOpen(invocation)
        ?? (ConfigLoader.Load(invocation.Settings).GetBool("grep.fallbackToNoIndex") == true
            ? throw CheckoutException.Unsupported("Searching outside a repository is not supported; use git grep.")
            : Repositories.Open(invocation));

    private static bool ShowsColour(Terminal terminal, Pager? pager, GitConfig config)
    {
        bool isPaged = pager is not null || (Pager.IsInherited && terminal.OutputDisplay == Display.Redirected);
        return isPaged
            ? config.GetBool("color.pager") != false && ConsoleHost.TerminalDisplay == Display.Colour
            : terminal.OutputDisplay == Display.Colour;
    }
}
