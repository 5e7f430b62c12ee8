using System.CommandLine;
using ParallelCheckout.Commands.History;

namespace ParallelCheckout.Cli.Commands;

internal sealed class PullCommand : HistoryCommand
{
    private readonly Option rebase, noRebase, verbose;
    private readonly MergeFlags flags;
    private readonly Option[] download;

    public PullCommand()
        : base("pull", "[remote [branch]]", "Fetch, then merge the upstream or rebase onto it.")
    {
        rebase = Optional("true|false|interactive", "Rebase the branch onto what is fetched.", "--rebase", "-r");
        noRebase = Flag("Merge, whatever pull.rebase says.", "--no-rebase");
        flags = new MergeFlags(this);
        download =
        [
            Flag("Fetch every remote.", "--all"),
            Flag("Forget remote branches that are gone.", "--prune", "-p"),
            Flag(null, "--no-all"),
            Flag(null, "--no-prune"),
            Flag("Fetch every tag.", "--tags", "-t"),
            Flag("Fetch no tags.", "--no-tags"),
            Valued("n", "Keep only this many commits of history.", "--depth"),
            Valued("n", "Fetch this many more commits of history.", "--deepen"),
            Valued("date", "Keep only the history since this date.", "--shallow-since"),
            Flag("Fetch all history.", "--unshallow"),
            Flag("Overwrite a local ref that has diverged.", "--force", "-f"),
            Flag("Make the pulled branch the upstream.", "--set-upstream"),
            verbose = Flag("Have the fetch list every ref.", "--verbose", "-v"),
        ];
        DeclareSubmodules();
    }

    protected override string[] Examples => ["pull", "pull --rebase --autostash", "pull --ff-only origin main"];

    protected override Route<CheckoutReport> Choose(CommandLine line, Session session, HistoryOptions options) =>
        Pull.Choose(session.Invocation, new PullRequest
        {
            Operands = line.AllOperands(0, int.MaxValue),
            FetchOptions = line.Forwarded(download).FindAll(
                option => option.Name != verbose.Name || line.LastOf(Quiet, verbose) == verbose),
            Rebase = line.Value(new Toggle(rebase, noRebase)) switch
            {
                true => line.Value(rebase) ?? "true",
                false => "false",
                null => null,
            },
            Merge = flags.Read(line, options with { IsVerbose = line.LastOf(Quiet, verbose) == verbose }),
            Action = string.Join(' ', line.Words),
        });
}
