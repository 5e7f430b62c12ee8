using ParallelCheckout.Commands.Switching;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Cli.Commands;

internal sealed class BisectCommand() : WritingCommand(
    "bisect",
    "start [bad [good...]] | good|bad|old|new|skip [revision...] | run command... | reset [revision]",
    "Find the commit that brought a change. Options go before the first word.")
{
    protected override string[] Examples => ["bisect start HEAD v1.0", "bisect good", "bisect run dotnet test"];

    public override bool PassesRestOn(IReadOnlyList<string> operands) => true;

    protected override Route<CheckoutReport> Choose(CommandLine line, Session session)
    {
        var (feedback, workspace) = (session.Invocation.Feedback, Open(session));
        return line.Has(DryRun)
            ? line.Misuse("--dry-run is not supported here: git records each verdict as it chooses the next commit.")
            : new Bisect(workspace, RunTest).Choose(line.AllOperands(1, int.MaxValue));

        int RunTest(string test)
        {
            feedback.ProgressDone();

            // With a flag such as --json, standard output is not the test's to use.
            if (session.Process is { } process && !HasOwnFlag)
            {
                using var child = ChildProcess.Start(workspace.Repository.Shell(test));
                return process.WaitFor(child);
            }

            // A server that the test leaves running would keep standard output from ending.
            return ChildProcess.Run(workspace.Repository.Shell($"exec >&2; {test}"), relay: feedback).ExitCode;
        }
    }
}
