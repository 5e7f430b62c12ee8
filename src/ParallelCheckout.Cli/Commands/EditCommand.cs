using ParallelCheckout.Commands;

namespace ParallelCheckout.Cli.Commands;

internal sealed class EditCommand()
    : WritingCommand("edit", "path", "Open a skipped file, or its conflict, in git's editor and stage the result.")
{
    protected override string[] Examples => ["edit drivers/aux.c"];

    protected override Route<CheckoutReport> Choose(CommandLine line, Session session)
    {
        string path = line.AllOperands(1, 1)[0];
        return Route.Ours(() => Edit.Run(session.Invocation, path));
    }
}
