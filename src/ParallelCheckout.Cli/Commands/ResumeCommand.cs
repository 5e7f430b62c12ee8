using ParallelCheckout.Checkout;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Cli.Commands;

internal sealed class ResumeCommand() : WritingCommand("resume", null, "Finish an interrupted operation.")
{
    protected override string[] Examples => ["resume"];

    protected override CheckoutReport Write(CommandLine line, Session session)
    {
        using var workspace = Workspace.Open(session.Invocation);
        return Recovery.Resume(workspace);
    }
}
