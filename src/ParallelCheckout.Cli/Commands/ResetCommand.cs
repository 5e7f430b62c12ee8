using System.CommandLine;
using ParallelCheckout.Commands;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Cli.Commands;

internal sealed class ResetCommand : WritingCommand
{
    private readonly Option hard;

    public ResetCommand()
        : base(
            "reset",
            "--hard [revision]",
            "Move the branch, the index and the files to a commit, throwing away local changes.")
    {
        hard = Flag("Required: the other kinds of reset write no files, and stay with git.", "--hard");
        DeclareSubmodules();
    }

    protected override string[] Examples => ["reset --hard", "reset --hard origin/main"];

    protected override CheckoutReport Write(CommandLine line, Session session)
    {
        if (!line.Has(hard))
        {
            throw line.Misuse("Only 'reset --hard' is supported; use git for the other kinds.");
        }

        if (line.Operands.Length > 1 || line.Paths is [_, ..])
        {
            throw CheckoutException.Fatal(
                "'reset --hard' takes no paths. Use 'pcheckout restore --staged --worktree' for those.");
        }

        string? revision = line.Operands is [var given] ? given : null;
        if (revision is not null && line.Paths is null)
        {
            CheckoutOperands.RefuseFileName(session.Invocation, revision);
        }

        using var workspace = Workspace.Open(session.Invocation);
        return HardReset.Run(workspace, revision);
    }
}
