using ParallelCheckout.Commands.Switching;

namespace ParallelCheckout.Cli.Commands;

internal sealed class SwitchCommand : WritingCommand
{
    private readonly BranchOptions branch;

    public SwitchCommand()
        : base("switch", "[branch]", "Switch to a branch, keeping local changes.")
    {
        branch = new(
            this,
            create: Valued("name", "Create this branch and switch to it.", "--create", "-c"),
            reset: Valued("name", "The same, but move the branch if it exists.", "--force-create", "-C"),
            Flag("Throw away local changes and whatever is in the way.", "--force", "-f"),
            Flag("Throw away local changes, but no untracked file.", "--discard-changes"));
        DeclareSubmodules();
    }

    protected override string[] Examples =>
        ["switch main", "switch -", "switch -c fix origin/main", "switch --detach v1.0"];

    protected override Route<CheckoutReport> Choose(CommandLine line, Session session)
    {
        var request = branch.Read(line) with
        {
            Target = line.AllOperands(0, 1) is [var target] ? target : null,
            OnlyBranches = true
        };
        return Switch.Choose(Open(session), request);
    }
}
