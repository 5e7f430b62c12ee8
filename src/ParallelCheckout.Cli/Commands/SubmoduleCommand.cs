using System.CommandLine;
using ParallelCheckout.Commands.Cloning;
using ParallelCheckout.WorkTree;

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

    protected override CheckoutReport Write(CommandLine line, Session session)
    {
        if (line.AllOperands(0, int.MaxValue) is not ["update", .. var paths])
        {
            throw line.Misuse("Of 'submodule' only 'update' is supported, as only that writes files; use git.");
        }

        if (session.Invocation.DryRun)
        {
            throw line.Misuse("--dry-run is not supported here: what would be written is known only after a download.");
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
        using var workspace = Workspace.Open(session.Invocation);
        if (workspace.Repository.Config.Get("submodule.alternateLocation") is not (null or "no"))
        {
            throw CheckoutException.Unsupported("submodule.alternateLocation is not supported; use git.");
        }

        return SubmoduleCheckout.Run(workspace, request, new CheckoutReport());
    }
}
