using System.CommandLine;
using ParallelCheckout.Cli.Output;
using ParallelCheckout.Commands.Diagnostics;

namespace ParallelCheckout.Cli.Commands;

internal sealed class DoctorCommand : OwnCommand
{
    private readonly Option fix, json;

    public DoctorCommand()
        : base("doctor", null, "Report what is slow or broken on this machine and in this repository.")
    {
        fix = Flag("Repair what can be repaired in this repository. No system setting is changed.", "--fix");
        json = Flag("Print the report as JSON.", "--json");
    }

    protected override string[] Examples => ["doctor", "doctor --fix"];

    protected override int Run(CommandLine line, Session session)
    {
        var invocation = session.Invocation with
        {
            Feedback = new TerminalFeedback(session.Terminal) { Quiet = true, ProgressWanted = false }
        };
        var report = Doctor.Run(invocation, fixes: line.Has(fix));
        if (line.Has(json))
        {
            DoctorReport.WriteJson(session.Terminal.Output, report);
        }
        else
        {
            session.Terminal.Print(DoctorReport.Text(report));
        }

        return report.Exists(diagnosis => diagnosis.Health == Health.Problem) ? (int)FailureKind.Refused : 0;
    }
}
