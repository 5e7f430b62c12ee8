using System.CommandLine;

namespace ParallelCheckout.Cli.Commands;

/// <summary>
/// A command. Its constructor declares options with <see cref="Flag"/> and its kin; any other flag is git's.
/// </summary>
internal abstract class Subcommand : Command, IDisposable
{
    private readonly List<Option> ownOptions = [];
    private int listedLast;

    /// <summary>Declares a command.</summary>
    /// <param name="operandsUsage">How the usage line shows its operands; null if it takes none.</param>
    protected Subcommand(string name, string? operandsUsage, string description)
        : base(name, description)
    {
        OperandsUsage = operandsUsage;
        HelpFlag = Flag("Show this help.", "--help", "-h");
    }

    public string? OperandsUsage { get; }

    /// <summary>Whether a flag was given that git lacks, so that the arguments are no use to git.</summary>
    public bool HasOwnFlag => Line?.LastOf([.. ownOptions]) is not null;

    /// <summary>Null until the arguments are read.</summary>
    public CommandLine? Line { get; private set; }

    /// <summary>The option that a bare number, as in <c>-3</c>, is the value of.</summary>
    public virtual string? NumberFlag => null;

    protected Option HelpFlag { get; }

    /// <summary>Command lines for <c>--help</c>, without the program's name.</summary>
    protected abstract string[] Examples { get; }

    /// <summary>Settles who runs <paramref name="args"/>, which start with the command's name.</summary>
    public Route<int> Choose(string[] args, Session session)
    {
        try
        {
            var read = new FlagReader(this, args, session.Invocation);
            var line = Line = new CommandLine(args, read.Uses, [.. read.Operands], read.Paths);
            if (line.Has(HelpFlag))
            {
                return ShowHelp(session);
            }

            if (read.Problem is { } problem)
            {
                return line.Misuse(problem);
            }

            line.AllOperands(0, OperandsUsage is null ? 0 : int.MaxValue);
            return RouteOf(line, session);
        }
        catch (CheckoutException unread) when (unread.IsLeftToGit)
        {
            // A reader of flags, patterns or a repository's format has met what only git knows.
            return unread;
        }
    }

    public Option? OptionNamed(string name)
    {
        foreach (var option in Options)
        {
            if (option.Name == name || option.Aliases.Contains(name))
            {
                return option;
            }
        }

        return null;
    }

    /// <summary>Declares an option without a value. A null description hides it from the help.</summary>
    public Option Flag(string? description, string name, params string[] aliases) =>
        Declare(new Option<bool>(name, aliases) { Arity = ArgumentArity.Zero }, description);

    /// <summary>Declares an option that takes one value each time it is given.</summary>
    public Option Valued(string valueName, string description, string name, params string[] aliases) => Declare(
        new Option<string[]>(name, aliases) { Arity = ArgumentArity.OneOrMore, HelpName = valueName },
        description);

    /// <summary>Declares an option that may have a value attached, as in <c>--log=5</c> or <c>-Skey</c>.</summary>
    public Option Optional(string valueName, string description, string name, params string[] aliases) => Declare(
        new Option<string[]>(name, aliases) { Arity = ArgumentArity.ZeroOrOne, HelpName = valueName },
        description);

    /// <summary>Declares <c>--name</c> and <c>--no-name</c>.</summary>
    public Toggle Toggle(string description, string name, params string[] aliases) =>
        new(Flag(description, name, aliases), Flag($"The opposite of {name}.", $"--no-{name[2..]}"));

    /// <summary>Called before a failure of this command is reported, whether or not it had begun.</summary>
    public virtual void Fail(Exception thrown, Failure failure, Session session)
    {
    }

    /// <summary>Closes what was opened to choose the route.</summary>
    public virtual void Dispose()
    {
    }

    /// <summary>Whether the words after these operands are operands too, even those with a dash.</summary>
    public virtual bool PassesRestOn(IReadOnlyList<string> operands) => false;

    /// <summary>Only reads. The route's work gives the exit code.</summary>
    protected abstract Route<int> RouteOf(CommandLine line, Session session);

    /// <summary>Marks an option as one that git lacks.</summary>
    protected Option Own(Option option)
    {
        ownOptions.Add(option);
        return option;
    }

    protected Route<int> ShowHelp(Session session) => session.IsShim
        ? CheckoutException.Usage("Under the name 'git', help is git's.")
        : Route.Ours(() =>
        {
            Options.Remove(HelpFlag);
            session.Terminal.Print(Help.Render(this, OperandsUsage, Examples));
            return 0;
        });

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
