using System.CommandLine;
using ParallelCheckout.Commands.Cloning;
using ParallelCheckout.Patterns;

namespace ParallelCheckout.Cli.Commands;

internal sealed class SubmoduleCommand : WritingCommand
{
    private readonly Option init, recursive, force, depth, jobs;
    private readonly Toggle singleBranch;

    public SubmoduleCommand()
        : base("submodule", "update [path...]", "Clone submodules in parallel, and check out their recorded commits.")
    {
        init = Flag("Also those that have not been asked for yet.", "--init");
        recursive = Flag("Also the submodules of submodules.", "--recursive");
        force = Flag("Discard local changes in them.", "--force", "-f");
        depth = Valued("n", "Download only this many commits of each.", "--depth");
        singleBranch = Toggle("Download one branch of each.", "--single-branch");
        jobs = Valued("n", "Work on this many at once (8).", "--jobs", "-j");
    }

    protected override string[] Examples =>
        ["submodule update --init --recursive", "submodule update --init --depth 1 external/zlib"];

    public override bool PassesRestOn(IReadOnlyList<string> operands) => operands[0] != "update";

    protected override Route<CheckoutReport> Choose(CommandLine line, Session session)
    {
        if (line.AllOperands(0, int.MaxValue) is not ["update", .. var paths])
        {
            return line.Misuse("Of 'submodule' only 'update' is supported, as only that writes files; use git.");
        }

        if (session.Invocation.DryRun)
        {
            return line.Misuse("--dry-run is not supported here: the files are known only after a download.");
        }

        var request = new SubmoduleRequest
        {
            Pathspecs = paths,
            Initializes = line.Has(init),
            IsRecursive = line.Has(recursive),
            IsForced = line.Has(force),
            Depth = line.Number(depth, 1),
            IsSingleBranch = line.Value(singleBranch),
            Jobs = line.Number(jobs, 0),
        };
        var workspace = Open(session);
        if (workspace.Repository.Config.Get("submodule.alternateLocation") is not (null or "no"))
        {
            return Route.Gits("The setting submodule.alternateLocation");
        }

        Pathspec.RequireSupported(paths);
        return Route.Ours(() => SubmoduleCheckout.Run(workspace, request, new CheckoutReport()));
    }
}
