using ParallelCheckout.Checkout.Apply;
using ParallelCheckout.Checkout.Verify;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Patterns;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Checkout.Commit;

/// <summary>
/// The index that follows a plan: its entries, with what only the writing could tell. The cache tree needs no stat
/// data, so it is hashed while the files are written.
/// </summary>
internal sealed class NextIndex : IDisposable
{
    private readonly CheckedPlan plan;
    private readonly int[] changedUnseen;
    private readonly Task<CacheTree> tree;

    /// <summary>To be made before any file changes.</summary>
    public NextIndex(CheckedPlan plan)
    {
        this.plan = plan;
        changedUnseen = RacyEntries.FindChanged(plan);
        tree = Background.Run(BuildTree);
    }

    /// <summary>The plan's own entries, unless some are to be marked.</summary>
    /// <param name="skips">All that is skipped, the late ones included.</param>
    public IndexEntry[] Entries(List<Skip> skips)
    {
        IndexEntry[] entries = skips.Count == 0 ? plan.Plan.Entries : [.. plan.Plan.Entries];
        skips.ForEach(skip => Mark(entries, skip));
        return entries;
    }

    /// <param name="steps">They may change the sparse rules, which decide how the index is stored.</param>
    public void Write(Stream destination, IndexEntry[] entries, Written written, IReadOnlyList<Step> steps)
    {
        var repository = plan.Workspace.Repository;
        var undo = plan.Plan.Edits is { IsWholeTree: true, KeepsResolveUndo: false }
            ? ResolveUndo.Clear
            : ResolveUndo.Keep;
        IndexWriter.Write(
            destination,
            entries,
            tree.GetAwaiter().GetResult(),
            plan.Plan.Before,
            undo,
            repository.Config,
            repository.Format,
            SparseIndex.IsWanted(repository.Config) ? ConeAfter(repository, steps) : null,
            StatsOf(entries, written));
    }

    /// <summary>The task reads mapped packs, so it must end before they are unmapped.</summary>
    public void Dispose() => Task.WaitAny(tree);

    private static Cone? ConeAfter(IRepository repository, IReadOnlyList<Step> steps)
    {
        var mode = steps.OfType<SetSparseMode>().LastOrDefault()?.To ?? SparseSettings.Mode(repository.Config);
        byte[]? rules = steps.OfType<WriteStateFile>().LastOrDefault(step => step.Name == SparseSettings.FileName)?.To
            ?? SparseSettings.ReadFile(repository);
        return mode == SparseMode.Cone && rules is not null
            ? SparseRules.ParseCone(rules, repository.Config, null)
            : null;
    }

    /// <summary>The stat data for each place in the index, which spares a copy of all its entries.</summary>
    private Func<int, StatData> StatsOf(IndexEntry[] entries, Written written)
    {
        int[] itemAt = new int[entries.Length];
        Array.Fill(itemAt, -1);
        for (int item = 0; item < plan.Plan.Work.Length; item++)
        {
            ref readonly var work = ref plan.Plan.Work[item];
            bool isRight = written.IsWritten[item] || plan.Actions.Does(item, FileAction.Keep);
            if (isRight && work.New >= 0 && entries[work.New].Stage == 0 && entries[work.New].Item() == work.Target)
            {
                itemAt[work.New] = item;
            }
        }

        return at =>
        {
            if (itemAt[at] is >= 0 and int item)
            {
                return written.IsWritten[item] ? written.Stats[item] : plan.Survey[item].Stat;
            }

            // A size of 0 is git's mark for "read the content".
            bool isChanged = changedUnseen.Length > 0 && Array.BinarySearch(changedUnseen, at) >= 0;
            return isChanged ? entries[at].Stat with { Size = 0 } : entries[at].Stat;
        };
    }

    private void Mark(IndexEntry[] entries, Skip skip)
    {
        if (GitIndex.Find(entries, skip.Path) is not (>= 0 and int at) || entries[at].Stage != 0)
        {
            return;
        }

        entries[at].Marks |= skip.State == SkipState.Outside ? EntryMarks.SkipWorktree : Placement.SkipMarks;

        // Once git has cleared skip-worktree, "git stash" and "git reset --hard" rewrite a file whose stat data
        // differs, here through the winner's name.
        if (plan.Plan.Placement.StaysSparse && skip.Fault.IsCollision())
        {
            using var files = plan.Target.Files.Fork();
            entries[at].Stat = files.Stat(skip.Holder).Stat;
        }
    }

    private CacheTree BuildTree()
    {
        var paths = Array.ConvertAll(plan.Plan.Changes, change => change.Path);
        return CacheTree.Update(plan.Plan.Before.Tree, plan.Plan.Entries, paths, plan.Workspace.Objects);
    }
}
