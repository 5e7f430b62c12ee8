using ParallelCheckout.Checkout;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Cli.Routing;

/// <summary>Gives a command line to git, just as it was typed.</summary>
internal sealed class HandOver
{
    private const string Setting = "pcheckout.handOver";

    private readonly Call call;
    private readonly StreamUse streams;
    private readonly IRepository? repository;

    public HandOver(Call call, StreamUse streams)
    {
        this.call = call;
        this.streams = streams;
        call.SetVariables();
        var invocation = call.Session.Invocation;
        repository = invocation.Directory == "" ? null : IfReadable(() => Repositories.TryOpen(invocation));
        Config = repository?.Config ?? IfReadable(() => ConfigLoader.Load(invocation.Settings)) ?? GitConfig.Of();
    }

    public GitConfig Config { get; }

    /// <summary>Returns git's exit code, if it returns at all.</summary>
    /// <param name="refusal">Why pcheckout does not run the command. It is thrown if git may not either.</param>
    public int Run(CheckoutException refusal)
    {
        var session = call.Session;
        if (session.Process is not { } process || IsOff())
        {
            throw refusal;
        }

        string git = Programs.Find("git")
            ?? throw new CheckoutException(refusal.Kind, $"{refusal.Message}\nGit is not on PATH; install it.");
        session.Invocation.Cancellation.ThrowIfCancellationRequested();
        Tracing.Write(session.Terminal, $"handing '{call.Name}' to {git}: {refusal.Message}");

        // Editors ask for no optional locks, so that their polling never gets in the way of the user's git.
        bool mayLock = GitConfig.ParseBool(Environment.GetEnvironmentVariable("GIT_OPTIONAL_LOCKS") ?? "1") != false;
        if (mayLock && process.IsAllText && repository is not null && SkipUpkeep.IsWanted(repository))
        {
            return SkipUpkeep.AroundGit(session.Invocation, call.Name, () => process.Run(git, streams.Input));
        }

        return streams.Input is null ? process.Become(git) : process.Run(git, streams.Input);
    }

    /// <summary>What pcheckout cannot read, git may. If not, it is for git to say so.</summary>
    private static T? IfReadable<T>(Func<T?> read)
        where T : class
    {
        try
        {
            return read();
        }
        catch (Exception failure) when (failure is CheckoutException or IOException or UnauthorizedAccessException)
        {
            return null;
        }
    }

    // A value that is no boolean must not stop the "git config" that would correct it.
    private bool IsOff() => Config.Get(Setting) is { } text && GitConfig.ParseBool(text) == false;
}
