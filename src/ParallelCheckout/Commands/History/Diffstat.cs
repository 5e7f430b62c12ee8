using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.History;

/// <summary>Git's table of the lines that changed in each file.</summary>
internal static class Diffstat
{
    public static void Print(Workspace workspace, ObjectId from, ObjectId to)
    {
        if (workspace.Invocation.DryRun || Programs.Find("git") is null)
        {
            return;
        }

        string summary = workspace.Repository.Config.Get("merge.stat") == "compact" ? "--compact-summary" : "--summary";
        var git = workspace.Repository.Git("diff-tree", "--stat", summary, "-M", from.ToString(), to.ToString());
        if (ChildProcess.Run(git).Output.TrimEnd('\n') is { Length: > 0 } table)
        {
            workspace.Invocation.Feedback.Print(table);
        }
    }
}
