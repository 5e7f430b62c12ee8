using System.CommandLine;

namespace ParallelCheckout.Cli.Commands;

/// <summary>
/// A command. Its constructor declares options with <see cref="Flag"/> and <see cref="Valued"/>; any other flag is
/// refused by name.
/// </summary>
internal abstract class Subcommand : Command
{
    private readonly Command root = new("pcheckout");
    private readonly Argument<string[]> operands;
    private readonly Option help;
    private int listedLast;

    /// <summary>
    /// Declares a command. <paramref name="operandsUsage"/> is how the usage line shows its operands; null
    /// if it takes none.
    /// </summary>
    protected Subcommand(string name, string? operandsUsage, string description)
        : base(name, description)
    {
        operands = new Argument<string[]>("operands") { Arity = ArgumentArity.ZeroOrMore, Hidden = true };
        OperandsUsage = operandsUsage;
        Arguments.Add(operands);
        root.Subcommands.Add(this);
        help = Flag("Show this help.", "-h", "--help");
    }

    public string? OperandsUsage { get; }

    /// <summary>Command lines for <c>--help</c>, without the program's name.</summary>
    protected abstract string[] Examples { get; }

    /// <summary>Parses and runs <paramref name="args"/>, which start with the command's name.</summary>
    public virtual int Execute(string[] args, Session session)
    {
        // No response files: "@" and "@{-1}" are revisions.
        var parsed = root.Parse(args, new ParserConfiguration { ResponseFileTokenReplacer = null });
        if (parsed.GetResult(help) is { Implicit: false })
        {
            Options.Remove(help);
            session.Terminal.Print(Help.Render(this, OperandsUsage, Examples));
            return 0;
        }

        var line = new CommandLine(args, parsed, operands);
        if (OperandsUsage is null)
        {
            line.AllOperands(0, 0);
        }

        return Run(line, session);
    }

    /// <summary>
    /// Does the work and returns the exit code. A failure is thrown as a <see cref="CheckoutException"/>.
    /// </summary>
    protected abstract int Run(CommandLine line, Session session);

    /// <summary>Declares an option without a value. A null description hides it from the help.</summary>
    public Option Flag(string? description, string name, params string[] aliases) =>
        Declare(new Option<bool>(name, aliases) { Arity = ArgumentArity.Zero }, description);

    /// <summary>Declares an option that takes one value each time it is given.</summary>
    public Option Valued(string valueName, string description, string name, params string[] aliases) =>
        Declare(
            new Option<string[]>(name, aliases) { Arity = ArgumentArity.OneOrMore, HelpName = valueName }, description);

    /// <summary>Declares <c>--name</c> and <c>--no-name</c>.</summary>
    public Toggle Toggle(string description, string name, params string[] aliases) =>
        new(Flag(description, name, aliases), Flag($"The opposite of {name}.", $"--no-{name[2..]}"));

    /// <summary>In the help, the options declared from now on come before those declared so far.</summary>
    protected void ListFirst() => listedLast = Options.Count;

    private Option Declare(Option option, string? description)
    {
        option.Description = description;
        option.Hidden = description is null;
        Options.Insert(Options.Count - listedLast, option);
        return option;
    }
}

internal sealed record Toggle(Option On, Option Off);
