using System.Diagnostics;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Repository.Transport;

/// <summary>
/// Downloads through git when it is on PATH, for its credential helpers and partial clones, and else
/// through LibGit2Sharp.
/// </summary>
internal static class Downloads
{
    /// <summary>Updates the remote-tracking refs and FETCH_HEAD.</summary>
    /// <param name="operands">Nothing, or a remote and any refspecs.</param>
    /// <param name="action">What the reflogs call it.</param>
    /// <param name="isForSubmodule">As <see cref="CloneSource.IsForSubmodule"/>.</param>
    public static void Fetch(
        IRepository repository,
        IReadOnlyList<TransportOption> options,
        string[] operands,
        string action,
        Invocation invocation,
        bool isForSubmodule = false)
    {
        if (Programs.Find("git") is null && options.Count == 0)
        {
            LibGit2Transport.Fetch(repository, operands, action, invocation);
            return;
        }

        string[] recursion = invocation.RecursesIntoSubmodules switch
        {
            true => ["--recurse-submodules"],
            false => ["--no-recurse-submodules"],
            null => []
        };
        var git = repository.Git(
            [
                "fetch",
                isForSubmodule ? "--quiet" : FetchVerbosity(invocation.Feedback),
                .. recursion,
                .. options.Select(option => option.Argument),
                "--",
                .. operands
            ]);
        git.Environment["GIT_REFLOG_ACTION"] = action;
        if (isForSubmodule)
        {
            Distrust(git);
        }

        ChildProcess.Run(git, relay: invocation.Feedback, cancellation: invocation.Cancellation).OrThrow("fetch");
    }

    /// <summary>The flag that makes git show as much as this command does.</summary>
    public static string Verbosity(Feedback feedback) => feedback.ShowsProgress ? "--progress" : "--quiet";

    /// <summary>Tells git that the user did not give the URL.</summary>
    public static void Distrust(ProcessStartInfo git) => git.Environment["GIT_PROTOCOL_FROM_USER"] = "0";

    /// <summary>Without a terminal too, a pull says which refs have moved.</summary>
    private static string FetchVerbosity(Feedback feedback) =>
        feedback is { ShowsNotes: true, ShowsProgress: false } ? "--no-progress" : Verbosity(feedback);
}
