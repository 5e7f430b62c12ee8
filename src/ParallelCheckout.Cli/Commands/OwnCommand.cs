namespace ParallelCheckout.Cli.Commands;

/// <summary>A command that git lacks and that checks nothing out, so there is no route to choose.</summary>
internal abstract class OwnCommand(string name, string? operandsUsage, string description)
    : Subcommand(name, operandsUsage, description)
{
    protected sealed override Route<int> RouteOf(CommandLine line, Session session) =>
        Route.Ours(() => Run(line, session));

    /// <summary>Does the work and returns the exit code. A failure is a <see cref="CheckoutException"/>.</summary>
    protected abstract int Run(CommandLine line, Session session);
}
