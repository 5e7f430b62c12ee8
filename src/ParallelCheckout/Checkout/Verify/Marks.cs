using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Planning;
using ParallelCheckout.SkippedPaths;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Checkout.Verify;

/// <summary>
/// Steers a planner through the skip-worktree marks of both its indexes. In the old one a mark is made to say
/// where a file really is, and in the new one where it is to be; the planner derives the work from the difference.
/// </summary>
internal sealed class Marks(Planner planner, Ledger ledger, Visibility visibility)
{
    private readonly IndexEntry[] before = planner.Before.Entries;
    private readonly IndexEntry[] after = planner.Entries;

    /// <summary>Paths whose old mark stands for a missing file.</summary>
    private readonly PathMap<object> offDisk = new();

    /// <summary>Paths whose work is to be dropped although no mark says so.</summary>
    private readonly PathMap<object> idle = new();
    private Plan? plan;

    /// <summary>The plan for the marks as they are now.</summary>
    public Plan Plan => plan ??= Derive();

    /// <summary>
    /// Takes last time's marks off, so that each is decided afresh, and puts back any that git has cleared.
    /// </summary>
    public void Lift(Volume volume, NameRules rules)
    {
        foreach (var skip in ledger.Previous.Values)
        {
            int old = GitIndex.Find(before, skip.Path);
            if (old < 0 || (skip.State == SkipState.Outside && !visibility.Includes(skip.Path))
                || !(before[old].IsSkipped
                    || skip.State == SkipState.Written
                    || (skip.Fault.IsCollision() && volume.IsSameFile(skip.Path, skip.Holder))))
            {
                continue;
            }

            if (skip.State != SkipState.Written)
            {
                WasNotOnDisk(old);
                continue;
            }

            before[old].Marks &= ~EntryMarks.SkipWorktree;
            Unmark(skip.Path);
            if (rules.WindowsNames && visibility.Includes(skip.Path))
            {
                ledger.Current.Set(skip.Path, skip);
            }
        }
    }

    /// <summary>Once the plan is settled: lists the invalid names that the sparse rules keep out of it.</summary>
    public void ListOutside()
    {
        foreach (ref readonly var entry in after.AsSpan())
        {
            if (entry.IsSkipped
                && WindowsNames.Fault(entry.Path) is not NameFault.None and var fault
                && !visibility.Includes(entry.Path))
            {
                ledger.Current.GetOrAdd(entry.Path, new Skip(entry.Path, fault, State: SkipState.Outside));
            }
        }
    }

    /// <summary>
    /// Whatever answers to this old entry's name is not its file, so it is neither checked nor removed.
    /// </summary>
    public void WasNotOnDisk(int old)
    {
        before[old].Marks |= EntryMarks.SkipWorktree;
        offDisk.Set(before[old].Path, this);
        Unmark(before[old].Path);
    }

    /// <summary>Whether the old index had a file for this entry.</summary>
    public bool WasOnDisk(in IndexEntry old) => !(old.IsSkipped && IsWithheld(old.Path));

    public void Add(Skip skip)
    {
        ledger.Current.Set(skip.Path, skip);
        if (skip.State == SkipState.Written)
        {
            return;
        }

        plan = null;
        if (GitIndex.Find(after, skip.Path) is >= 0 and int at && after[at].Stage == 0)
        {
            after[at].Marks |= ledger.MarksFor(skip);
        }
        else
        {
            idle.Set(skip.Path, this);
        }
    }

    /// <summary>The path's file is on disk already, with the right content.</summary>
    public void NeedsNoWork(in PathWork work)
    {
        idle.Set(work.Path, this);
        plan = null;
        if (work.New >= 0)
        {
            after[work.New].Stat = default;
        }
    }

    private bool IsWithheld(GitPath path) =>
        offDisk.Contains(path)
        || ledger.Current.Get(path) is { State: SkipState.Absent }
        || visibility.IsWithheld(path);

    private void Unmark(GitPath path)
    {
        plan = null;
        if (GitIndex.Find(after, path) is >= 0 and int at && !ledger.Current.Contains(path))
        {
            after[at].Marks &= ~(EntryMarks.SkipWorktree | EntryMarks.AssumeUnchanged);
            after[at].Marks |= visibility.Includes(path) ? EntryMarks.None : EntryMarks.SkipWorktree;
        }
    }

    private Plan Derive()
    {
        var derived = planner.Finish(IsWithheld);
        return idle.Count == 0
            ? derived
            : derived with { Work = Array.FindAll(derived.Work, work => !idle.Contains(work.Path)) };
    }
}
