using System.CommandLine;
using ParallelCheckout.Cli.Output;
using ParallelCheckout.Commands;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Search;
using ParallelCheckout.Search.Printing;

namespace ParallelCheckout.Cli.Commands;

/// <summary>The order of grep's flags is part of their meaning, so each is applied in its turn.</summary>
internal sealed class GrepCommand : Subcommand
{
    private readonly Dictionary<Option, GrepFlagUse> meanings = [];

    public GrepCommand()
        : base(
            "grep",
            "[-e] <pattern> [<revision>...] [[--] <pathspec>...]",
            "Search the work tree, the index or revisions. The output is git's.")
    {
        // Here -h hides file names.
        HelpFlag.Aliases.Clear();
        foreach (var flag in GrepFlags.All)
        {
            var (name, aliases) = (flag.Names[0], flag.Names[1..]);
            var option = flag.ValueName is null ? Flag(flag.Description, name, aliases)
                : flag.ValueIsOptional ? Optional(flag.ValueName, flag.Description!, name, aliases)
                : Valued(flag.ValueName, flag.Description!, name, aliases);
            meanings[option] = new(flag, On: true);
            foreach (string full in flag.Names.Where(full => full is ['-', '-', ..] and not ("--and" or "--not")))
            {
                meanings[Flag(null, $"--no-{full[2..]}")] = new(flag, On: false);
            }
        }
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
        var request = new GrepRequest(SearchSettings.Defaults(repository.Config), session)
        {
            Colour = SearchSettings.WantsColour(repository.Config)
        };
        foreach (var use in line.Uses.Select(use => meanings[use.Option] with { Value = use.Value }))
        {
            use.Flag.Apply(request, use);
        }

        request.TakeOperands(line.Paths is { } rest ? ["--", .. rest] : line.Operands);
        using var pager = Pager.For(Name, repository, session);
        bool hasColour = request.Colour ?? ShowsColour(session.Terminal, pager, repository.Config);
        request.Search.Palette = hasColour ? new Palette(repository.Config) : null;
        var invocation = session.Invocation with { Workers = request.Threads };
        var output = pager ?? session.Terminal.Output;

        // Only a match in it shows that a file's language is one that git must search, so the output waits.
        bool showsFunctions = request.Search.FunctionLine || request.Search.WholeFunction;
        using var held = showsFunctions ? new HeldOutput(output) : null;
        bool found = Grep.Run(invocation, repository, request.Search, request.Scope, held ?? output);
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
