using System.CommandLine;
using ParallelCheckout.Cli.Output;
using ParallelCheckout.Commands;

namespace ParallelCheckout.Cli.Commands;

internal sealed class CheckCommand : OwnCommand
{
    private readonly Option format, strict;

    public CheckCommand()
        : base("check", "[REV]", "Find the paths of a commit that would not check out on Windows.")
    {
        format = Valued("text|json|sarif", "How to print the findings.", "--format");
        strict = Flag("Fail on warnings and notes too.", "--strict");
    }

    protected override string[] Examples => ["check", "check --format=sarif origin/main"];

    protected override int Run(CommandLine line, Session session)
    {
        string revision = line.AllOperands(0, 1) is [var given] ? given : "HEAD";
        string? chosen = line.Choice(format);
        var findings = TreeCheck.Run(session.Invocation, revision);
        switch (chosen)
        {
            case "json":
                FindingsReport.WriteJson(session.Terminal.Output, revision, findings);
                break;
            case "sarif":
                FindingsReport.WriteSarif(session.Terminal.Output, findings);
                break;
            default:
                session.Terminal.Print(
                    FindingsReport.Text(findings, line.Has(strict) ? Severity.Note : Severity.Warning));
                break;
        }

        return findings.Exists(finding => line.Has(strict) || finding.Severity == Severity.Error)
            ? (int)FailureKind.Refused
            : 0;
    }
}
