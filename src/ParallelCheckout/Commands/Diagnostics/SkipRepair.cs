using ParallelCheckout.Checkout;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Diagnostics;

/// <summary>
/// Puts dropped entries back in the index, installs the guard if it can, and ends the marks whose cause is gone.
/// History is left alone: an entry dropped from HEAD comes back as a staged addition.
/// </summary>
internal static class SkipRepair
{
    public static CheckoutReport Run(Workspace workspace)
    {
        using var operation = Operation.Begin(workspace, "repair of skipped paths");
        if (!operation.Index.Exists)
        {
            return new CheckoutReport();
        }

        var report = operation.Run(SkipAudit.Repairs(workspace, operation.Index), []);

        // The last list may have gone with a linked worktree.
        CommitGuard.RemoveIfUnneeded(workspace.Repository);
        return report;
    }
}
