using ParallelCheckout.Index;
using ParallelCheckout.Planning;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>
/// Builds the index that follows a plan. The cache tree needs no stat data, so it is hashed while the
/// files are written.
/// </summary>
internal sealed class IndexUpdate(Workspace workspace, Plan plan) : IDisposable
{
    private readonly Task<CacheTree> tree = Task.Factory.StartNew(
        () => CacheTree.Update(plan.Before.Tree, plan.Entries, ChangedPaths(plan), workspace.Objects),
        TaskCreationOptions.LongRunning);

    public void Write(Stream destination)
    {
        foreach (ref readonly var work in plan.Work.AsSpan())
        {
            if (work.Does(Steps.Settled)
                && work.New >= 0
                && plan.Entries[work.New].Stage == 0
                && plan.Entries[work.New].Item() == work.Target)
            {
                plan.Entries[work.New].Stat = work.Status.Stat;
            }
        }

        var undo = plan.Edits is { IsWholeTree: true, KeepsResolveUndo: false } ? ResolveUndo.Clear : ResolveUndo.Keep;
        IndexWriter.Write(
            destination,
            plan.Entries,
            tree.GetAwaiter().GetResult(),
            plan.Before,
            undo,
            workspace.Repository.Config,
            workspace.Repository.Format);
    }

    /// <summary>The task reads mapped packs, so it must end before they are unmapped.</summary>
    public void Dispose() => Task.WaitAny(tree);

    private static GitPath[] ChangedPaths(Plan plan)
    {
        var paths = new GitPath[plan.Changes.Length];
        for (int i = 0; i < paths.Length; i++)
        {
            paths[i] = plan.Changes[i].Path;
        }

        return paths;
    }
}
