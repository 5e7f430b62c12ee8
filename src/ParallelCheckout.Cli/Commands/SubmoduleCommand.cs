using System.CommandLine;
using ParallelCheckout.Commands.Cloning;
using ParallelCheckout.Patterns;

namespace ParallelCheckout.Cli.Commands;

internal sealed class SubmoduleCommand : WritingCommand
{
    private readonly Option init, recursive, force, checkout, merge, rebase, remote, noFetch, filter, depth, jobs;
    private readonly Toggle singleBranch;

    public SubmoduleCommand()
        : base("submodule", "update [path...]", "Clone submodules in parallel, and check out their recorded commits.")
    {
        init = Flag("Also those that have not been asked for yet.", "--init", "-i");
        recursive = Flag("Also the submodules of submodules.", "--recursive");
        force = Flag("Discard local changes in them.", "--force", "-f");
        checkout = Flag("Detach each at its commit, whatever its 'update' setting says.", "--checkout");
        merge = Flag("Merge that commit into each one's branch.", "--merge", "-m");
        rebase = Flag("Rebase each one's branch onto that commit.", "--rebase", "-r");
        remote = Flag("Take the tip of each one's remote branch, not the recorded commit.", "--remote");
        noFetch = Flag("Download nothing for those that are cloned already.", "--no-fetch", "-N");
        filter = Valued("spec", "With --init: leave objects out until they are needed, as in blob:none.", "--filter");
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

        if (line.Has(filter) && !line.Has(init))
        {
            return line.Misuse("--filter needs --init.");
        }

        var request = new SubmoduleRequest
        {
            Pathspecs = paths,
            Initializes = line.Has(init),
            IsRecursive = line.Has(recursive),
            IsForced = line.Has(force),

            // As in git, their order on the line has no say.
            Mode = Array.Find([checkout, merge, rebase], line.Has)?.Name[2..],
            FollowsRemote = line.Has(remote),
            Fetches = !line.Has(noFetch),
            Filter = line.Value(filter),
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
