using ParallelCheckout.Cli.Commands;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Cli.Routing;

/// <summary>Decides who runs a command line: one of our commands, or git.</summary>
internal sealed class Router(Session session) : IDisposable
{
    private readonly StreamUse streams = new(session.Terminal);

    /// <summary>The command of ours that the line led to, if any.</summary>
    public Subcommand? Command { get; private set; }

    public int Run(string[] args)
    {
        var call = new Call(args, session with { Terminal = streams.Terminal }).AfterGlobalOptions();
        if (session.Process is { IsAllText: false })
        {
            const string Reason = "An argument or the current folder is not UTF-8, or that folder is gone.";
            return CommandList.Find(call.Name, session.IsShim) is { IsAlsoGits: false }
                ? throw CheckoutException.Fatal(Reason)
                : HandOver(call, Reason);
        }

        if (call.Obstacle is { } obstacle)
        {
            return HandOver(call, obstacle);
        }

        // Programs that start "git" read its version, so the shim leaves all of these to git.
        return session.IsShim ? Dispatch(call) : call.Words switch
        {
            ["--version" or "-v" or "version"] => Print(Help.Version(), 0),
            [] => Print(Help.Overview(), (int)FailureKind.Usage),
            ["--help" or "-h" or "help"] => Print(Help.Overview(), 0),
            ["--help" or "-h" or "help", .. var topic] => Dispatch(call with { Words = [.. topic, "--help"] }),
            _ => Dispatch(call),
        };
    }

    public void Dispose() => Command?.Dispose();

    private int Print(string text, int exitCode)
    {
        session.Terminal.Print(text);
        return exitCode;
    }

    private int Dispatch(Call call)
    {
        if (CommandList.Find(call.Name, session.IsShim) is { } command)
        {
            return RunOwn(command, call);
        }

        var handOver = new HandOver(call, streams);
        if (Expand(call, handOver.Config) is { } expanded)
        {
            return RunOwn(CommandList.Find(expanded.Name, session.IsShim)!, expanded);
        }

        return handOver.Run(CheckoutException.Usage(
            $"'{call.Name}' is not a command that pcheckout supports. See 'pcheckout --help', or use git for this."));
    }

    private int RunOwn(CommandEntry entry, Call call)
    {
        if (entry.IsAlsoGits && call.Session.Paginates == true && entry.Name != "grep")
        {
            return HandOver(call, "Only grep can be paginated by pcheckout.");
        }

        Command = entry.Create();
        Tracing.Write(session.Terminal, $"running '{entry.Name}'");
        call.SetVariables();
        var route = Command.Choose(call.Words, call.Session);

        // Git would print again what was printed, and would only complain of a flag that it does not have.
        if (route.WhyGits is not { } why || !entry.IsAlsoGits || streams.HasPrinted || Command.HasOwnFlag)
        {
            return route.Run();
        }

        Command.Dispose();
        Command = null;
        return new HandOver(call, streams).Run(why);
    }

    /// <summary>The call with its aliases spelled out, if that leads to a command of ours.</summary>
    private Call? Expand(Call call, GitConfig config)
    {
        List<string> aliases = [];
        while (CommandList.Find(call.Name, session.IsShim) is null)
        {
            // Git has its own words for an alias that leads back to itself or changes the environment.
            if (aliases.Contains(call.Name) || Aliases.Words(config, call.Name) is not { } words)
            {
                return null;
            }

            aliases.Add(call.Name);
            var next = (call with { Words = [.. words, .. call.Words[1..]] }).AfterGlobalOptions();
            if (next.Obstacle is not null || !next.HasEnvironmentOf(call))
            {
                return null;
            }

            call = next;
        }

        return Aliases.AnyIsHiddenByCommand(aliases, call.Session.Invocation) ? null : call;
    }

    private int HandOver(Call call, string reason) => new HandOver(call, streams).Run(CheckoutException.Usage(reason));
}
