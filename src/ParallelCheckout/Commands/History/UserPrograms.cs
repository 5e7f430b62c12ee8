using System.Diagnostics;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary>Runs programs that may talk to the user: on our own streams, if those are the user's.</summary>
internal static class UserPrograms
{
    public static int Run(Workspace workspace, HistoryOptions options, ProcessStartInfo program)
    {
        var (feedback, cancellation) = (workspace.Invocation.Feedback, workspace.Invocation.Cancellation);
        feedback.ProgressDone();
        if (options.AtTerminal || options.SharesStreams)
        {
            using var process = ChildProcess.Start(program);
            process.WaitForExit();
            cancellation.ThrowIfCancellationRequested();
            return process.ExitCode;
        }

        var result = ChildProcess.Run(program, relay: feedback, cancellation: cancellation);
        if (result.Output.Length > 0)
        {
            feedback.Print(result.Output.TrimEnd('\n'), always: true);
        }

        return result.ExitCode;
    }

    /// <summary>Opens a state file, and returns whether the editor ended well.</summary>
    /// <param name="editor">The variable of <c>git var</c> that names it.</param>
    public static bool Edit(Workspace workspace, HistoryOptions options, string editor, string file)
    {
        var repository = workspace.Repository;
        var named = ChildProcess.Run(repository.Git("var", editor), relay: workspace.Invocation.Feedback);
        string path = HostPaths.Slashed(StateFiles.PathOf(repository, file));
        return named.ExitCode == 0 && Run(workspace, options, repository.Shell(named.Output.TrimEnd('\n'), path)) == 0;
    }
}
