using System.CommandLine;
using ParallelCheckout.Commands;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Cli.Commands;

internal sealed class MergeCommand : WritingCommand
{
    private readonly Option fastForwardOnly;

    public MergeCommand()
        : base("merge", "--ff-only [revision]", "Fast-forward the branch to a commit, by default its upstream.") =>
        fastForwardOnly = Flag("Required: true merges stay with git.", "--ff-only");

    protected override string[] Examples => ["merge --ff-only", "merge --ff-only origin/main"];

    protected override CheckoutReport Write(CommandLine line, Session session)
    {
        if (!line.Has(fastForwardOnly))
        {
            throw line.Misuse("Only 'merge --ff-only' is supported; use git for a true merge.");
        }

        string? revision = line.AllOperands(0, 1) is [var given] ? given : null;
        using var workspace = Workspace.Open(session.Invocation);
        return FastForward.Merge(workspace, revision);
    }
}
