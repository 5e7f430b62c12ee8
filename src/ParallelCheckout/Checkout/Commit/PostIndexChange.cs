using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Steps;

namespace ParallelCheckout.Checkout.Commit;

/// <summary>The post-index-change hook, as githooks(5) describes it.</summary>
internal static class PostIndexChange
{
    /// <summary>None where git would write no index, as when only files are restored.</summary>
    public static Step[] After(Edits edits)
    {
        bool asksForIndex = edits.IsWholeTree
            || Array.Exists(edits.Paths, edit => edit.Scope != EditScope.WorkTreeOnly);

        // Git says that the work tree was updated only when it has moved to a tree, which new sparse rules do not do.
        bool movedToTree = edits is { IsWholeTree: true, KeepsResolveUndo: false };
        return asksForIndex ? [new RunHook("post-index-change", movedToTree ? "1" : "0", "0")] : [];
    }
}
