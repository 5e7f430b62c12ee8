using System.CommandLine;
using ParallelCheckout.Commands.Cleaning;
using ParallelCheckout.Patterns;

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
            Scope = line.Has(ignoredToo) ? CleanScope.All
                : line.Has(ignoredOnly) ? CleanScope.OnlyIgnored
                : CleanScope.NotIgnored,
            Quiet = line.Has(Quiet),
        };
        var workspace = Open(session);
        Pathspec.RequireSupported(request.Pathspecs);
        return Route.Ours(() => Clean.Run(workspace, request));
    }
}
