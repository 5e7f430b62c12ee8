using System.CommandLine;
using ParallelCheckout.Commands.Sparse;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Cli.Commands;

internal sealed class SparseCheckoutCommand : WritingCommand
{
    private const string Actions = "set|add|list|reapply|disable";

    private readonly Toggle cone;
    private readonly Option stdin, skipChecks;

    public SparseCheckoutCommand()
        : base("sparse-checkout", $"{Actions} folder", "Keep only some folders of the tree on disk.")
    {
        cone = Toggle(
            "With set and reapply: the rules are folders, not patterns as in .gitignore. The default.", "--cone");
        stdin = Flag("With set and add: read folders or patterns from standard input, one a line.", "--stdin");
        skipChecks = Flag("With set and add: accept a folder name that looks like a mistake.", "--skip-checks");
    }

    protected override string[] Examples =>
    [
        "sparse-checkout set src docs",
        "sparse-checkout add tests",
        "sparse-checkout set --no-cone '*.md'",
        "sparse-checkout disable"
    ];

    protected override Route<CheckoutReport> Choose(CommandLine line, Session session)
    {
        string[] words = line.AllOperands(1, int.MaxValue);
        string action = words[0];
        Option[] unfit = action switch
        {
            "set" => [],
            "add" => [cone.On, cone.Off],
            "reapply" => [stdin, skipChecks],
            "list" or "disable" => [cone.On, cone.Off, stdin, skipChecks],
            _ => throw line.Misuse(
                $"'sparse-checkout {GitPath.From(action)}' is not supported; the choices are {Actions}."),
        };
        if (line.LastOf(unfit) is { } option)
        {
            return line.Misuse($"{option.Name} does not go with 'sparse-checkout {action}'.");
        }

        if (action is not ("set" or "add") || line.Has(stdin))
        {
            line.AllOperands(1, 1);
        }

        SparseMode? mode = line.Value(cone) is { } isCone ? isCone ? SparseMode.Cone : SparseMode.Patterns : null;
        var request = line.Has(stdin)
            ? new SparseRequest(ReadLines(session), SparseSource.Input)
            : new SparseRequest(
                words[1..], line.Has(skipChecks) ? SparseSource.UncheckedArguments : SparseSource.Arguments);
        var sparse = new SparseCheckout(Open(session));
        return Route.Ours(() => action switch
        {
            "set" => sparse.Set(request, mode),
            "add" => sparse.Add(request),
            "reapply" => sparse.Reapply(mode),
            "disable" => sparse.Disable(),
            _ => List(),
        });

        CheckoutReport List()
        {
            session.Terminal.Output.Write(sparse.List());
            return new CheckoutReport();
        }
    }

    private static List<string> ReadLines(Session session)
    {
        using var reader = new StreamReader(session.Terminal.OpenInput());
        List<string> lines = [];
        while (reader.ReadLine() is { } text)
        {
            lines.Add(text);
        }

        return lines;
    }
}
