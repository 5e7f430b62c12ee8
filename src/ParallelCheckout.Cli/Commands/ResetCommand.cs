using System.CommandLine;
using ParallelCheckout.Commands;
using ParallelCheckout.Commands.Switching;

namespace ParallelCheckout.Cli.Commands;

internal sealed class ResetCommand : WritingCommand
{
    private readonly Option hard, keep, merge;

    public ResetCommand()
        : base("reset", "--hard|--keep|--merge [revision]", "Move the branch, the index and the files to a commit.")
    {
        hard = Flag("Throw away local changes.", "--hard");
        keep = Flag("Keep local changes, unstaged, or refuse.", "--keep");
        merge = Flag("Throw away conflicts and staged changes; keep the others, or refuse.", "--merge");
        DeclareSubmodules();
    }

    protected override string[] Examples => ["reset --hard", "reset --hard origin/main", "reset --keep HEAD~1"];

    protected override Route<CheckoutReport> Choose(CommandLine line, Session session)
    {
        if (line.LastOf(hard, keep, merge) is not { } mode)
        {
            return line.Misuse("Without --hard, --keep or --merge a reset writes no files, and is git's.");
        }

        if (line.Operands.Length > 1 || line.Paths is [_, ..])
        {
            throw CheckoutException.Fatal(
                $"'reset {mode.Name}' takes no paths. Use 'pcheckout restore --staged --worktree' for those.");
        }

        string? revision = line.Operands is [var given] ? given : null;
        if (revision is not null && line.Paths is null)
        {
            CheckoutOperands.RefuseFileName(session.Invocation, revision);
        }

        var workspace = Open(session);
        var how = mode == hard ? ResetMode.Hard : mode == keep ? ResetMode.Keep : ResetMode.Merge;
        return Route.Ours(() => Reset.Run(workspace, revision, how));
    }
}
