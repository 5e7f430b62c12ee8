using System.CommandLine;
using ParallelCheckout.Commands;

namespace ParallelCheckout.Cli.Commands;

internal sealed class PullCommand : WritingCommand
{
    private readonly Option fastForwardOnly;
    private readonly ForwardedOptions download;
    private string action = "";

    public PullCommand()
        : base("pull", "[remote [branch]]", "Fetch, then fast-forward the branch to its upstream.")
    {
        fastForwardOnly = Flag("Required: true merges and rebases stay with git.", "--ff-only");
        download = new ForwardedOptions(
            Flag("Fetch every remote.", "--all"),
            Flag("Forget remote branches that are gone.", "--prune", "-p"),
            Flag("Fetch every tag.", "--tags", "-t"),
            Flag("Fetch no tags.", "--no-tags"),
            Valued("n", "Keep only this many commits of history.", "--depth"),
            Valued("n", "Fetch this many more commits of history.", "--deepen"),
            Flag("Fetch all history.", "--unshallow"));
        DeclareSubmodules();
    }

    protected override string[] Examples => ["pull --ff-only", "pull --ff-only origin main"];

    public override int Execute(string[] args, Session session)
    {
        // Git's reflogs quote the command as it was typed.
        action = string.Join(' ', args);
        return base.Execute(args, session);
    }

    protected override CheckoutReport Write(CommandLine line, Session session) => line.Has(fastForwardOnly)
        ? Pull.Run(session.Invocation, download.Read(line), line.AllOperands(0, int.MaxValue), action)
        : throw line.Misuse("Only 'pull --ff-only' is supported; use git for a true merge or a rebase.");
}
