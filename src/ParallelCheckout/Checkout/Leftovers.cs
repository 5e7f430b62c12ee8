using ParallelCheckout.Checkout.Journal;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.Submodules;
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
        string held = Hold.OfAutostash(repository);
        if (repository.ReadRef(held) is { IsNone: false } stash)
        {
            pushes.Add(new(stash, steps.OfType<Hold>().FirstOrDefault(hold => hold.Name == held)?.Why ?? "autostash"));
            pushes[^1].Take(repository);
            new Release(held).Take(repository);
        }

        new Release(Hold.OfResult(repository)).Take(repository);
        foreach (var push in pushes)
        {
            if (StashList.Read(repository).Contains(push.Commit))
            {
                workspace.Invocation.Feedback.Warn(
                    $"your local changes are safe in a stash. 'pcheckout stash apply {push.Commit}' brings them back.");
            }
        }
    }

    /// <summary>Names the submodules, at any depth, whose own checkout is still unfinished.</summary>
    public static void WarnOfHalfMoved(Workspace parent, IEnumerable<MoveSubmodule> moves, string above = "")
    {
        foreach (var move in moves)
        {
            try
            {
                using var own = SubmoduleFolders.TryOpen(parent, move.Path);
                if (own is null)
                {
                    continue;
                }

                WarnOfHalfMoved(own, move.Inner ?? [], $"{above}{move.Path}/");
                if (!Transaction.HasJournal(own.Repository) && File.Exists(own.Repository.Layout.IndexFile))
                {
                    continue;
                }
            }
            catch (CheckoutException)
            {
                // One that cannot be opened may be in any state.
            }

            parent.Invocation.Feedback.Warn(
                $"the submodule '{above}{move.Path}' may be half moved. 'pcheckout reset --hard' in it gives it the "
                + "files of its HEAD, and discards its changes.");
        }
    }

    /// <summary>Ends as the command would have, or says that it had more stops to make than the journal's.</summary>
    /// <param name="taken">The steps of an operation that is now finished.</param>
    public static void TellOfStoppedCommand(Workspace workspace, IReadOnlyList<Step> taken, CheckoutReport report)
    {
        if (taken.OfType<Verdict>().FirstOrDefault() is { } verdict)
        {
            verdict.Tell(workspace.Invocation.Feedback);
            report.Outcome = verdict.Outcome;
        }
        else if (GitInProgress.Command(workspace.Repository) is { } command)
        {
            workspace.Invocation.Feedback.Warn(
                $"a {command} is still in progress. 'pcheckout {command} --continue' goes on, and --abort goes back.");
        }
    }
}
