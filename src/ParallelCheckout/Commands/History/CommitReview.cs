using System.Diagnostics;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Hooks;
using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Commands.History;

/// <summary>The hooks and the editor that see a message before its commit is made. Each can refuse it.</summary>
/// <param name="messageFile">The state file that holds the message.</param>
internal sealed class CommitReview(PendingCheckout pending, string messageFile)
{
    public const string PrepareHook = "prepare-commit-msg";

    /// <summary>Null when no editor is to open.</summary>
    public HistoryOptions? Editor { get; init; }

    public string File => HostPaths.Slashed(StateFiles.PathOf(Repository, messageFile));

    private IRepository Repository => pending.Workspace.Repository;

    private Feedback Feedback => pending.Workspace.Invocation.Feedback;

    /// <summary>Runs a program that may open an editor: on the user's terminal if there is one.</summary>
    public static int RunForUser(ProcessStartInfo program, HistoryOptions options, Feedback feedback)
    {
        feedback.ProgressDone();
        if (options.AtTerminal)
        {
            using var process = ChildProcess.Start(program);
            process.WaitForExit();
            return process.ExitCode;
        }

        var result = ChildProcess.Run(program, relay: feedback);
        if (result.Output.Length > 0)
        {
            feedback.Print(result.Output.TrimEnd('\n'), always: true);
        }

        return result.ExitCode;
    }

    public bool RunHook(string name, params string[] arguments) =>
        !pending.HasHook(name)
        || HookRunner.Run(Repository, new RunHook(name, arguments) { SkipsEditor = Editor is null }, Feedback) == 0;

    public string? Read() => StateFiles.Read(Repository, messageFile);

    public bool Edit()
    {
        if (Editor is null)
        {
            return true;
        }

        var editor = ChildProcess.Run(Repository.Git("var", "GIT_EDITOR"), relay: Feedback);
        return editor.ExitCode == 0
            && RunForUser(Repository.Shell(editor.Output.TrimEnd('\n'), File), Editor, Feedback) == 0;
    }
}
