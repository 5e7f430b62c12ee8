using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout;

/// <summary>Tells the user what still waits once an interrupted operation has been ended.</summary>
internal static class Leftovers
{
    /// <summary>
    /// An autostash that is still held goes to the list. Nobody would look for it there, as the interrupted command
    /// had yet to mention it.
    /// </summary>
    public static void WarnOfStashes(Workspace workspace, IReadOnlyList<Step> steps)
    {
        var repository = workspace.Repository;
        List<PushStash> pushes = [.. steps.OfType<PushStash>()];
        foreach (var hold in steps.OfType<HoldStash>().Where(hold => hold.IsAtEnd(repository)))
        {
            pushes.Add(new PushStash(hold.Commit, hold.Why));
            pushes[^1].Take(repository);
            hold.Undo(repository);
        }

        foreach (var push in pushes)
        {
            if (StashList.Read(repository).Contains(push.Commit))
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
