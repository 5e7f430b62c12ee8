using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout;

/// <summary>Tells the user what still waits once an interrupted operation has been ended.</summary>
internal static class Leftovers
{
    /// <summary>Nobody would look for an autostash, which the interrupted command had yet to mention.</summary>
    public static void WarnOfStashes(Workspace workspace, IReadOnlyList<Step> steps)
    {
        foreach (var push in steps.OfType<PushStash>())
        {
            if (StashList.Read(workspace.Repository).Contains(push.Commit))
            {
                workspace.Invocation.Feedback.Warn(
                    $"your local changes are safe in a stash. 'pcheckout stash apply {push.Commit}' brings them back.");
            }
        }
    }

    /// <summary>A command checks out anew for each hook that looks at files, and a journal covers only one.</summary>
    public static void WarnOfStoppedCommand(Workspace workspace)
    {
        string folder = workspace.Repository.Layout.GitDirectory;
        string[] states = ["rebase-merge", "sequencer", "MERGE_HEAD"];
        if (Array.Exists(states, name => Path.Exists(Path.Join(folder, name))))
        {
            workspace.Invocation.Feedback.Warn(
                "a merge, rebase, cherry-pick or revert is still in progress. "
                + "'git status' shows how far it is, and its --continue or --abort ends it.");
        }
    }
}
