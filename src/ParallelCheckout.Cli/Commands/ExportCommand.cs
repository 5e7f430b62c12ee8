using ParallelCheckout.Commands;

namespace ParallelCheckout.Cli.Commands;

internal sealed class ExportCommand()
    : WritingCommand(
        "export",
        "revision folder [-- pathspec...]",
        "Write the files of a revision to a folder, with no index and no .git.")
{
    protected override string[] Examples => ["export v1.0 ../release", "-C project.git export main ../site -- docs"];

    protected override Route<CheckoutReport> Choose(CommandLine line, Session session)
    {
        string[] operands = line.AllOperands(2, int.MaxValue);
        return Route.Ours(() => TreeExport.Run(session.Invocation, operands[0], operands[1], operands[2..]));
    }
}
