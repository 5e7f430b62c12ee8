using System.CommandLine;
using ParallelCheckout.Commands.History;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Cli.Commands;

internal sealed class RebaseCommand : HistoryCommand
{
    private readonly Option onto, keepBase, force, empty, merge;
    private readonly Toggle forkPoint, reapply, keepEmpty, autostash, verify, stat;

    public RebaseCommand()
        : base("rebase", "[upstream [branch]]", "Copy the branch's own commits onto its upstream, in one checkout.")
    {
        onto = Valued("revision", "Put the copies here instead.", "--onto");
        keepBase = Flag("Put the copies where the branch forked from the upstream.", "--keep-base");
        forkPoint = Toggle("Leave out commits that the upstream once held.", "--fork-point");
        force = Flag("Copy even commits that could stay as they are.", "--force-rebase", "-f", "--no-ff");
        reapply = Toggle("Try commits whose patch the upstream has already.", "--reapply-cherry-picks");
        empty = Valued("drop|keep|stop", "What to do with a commit that becomes empty.", "--empty");
        keepEmpty = Toggle("Copy commits that were empty from the start.", "--keep-empty");
        autostash = Toggle("Set local changes aside, and bring them back afterwards.", "--autostash");
        verify = Toggle("Run the pre-rebase hook.", "--verify");
        stat = new(
            Flag("Show a diffstat of what changed upstream.", "--stat"), Flag("Show no diffstat.", "--no-stat", "-n"));
        merge = Flag("Rebase by merging, whatever rebase.backend says.", "--merge", "-m");
        DeclareSequels(canSkip: true);
    }

    protected override string[] Examples => ["rebase main", "rebase --onto main v1.0 topic", "rebase --continue"];

    protected override HistoryResult Run(CommandLine line, Invocation invocation, HistoryOptions options)
    {
        var sequel = SequelOf(line);
        string[] operands = line.AllOperands(0, 2);
        using var workspace = Workspace.Open(invocation);
        if (sequel is not null)
        {
            return StoppedRebase.Run(workspace, sequel.Value, options with { Edit = true });
        }

        return Rebase.Run(workspace, new RebaseRequest
        {
            Upstream = operands.ElementAtOrDefault(0),
            Branch = operands.ElementAtOrDefault(1),
            Onto = line.Value(onto),
            KeepsBase = line.Has(keepBase),
            UsesForkPoint = line.Value(forkPoint),
            Backend = line.Has(merge) ? "merge" : null,
            Forces = line.Has(force),
            ReappliesCherryPicks = line.Value(reapply),
            KeepsEmpty = line.Value(keepEmpty) != false,
            Redundant = RedundantOf(line, empty) ?? Redundant.Drop,
            Autostash = line.Value(autostash),
            ShowsStat = line.Value(stat),
            SkipsVerification = line.Value(verify) == false,
            Options = options,
        });
    }
}
