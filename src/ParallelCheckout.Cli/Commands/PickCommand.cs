using System.CommandLine;
using ParallelCheckout.Commands.History;

namespace ParallelCheckout.Cli.Commands;

/// <summary>What <c>cherry-pick</c> and <c>revert</c> share.</summary>
internal abstract class PickCommand : HistoryCommand
{
    private readonly Option noCommit, mainline;

    protected PickCommand(string name, string description)
        : base(name, "commit...", description, shortS: "--signoff")
    {
        noCommit = Flag("Only stage the changes.", "--no-commit", "-n");
        mainline = Valued("n", "Compare a merge commit with this parent, counted from 1.", "--mainline", "-m");
        DeclareEditing();
        DeclareSequels(canSkip: true);
    }

    protected sealed override Route<CheckoutReport> Choose(CommandLine line, Session session, HistoryOptions options)
    {
        var sequel = SequelOf(line);
        string[] revisions = sequel is null ? line.AllOperands(1, int.MaxValue) : [];
        options = Extend(
            line, options with { Command = Name, NoCommit = line.Has(noCommit), Mainline = line.Number(mainline, 1) });
        var workspace = Open(session);
        return sequel is null
            ? Picks.Choose(workspace, revisions, options)
            : Picks.Choose(workspace, sequel.Value, options);
    }

    /// <summary>Adds the options that only this command has.</summary>
    protected abstract HistoryOptions Extend(CommandLine line, HistoryOptions options);
}
