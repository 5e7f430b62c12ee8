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
        tree = Task.Factory.StartNew(BuildTree, TaskCreationOptions.LongRunning);
    }

    /// <param name="skips">All that is skipped, the late ones included.</param>
    public IndexEntry[] Entries(Written written, List<Skip> skips)
    {
        IndexEntry[] entries = [.. plan.Plan.Entries];

        // A size of 0 is git's mark for "read the content".
        Array.ForEach(changedUnseen, at => entries[at].Stat = entries[at].Stat with { Size = 0 });
        for (int item = 0; item < plan.Plan.Work.Length; item++)
        {
            ref readonly var work = ref plan.Plan.Work[item];
            if (work.New >= 0 && entries[work.New].Stage == 0 && entries[work.New].Item() == work.Target)
            {
                ref var stat = ref entries[work.New].Stat;
                stat = written.IsWritten[item] ? written.Stats[item] : KeptStat(item) ?? stat;
            }
        }

        skips.ForEach(skip => Mark(entries, skip));
        return entries;
    }

    /// <param name="steps">They may change the sparse rules, which decide how the index is stored.</param>
    public void Write(Stream destination, IndexEntry[] entries, IReadOnlyList<Step> steps)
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
            SparseIndex.IsWanted(repository.Config) ? ConeAfter(repository, steps) : null);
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

    private StatData? KeptStat(int item) => plan.Actions.Does(item, FileAction.Keep) ? plan.Survey[item].Stat : null;

    private void Mark(IndexEntry[] entries, Skip skip)
    {
        if (GitIndex.Find(entries, skip.Path) is not (>= 0 and int at) || entries[at].Stage != 0)
        {
            return;
        }

        var marks = plan.Plan.Placement.MarksFor(skip);
        entries[at].Marks |= marks;

        // "git stash" and "git reset --hard" rewrite an assume-unchanged file whose stat data differs, here through
        // the winner's name.
        if (marks.HasFlag(EntryMarks.AssumeUnchanged))
        {
            using var files = plan.Target.Files.Fork();
            entries[at].Stat = files.Stat(skip.Holder).Stat;
        }
    }

    private CacheTree BuildTree()
    {
        var changes = plan.Plan.Changes;
        var paths = new GitPath[changes.Length];
        for (int i = 0; i < paths.Length; i++)
        {
            paths[i] = changes[i].Path;
        }

        return CacheTree.Update(plan.Plan.Before.Tree, plan.Plan.Entries, paths, plan.Workspace.Objects);
    }
}
