using ParallelCheckout.Index;
using ParallelCheckout.Naming;

namespace ParallelCheckout.Planning;

/// <summary>
/// Turns edits into a plan, with no I/O: it edits a copy of the index, marks the entries that are to stay off the
/// disk, and derives the work from the difference.
/// </summary>
internal sealed class Planner
{
    private readonly IndexEntry[] old;
    private readonly IndexEntry[] entries;
    private readonly EditPlace[] places;
    private readonly Edits edits;
    private readonly Placement placement;

    /// <summary>As in git, a restore of paths neither applies the rules nor withholds a file that it names.</summary>
    private readonly bool appliesSparseRules;

    private IndexChange[] changes;
    private PathWork[] work;
    private int changeCount, workCount;

    private Planner(GitIndex before, Edits edits, Placement placement)
    {
        (old, this.edits, this.placement) = (before.Entries, edits, placement);
        (entries, places) = IndexEditor.Apply(old, edits.Paths);
        appliesSparseRules = placement.SparseRules is not null && edits.IsWholeTree;
        (changes, work) = (new IndexChange[places.Length], new PathWork[places.Length]);
    }

    public static Plan Make(GitIndex before, Edits edits, Placement placement)
    {
        edits = FileFolderClashes.Settle(before.Entries, edits);
        var planner = new Planner(before, edits, placement);
        planner.Walk();
        return new Plan(before, edits, placement, planner.entries, planner.changes, planner.work);
    }

    private static void Append<T>(ref T[] items, ref int count, in T item)
    {
        if (count == items.Length)
        {
            Array.Resize(ref items, (2 * count) + 16);
        }

        items[count++] = item;
    }

    private static bool AreSame(ReadOnlySpan<IndexEntry> left, ReadOnlySpan<IndexEntry> right)
    {
        for (int i = 0; left.Length == right.Length && i < left.Length; i++)
        {
            if (left[i].Item() != right[i].Item() || left[i].Marks != right[i].Marks || left[i].Stage != right[i].Stage)
            {
                return false;
            }
        }

        return left.Length == right.Length;
    }

    private void Walk()
    {
        int from = 0, to = 0;
        for (int e = 0; e < places.Length; e++)
        {
            var place = places[e];
            AddUnedited(from, to, place.Old - from);
            AddEdit(edits.Paths[e], place);
            (from, to) = (place.Old + place.OldCount, place.New + place.NewCount);
        }

        AddUnedited(from, to, old.Length - from);
        Array.Resize(ref changes, changeCount);
        Array.Resize(ref work, workCount);
    }

    private void AddUnedited(int from, int to, int count)
    {
        for (int end = appliesSparseRules || placement.Facts.Count > 0 ? from + count : from; from < end; from++, to++)
        {
            var path = old[from].Path;
            var fact = placement.FactOf(path);
            Mark(ref entries[to], fact, needsFile: false);
            if (old[from].Marks != entries[to].Marks)
            {
                Append(ref changes, ref changeCount, new IndexChange(path, to));
            }

            bool hadFile = HadFile(old[from], fact);
            if (hadFile != GetsFile(entries[to], fact) && !IsIdle(fact, to))
            {
                var item = old[from].Item();
                var change = new PathWork(path, hadFile ? item : default, hadFile ? default : item, from, to);
                Append(ref work, ref workCount, change with { IsUnedited = true });
            }
        }
    }

    private void AddEdit(in PathEdit edit, EditPlace place)
    {
        var fact = placement.FactOf(edit.Path);
        int oldAt = place.OldCount > 0 ? place.Old : -1, newAt = place.NewCount > 0 ? place.New : -1;
        if (newAt >= 0)
        {
            Mark(ref entries[newAt], fact, needsFile: edits.IsWholeTree && edit.IsUnstaged);
        }

        bool isSame = AreSame(old.AsSpan(place.Old, place.OldCount), entries.AsSpan(place.New, place.NewCount));
        if (!isSame)
        {
            Append(ref changes, ref changeCount, new IndexChange(edit.Path, newAt));
        }

        // Even a hard reset leaves alone a skip-worktree file whose entry does not change.
        bool isHidden = isSame && oldAt >= 0 && old[oldAt].IsSkipped && fact?.HadFile is null && edits.IsWholeTree;
        if (edit.Scope == EditScope.IndexOnly || isHidden || IsIdle(fact, newAt))
        {
            return;
        }

        var was = oldAt >= 0 && HadFile(old[oldAt], fact) ? old[oldAt].Item() : default;
        was = edit.Saved is { } saved && fact?.HadFile != false ? saved.Item : was;
        var target = newAt < 0 || GetsFile(entries[newAt], fact) ? edit.Item : default;
        bool mustBeAbsent = oldAt < 0 && newAt < 0 && edits.Local == LocalChanges.Protect;
        if (was.Exists || target.Exists || mustBeAbsent)
        {
            Append(ref work, ref workCount, new PathWork(edit.Path, was, target, oldAt, newAt) { Saved = edit.Saved });
        }
    }

    private void Mark(ref IndexEntry entry, PathFact? fact, bool needsFile)
    {
        if (fact?.HadFile is not null)
        {
            entry.Marks &= ~EntryMarks.AssumeUnchanged;
        }

        if (appliesSparseRules || needsFile || fact?.HadFile is not null)
        {
            bool isOutside = entry.Stage == 0 && !needsFile && fact?.Kept != KeptFile.Edited
                && !placement.Includes(entry.Path);
            entry.Marks = isOutside ? entry.Marks | EntryMarks.SkipWorktree : entry.Marks & ~EntryMarks.SkipWorktree;
        }

        if (fact?.Skip is { State: not SkipState.Outside } && entry.Stage == 0)
        {
            entry.Marks |= Placement.SkipMarks;
        }

        if (fact?.Kept == KeptFile.HoldsTarget)
        {
            entry.Stat = default;
        }
    }

    /// <summary>
    /// Otherwise the user set the mark on a file that is there, and git goes on updating such a file.
    /// </summary>
    private bool MarkMeansAbsent(PathFact? fact) =>
        appliesSparseRules || fact?.HadFile == false || fact?.Skip?.State == SkipState.Absent;

    private bool HadFile(in IndexEntry entry, PathFact? fact) =>
        fact?.HadFile ?? !(entry.IsSkipped && MarkMeansAbsent(fact));

    private bool GetsFile(in IndexEntry entry, PathFact? fact) =>
        fact?.Skip?.State == SkipState.Written || !(entry.IsSkipped && MarkMeansAbsent(fact));

    /// <summary>
    /// A conflict takes no mark, and an untracked file has no entry, so their skip just drops the work.
    /// </summary>
    private bool IsIdle(PathFact? fact, int newAt) => fact is not null
        && (fact.Kept == KeptFile.HoldsTarget
            || (fact.Skip?.State == SkipState.Absent && (newAt < 0 || entries[newAt].Stage != 0)));
}
