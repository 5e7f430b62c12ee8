using System.CommandLine;
using ParallelCheckout.Checkout;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Cli.Commands;

internal sealed class AbortCommand : WritingCommand
{
    private readonly Option quit;

    public AbortCommand()
        : base("abort", null, "Undo an interrupted operation.") =>
        quit = Flag("Forget the operation and leave the files as they are.", "--quit");

    protected override string[] Examples => ["abort", "abort --quit"];

    protected override Route<CheckoutReport> Choose(CommandLine line, Session session) => Route.Ours(() =>
    {
        using var workspace = Workspace.Open(session.Invocation);
        return line.Has(quit) ? Recovery.Quit(workspace) : Recovery.Abort(workspace);
    });
}
