using System.Diagnostics;
using ParallelCheckout.Cli.Output;
using ParallelCheckout.Commands;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Search;
using ParallelCheckout.Search.Printing;

namespace ParallelCheckout.Cli.Commands;

/// <summary>
/// The order of grep's arguments is part of their meaning, so <see cref="GrepArguments"/> reads them. They are declared
/// here for help and completion.
/// </summary>
internal sealed class GrepCommand : Subcommand
{
    public GrepCommand()
        : base(
            "grep",
            "[-e] <pattern> [<revision>...] [[--] <pathspec>...]",
            "Search the work tree, the index or revisions. The output is git's.")
    {
        // Here -h hides file names.
        Options.Clear();
        foreach (var flag in GrepFlags.All)
        {
            _ = flag.ValueName is null || flag.ValueIsOptional
                ? Flag(flag.Description, flag.Names[0], flag.Names[1..])
                : Valued(flag.ValueName, flag.Description, flag.Names[0], flag.Names[1..]);
        }
    }

    protected override string[] Examples =>
        [
            "grep -n TODO -- '*.cs'",
            "grep -E '(static|extern) int' v6.1 v6.12",
            "grep -e open --and --not -e close",
            "grep --crlf --decode 'end$'"
        ];

    /// <summary>A search only reads, and only a match shows that it is git's, so it is over with the route.</summary>
    protected override Route<int> Read(string[] args, Session session)
    {
        if (args is [_, "--help", ..] or [_, "-h"])
        {
            return ShowHelp(session);
        }

        var arguments = new GrepArguments(args[1..]);
        var repository = OpenRepository(session.Invocation);
        var request = new GrepRequest(SearchSettings.Defaults(repository.Config), session)
        {
            Colour = SearchSettings.WantsColour(repository.Config)
        };
        arguments.ApplyTo(request);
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

    protected override Route<int> RouteOf(CommandLine line, Session session) => throw new UnreachableException();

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
