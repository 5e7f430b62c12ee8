using System.CommandLine;
using ParallelCheckout.Cli.Output;
using ParallelCheckout.Commands.History;

namespace ParallelCheckout.Cli.Commands;

/// <summary>A command that merges and commits, and the options that all of them share.</summary>
internal abstract class HistoryCommand : WritingCommand
{
    private readonly Dictionary<Option, Sequel> sequels = [];

    /// <summary>The options of every command that writes files.</summary>
    private readonly Option[] general;
    private readonly Option strategy, strategyOption, sign, noSign;
    private readonly Toggle signOff, rerere;
    private Toggle? edit, autostash, verify, stat;
    private Option? cleanup;

    /// <param name="shortS">The option that <c>-s</c> stands for.</param>
    protected HistoryCommand(string name, string operandsUsage, string description, string shortS = "--strategy")
        : base(name, operandsUsage, description)
    {
        general = [.. Options];
        string[] Aliases(string option) => option == shortS ? ["-s"] : [];
        strategy = Valued("ort", "The strategy. Any other is git's.", "--strategy", Aliases("--strategy"));
        strategyOption = Valued(
            "option", "Pass an option to the merge, such as ours or ignore-space-change.", "--strategy-option", "-X");
        signOff = Toggle("Add a Signed-off-by line to the message.", "--signoff", Aliases("--signoff"));
        sign = Optional("key", "Sign the commits.", "--gpg-sign", "-S");
        noSign = Flag("Do not sign, whatever commit.gpgSign says.", "--no-gpg-sign");
        rerere = Toggle("Stage the resolutions that rerere reuses.", "--rerere-autoupdate");
    }

    protected sealed override Route<CheckoutReport> Choose(CommandLine line, Session session)
    {
        if (session.IsShim && line.Has(DryRun))
        {
            return line.Misuse("Under the name 'git', a dry run is git's.");
        }

        var options = new HistoryOptions
        {
            Strategy = line.All(strategy).Length > 1
                ? throw line.Misuse("Trying several strategies is left to git.")
                : line.Value(strategy),
            StrategyOptions = line.All(strategyOption),
            RerereAutoUpdate = line.Value(rerere),
            SignOff = line.Value(signOff) == true,
            Sign = line.Value(new Toggle(sign, noSign)),
            Key = line.Value(sign) ?? "",
            Edit = line.Value(edit),
            Cleanup = cleanup is null ? null : line.Value(cleanup),
            Autostash = line.Value(autostash),
            SkipsVerification = line.Value(verify) == false,
            ShowsStat = line.Value(stat),
            AtTerminal = session.Terminal.OutputDisplay != Display.Redirected && !Console.IsInputRedirected,
            SharesStreams = session.Process is not null && !line.Has("--json"),
            Quiet = line.Has(Quiet),
        };
        return Choose(line, session, options);
    }

    protected abstract Route<CheckoutReport> Choose(CommandLine line, Session session, HistoryOptions options);

    public void DeclareEditing()
    {
        edit = Toggle("Open an editor on the message.", "--edit", "-e");
        cleanup = Valued("mode", "What to strip from the message, as commit.cleanup.", "--cleanup");
    }

    /// <summary>Declares what the commands that join two branches share.</summary>
    public void DeclareJoining(string hooks)
    {
        autostash = Toggle("Set local changes aside, and bring them back afterwards.", "--autostash");
        verify = Toggle($"Run the {hooks}.", "--verify");
        stat = new(
            Flag("Show a diffstat of what comes in.", "--stat", "--summary"),
            Flag("Show no diffstat.", "--no-stat", "-n", "--no-summary"));
    }

    /// <summary>Reads the value of <c>--empty</c>.</summary>
    protected static Redundant? RedundantOf(CommandLine line, Option empty) =>
        line.Value(empty) == "ask" ? Redundant.Stop
        : line.Choice(empty) is { } word ? Enum.Parse<Redundant>(word, ignoreCase: true)
        : null;

    /// <summary>Declares <c>--continue</c> and its kin.</summary>
    protected void DeclareSequels(bool canSkip)
    {
        sequels[Flag("Go on once the conflicts are resolved.", "--continue")] = Sequel.Continue;
        if (canSkip)
        {
            sequels[Flag("Leave out the commit that stopped, and go on.", "--skip")] = Sequel.Skip;
        }

        sequels[Flag("Go back to where the stopped command began.", "--abort")] = Sequel.Abort;
        sequels[Flag("Forget the stopped command, and leave the files as they are.", "--quit")] = Sequel.Quit;
    }

    /// <summary>Null when the line begins a new command.</summary>
    protected Sequel? SequelOf(CommandLine line)
    {
        if (line.LastOf([.. sequels.Keys]) is not { } given)
        {
            return null;
        }

        // The stopped command has saved its options.
        line.AllOperands(0, 0);
        bool GoesWithIt(Option option) =>
            option == given || option == edit?.On || option == edit?.Off || general.Contains(option);
        return line.Uses.FirstOrDefault(use => !GoesWithIt(use.Option)) is { } other
            ? throw line.Misuse($"{given.Name} cannot go with {other.Option.Name}.")
            : sequels[given];
    }
}
