using System.CommandLine;
using ParallelCheckout.Commands.History;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Cli.Commands;

/// <summary>What <c>cherry-pick</c> and <c>revert</c> share.</summary>
internal abstract class PickCommand : HistoryCommand
{
    private readonly PickKind kind;
    private readonly Option noCommit, mainline;

    protected PickCommand(PickKind kind, string description)
        : base(new PickRules(kind).Command, "commit...", description, shortS: "--signoff")
    {
        this.kind = kind;
        noCommit = Flag("Only stage the changes.", "--no-commit", "-n");
        mainline = Valued("n", "Compare a merge commit with this parent, counted from 1.", "--mainline", "-m");
        DeclareEditing();
        DeclareSequels(canSkip: true);
    }

    protected sealed override HistoryResult Run(CommandLine line, Invocation invocation, HistoryOptions options)
    {
        var sequel = SequelOf(line);
        string[] revisions = sequel is null ? line.AllOperands(1, int.MaxValue) : [];
        var rules = Extend(
            line,
            new PickRules(kind)
            {
                Options = options,
                NoCommit = line.Has(noCommit),
                Mainline = line.Number(mainline, 1)
            });
        using var workspace = Workspace.Open(invocation);
        return sequel is null ? Picks.Run(workspace, revisions, rules) : Picks.Run(workspace, sequel.Value, rules);
    }

    /// <summary>Adds the options that only this command has.</summary>
    protected abstract PickRules Extend(CommandLine line, PickRules rules);
}
