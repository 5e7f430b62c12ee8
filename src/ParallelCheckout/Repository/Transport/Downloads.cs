using System.Diagnostics;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Repository.Transport;

/// <summary>
/// Downloads through git when it is on PATH, for its credential helpers and partial clones, and else
/// through LibGit2Sharp.
/// </summary>
internal static class Downloads
{
    /// <summary>Makes a repository in the folder, with HEAD set but neither an index nor files.</summary>
    public static void Clone(CloneSource source, string folder, Invocation invocation)
    {
        if (Programs.Find("git") is null)
        {
            LibGit2Transport.Clone(source, folder, invocation);
            return;
        }

        var options = source.Options.Select(option => option.Argument);
        var git = Programs.Git(
            invocation.Directory,
            invocation.Settings,
            ["clone", "--no-checkout", Verbosity(invocation.Feedback), .. options, "--", source.Url, folder]);
        if (source.IsUntrusted)
        {
            git.Environment["GIT_PROTOCOL_FROM_USER"] = "0";
        }

        Run(git, $"clone '{GitPath.From(Urls.Anonymous(source.Url))}'", invocation);
    }

    /// <summary>Updates the remote-tracking refs and FETCH_HEAD.</summary>
    /// <param name="operands">Nothing, or a remote and any refspecs.</param>
    /// <param name="action">What the reflogs call it.</param>
    public static void Fetch(
        IRepository repository,
        IReadOnlyList<TransportOption> options,
        string[] operands,
        string action,
        Invocation invocation)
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
                Verbosity(invocation.Feedback),
                .. recursion,
                .. options.Select(option => option.Argument),
                "--",
                .. operands
            ]);
        git.Environment["GIT_REFLOG_ACTION"] = action;
        Run(git, "fetch", invocation);
    }

    /// <summary>The flag that makes git show as much as this command does.</summary>
    public static string Verbosity(Feedback feedback) => feedback.ShowsProgress ? "--progress" : "--quiet";

    private static void Run(ProcessStartInfo git, string task, Invocation invocation) =>
        ChildProcess.Run(git, relay: invocation.Feedback, cancellation: invocation.Cancellation).OrThrow(task);
}
