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

    protected override CheckoutReport Write(CommandLine line, Session session)
    {
        using var workspace = Workspace.Open(session.Invocation);
        if (!line.Has(quit))
        {
            return Recovery.Abort(workspace);
        }

        Recovery.Quit(workspace);
        return new CheckoutReport();
    }
}
