using System.CommandLine;
using System.Text;
using ParallelCheckout.Commands.Cleaning;
using ParallelCheckout.Patterns;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Cli.Commands;

internal sealed class CleanCommand : WritingCommand
{
    private readonly Option force, folders, ignoredToo, ignoredOnly, exclude;

    public CleanCommand()
        : base("clean", "[--] [pathspec...]", "Remove untracked files.")
    {
        force = Flag("Required. Given twice, it also removes other repositories.", "--force", "-f");
        folders = Flag("Remove untracked folders too.", "-d");
        ignoredToo = Flag("Remove ignored files too.", "-x");
        ignoredOnly = Flag("Remove only ignored files.", "-X");
        exclude = Valued("pattern", "Ignore this too, even with -x.", "--exclude", "-e");
        DryRun.Aliases.Add("-n");
    }

    protected override string[] Examples => ["clean -nd", "clean -fd", "clean -fdx -e .vs"];

    protected override bool SumsUpDryRun => false;

    protected override Route<CheckoutReport> Choose(CommandLine line, Session session)
    {
        if (line.Has(ignoredToo) && line.Has(ignoredOnly))
        {
            throw CheckoutException.Fatal("Give -x or -X, not both.");
        }

        var request = new CleanRequest
        {
            Pathspecs = line.AllOperands(0, int.MaxValue),
            Excludes = line.All(exclude),
            Force = line.Has(force),
            Repositories = line.Uses.Count(use => use.Option == force) > 1,
            Folders = line.Has(folders),
        };
        if (line.LastOf(ignoredToo, ignoredOnly) is { } scope)
        {
            request = request with { Scope = scope == ignoredToo ? CleanScope.All : CleanScope.OnlyIgnored };
        }

        var workspace = Open(session);
        Pathspec.RequireSupported(request.Pathspecs);
        return Route.Ours(() => Clean.Run(workspace, request)).Then(result =>
        {
            Tell(workspace, result, line.Has(Quiet));
            return result.Report;
        });
    }

    private static void Tell(Workspace workspace, CleanResult result, bool isQuiet)
    {
        var (invocation, repository) = (workspace.Invocation, workspace.Repository);
        byte highestPlain = repository.Config.GetBool("core.quotePath") == false ? byte.MaxValue : (byte)'~';
        var (remove, skip, refuse) = invocation.DryRun
            ? ("Would remove", "Would skip", "Would refuse")
            : ("Removing", "Skipping", "Refusing");
        List<string> lines = [];
        foreach (var cleaned in result.Paths)
        {
            var path = cleaned is { IsFolder: true, IsInsideFolder: false } ? cleaned.Path.Child([]) : cleaned.Path;
            byte[] way = path.RelativeTo(repository.Layout.Prefix);
            string name = Encoding.UTF8.GetString(CQuoting.Quote(way, highestPlain));
            switch (cleaned.Outcome)
            {
                case CleanOutcome.Failed:
                    invocation.Feedback.Warn($"failed to remove {name}: {cleaned.Failure}");
                    break;
                case CleanOutcome.KeptStartFolder:
                    lines.Add($"{refuse} to remove current working directory");
                    break;
                case CleanOutcome.KeptRepository when !isQuiet:
                    lines.Add($"{skip} repository {name}");
                    break;
                case CleanOutcome.Removed when !isQuiet:
                    lines.Add($"{remove} {name}");
                    break;
            }
        }

        if (lines.Count > 0)
        {
            invocation.Feedback.Print(string.Join('\n', lines), always: true);
        }
    }
}
