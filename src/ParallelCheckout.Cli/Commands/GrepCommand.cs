using System.Diagnostics;
using ParallelCheckout.Cli.Output;
using ParallelCheckout.Commands;
using ParallelCheckout.Repository;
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

    public override int Execute(string[] args, Session session)
    {
        if (args is [_, "--help", ..] or [_, "-h"])
        {
            session.Terminal.Print(Help.Render(this, OperandsUsage, Examples));
            return 0;
        }

        var arguments = new GrepArguments(args[1..]);
        var repository = Repositories.Open(session.Invocation);
        var request = new GrepRequest(SearchSettings.Defaults(repository.Config), session)
        {
            Colour = SearchSettings.WantsColour(repository.Config)
        };
        arguments.ApplyTo(request);
        request.Search.Palette = request.Colour ?? session.Terminal.OutputDisplay == Display.Colour
            ? new Palette(repository.Config)
            : null;
        return Grep.Run(
                session.Invocation with { Workers = request.Threads },
                repository,
                request.Search,
                request.Scope,
                session.Terminal.Output)
            ? 0
            : 1;
    }

    protected override int Run(CommandLine line, Session session) => throw new UnreachableException();
}
