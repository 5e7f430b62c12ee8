using ParallelCheckout.Checkout;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Cli.Commands;

internal sealed class ResumeCommand() : WritingCommand("resume", null, "Finish an interrupted operation.")
{
    protected override string[] Examples => ["resume"];

    protected override Route<CheckoutReport> Choose(CommandLine line, Session session) => Route.Ours(() =>
    {
        using var workspace = Workspace.Open(session.Invocation);
        return Recovery.Resume(workspace);
    });
}
