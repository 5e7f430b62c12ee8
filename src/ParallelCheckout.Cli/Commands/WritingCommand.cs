using System.CommandLine;
using ParallelCheckout.Cli.Output;
using ParallelCheckout.Conversion;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Cli.Commands;

/// <summary>
/// A command that writes files: the options that all of them share, and the report that all of them print.
/// </summary>
internal abstract class WritingCommand : Subcommand
{
    private const int MostWorkers = 128;

    private readonly Option workers, json, nameRules, invalidNames, strict;
    private readonly Toggle progress;
    private Toggle? submodules;
    private Feedback? feedback;
    private Workspace? workspace;

    protected WritingCommand(string name, string? operandsUsage, string description)
        : base(name, operandsUsage, description)
    {
        Quiet = Flag("Print only warnings and errors.", "--quiet", "-q");
        progress = Toggle("Show progress even without a terminal.", "--progress");
        workers = Own(Valued("n", "Use this many workers instead of choosing by the storage.", "--workers"));
        DryRun = Flag("Check and count, but change nothing.", "--dry-run");
        json = Own(Flag("Print a report as JSON on standard output.", "--json"));
        nameRules = Own(Valued("auto|windows|posix", "Which file names the volume can hold.", "--name-rules"));
        invalidNames = Own(Valued("skip|fail|write", "What to do with a name that it cannot hold.", "--invalid-names"));
        strict = Own(Flag("Refuse rather than skip any path.", "--strict"));
        ListFirst();
    }

    protected Option Quiet { get; }

    protected Option DryRun { get; }

    /// <summary>False for a command that says by itself what it would do.</summary>
    protected virtual bool SumsUpDryRun => true;

    public sealed override void Fail(Exception thrown, Failure failure, Session session)
    {
        feedback?.ProgressDone();
        if (Line?.Has(json) == true)
        {
            JsonReport.WriteFailure(session.Terminal.Output, Name, failure, thrown, feedback?.Hooks ?? []);
        }
    }

    public sealed override void Dispose()
    {
        workspace?.Dispose();
        base.Dispose();
    }

    protected sealed override Route<int> RouteOf(CommandLine line, Session session)
    {
        feedback = new TerminalFeedback(session.Terminal)
        {
            // On a dry run "Switched to ..." would not be true.
            Quiet = line.Has(Quiet) || line.Has(DryRun),
            KeepsOutputFree = line.Has(json),
            ProgressWanted = line.Value(progress) ?? (line.Has(Quiet) ? false : null),
        };
        var invocation = session.Invocation with
        {
            Settings = Settings(line, session.Invocation),
            Workers = line.Number(workers, 1, MostWorkers),
            DryRun = line.Has(DryRun),
            RecursesIntoSubmodules = line.Value(submodules),
            Feedback = feedback,
        };

        return Choose(line, session with { Invocation = invocation }).Then(report =>
        {
            feedback.ProgressDone();
            if (line.Has(json))
            {
                JsonReport.Write(session.Terminal.Output, Name, invocation, report);
            }
            else if (invocation.DryRun && SumsUpDryRun)
            {
                session.Terminal.Print(
                    $"Would write {report.FilesWritten}, "
                    + $"remove {report.FilesRemoved} and skip {report.Skipped.Count} files.\n");
            }

            return ExitCodes.Of(Name, report, feedback.Hooks);
        });
    }

    /// <summary>
    /// Only reads; every effect belongs in the route's work. The session's invocation holds the shared options.
    /// </summary>
    protected abstract Route<CheckoutReport> Choose(CommandLine line, Session session);

    /// <summary>Opens the repository until the command ends, unless only git can write its files.</summary>
    protected Workspace Open(Session session)
    {
        workspace = Workspace.Open(session.Invocation);
        Attributes.RequireSupported(workspace.Repository.Config);

        // The name of its branch may be one that only git can read. A reftable would cost a process to ask.
        _ = workspace.Repository.Refs is FileRefs ? workspace.Repository.ReadHead() : default;
        return workspace;
    }

    /// <summary>For a command that submodules can follow.</summary>
    protected void DeclareSubmodules(
        string description = "Move the active submodules to their recorded commits too.", params string[] aliases) =>
        submodules = Toggle(description, "--recurse-submodules", aliases);

    private string[] Settings(CommandLine line, Invocation invocation)
    {
        string[] Setting(string key, string? value) => value is null ? [] : [$"pcheckout.{key}={value}"];
        return
        [
            .. invocation.Settings,
            .. Setting("nameRules", line.Choice(nameRules)),
            .. Setting("invalidNames", line.Choice(invalidNames)),
            .. Setting("strict", line.Has(strict) ? "true" : null),
        ];
    }
}
