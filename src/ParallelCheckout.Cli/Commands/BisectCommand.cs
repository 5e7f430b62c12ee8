using System.Diagnostics;
using System.Text;
using ParallelCheckout.Commands.Switching;
using ParallelCheckout.Processes;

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
        var feedback = session.Invocation.Feedback;
        return line.Has(DryRun)
            ? line.Misuse("--dry-run is not supported here: git records each verdict as it chooses the next commit.")
            : new Bisect(Open(session), RunTest).Choose(line.AllOperands(1, int.MaxValue));

        int RunTest(ProcessStartInfo test)
        {
            feedback.ProgressDone();

            // With a flag such as --json, standard output is not the test's to use.
            if (session.Process is { } process && !HasOwnFlag)
            {
                using var child = ChildProcess.Start(test);
                return process.WaitFor(child);
            }

            var result = ChildProcess.Run(test, relay: feedback);
            feedback.Relay(Encoding.UTF8.GetBytes(result.Output));
            return result.ExitCode;
        }
    }
}
