using ParallelCheckout.Index;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Planning;

/// <summary>
/// Turns a merge into a plan, with no I/O, in two steps. The constructor applies the edits to a copy of the index.
/// Policies may then set and clear skip-worktree marks in <see cref="Entries"/>, and <see cref="Finish"/>
/// derives the work.
/// </summary>
internal sealed class Planner
{
    private readonly GitIndex before;
    private readonly Edits edits;
    private readonly Place[] places;

    public Planner(GitIndex before, Edits edits)
    {
        this.before = before;
        this.edits = edits = FileFolderClashes.Settle(before.Entries, edits);
        places = new Place[edits.Paths.Length];
        Entries = new IndexEntry[Locate()];
        int from = 0, to = 0;
        for (int e = 0; e < places.Length; e++)
        {
            ref readonly var edit = ref edits.Paths[e];
            var place = places[e];
            Array.Copy(before.Entries, from, Entries, to, place.Old - from);
            if (edit.Scope == EditScope.WorkTreeOnly)
            {
                Array.Copy(before.Entries, place.Old, Entries, place.New, place.OldCount);
            }
            else if (edit.Item.Exists)
            {
                Edit(ref Entries[place.New], edit, before.Entries.AsSpan(place.Old, place.OldCount));
            }

            (from, to) = (place.Old + place.OldCount, place.New + place.NewCount);
        }

        Array.Copy(before.Entries, from, Entries, to, before.Entries.Length - from);
    }

    public GitIndex Before => before;

    public Edits Edits => edits;

    public IndexEntry[] Entries { get; }

    /// <param name="isWithheld">
    /// Whether a skip-worktree mark on this path, old or new, means that the file is kept off the disk.
    /// Otherwise the user set the mark on a file that is there, and git goes on updating such a file.
    /// </param>
    public Plan Finish(Func<GitPath, bool> isWithheld)
    {
        var old = before.Entries;
        var changes = new IndexChange[places.Length];
        var work = new PathWork[places.Length];
        int changeCount = 0, workCount = 0;
        for (int e = 0, from = 0, to = 0; ; e++)
        {
            for (int end = e < places.Length ? places[e].Old : old.Length; from < end; from++, to++)
            {
                if (old[from].Marks != Entries[to].Marks)
                {
                    Next(ref changes, ref changeCount) = new IndexChange(old[from].Path, to);
                    if (OnDisk(old[from]) is var was && was != OnDisk(Entries[to]))
                    {
                        Next(ref work, ref workCount) = new PathWork
                        {
                            Path = old[from].Path,
                            Was = was,
                            Target = OnDisk(Entries[to]),
                            Old = from,
                            New = to,
                            OnlyVisibility = true
                        };
                    }
                }
            }

            if (e == places.Length)
            {
                Array.Resize(ref changes, changeCount);
                Array.Resize(ref work, workCount);
                return new Plan(before, edits, Entries, changes, work);
            }

            AddEdit(edits.Paths[e], places[e]);
            (from, to) = (from + places[e].OldCount, to + places[e].NewCount);
        }

        TreeItem OnDisk(in IndexEntry entry) => entry.IsSkipped && isWithheld(entry.Path) ? default : entry.Item();

        void AddEdit(in PathEdit edit, Place place)
        {
            int oldAt = place.OldCount > 0 ? place.Old : -1, newAt = place.NewCount > 0 ? place.New : -1;
            bool same = place.OldCount == place.NewCount
                && (oldAt < 0
                    || (old[oldAt].Item() == Entries[newAt].Item()
                        && old[oldAt].Marks == Entries[newAt].Marks
                        && old[oldAt].Stage == Entries[newAt].Stage));
            if (!same)
            {
                Next(ref changes, ref changeCount) = new IndexChange(edit.Path, newAt);
            }

            var was = oldAt < 0 ? default : OnDisk(old[oldAt]);
            var target = newAt >= 0 && !OnDisk(Entries[newAt]).Exists ? default : edit.Item;

            // Even a hard reset leaves alone a skip-worktree file whose entry does not change.
            bool isLeftAlone = edit.Scope == EditScope.IndexOnly
                || (same && oldAt >= 0 && old[oldAt].IsSkipped && edits.IsWholeTree);
            bool mustBeAbsent = oldAt < 0 && newAt < 0 && edits.Local == LocalChanges.Protect;
            if (!isLeftAlone && (was.Exists || target.Exists || mustBeAbsent))
            {
                ref var next = ref Next(ref work, ref workCount);
                (next.Path, next.Was, next.Target, next.Old, next.New) = (edit.Path, was, target, oldAt, newAt);
            }
        }
    }

    private static ref T Next<T>(ref T[] items, ref int count)
    {
        if (count == items.Length)
        {
            Array.Resize(ref items, (2 * count) + 16);
        }

        return ref items[count++];
    }

    private static void Edit(ref IndexEntry entry, in PathEdit edit, ReadOnlySpan<IndexEntry> old)
    {
        if (old is [{ Stage: 0 } only] && only.Item() == edit.Item && !only.Has(EntryMarks.IntentToAdd))
        {
            entry = only;
            return;
        }

        (entry.Path, entry.Mode, entry.Id) = (edit.Path, edit.Item.Mode, edit.Item.Id);
        entry.Marks = old.IsEmpty ? EntryMarks.None : old[0].Marks & EntryMarks.SkipWorktree;
    }

    /// <summary>Finds where each edit falls in both indexes, and returns the length of the new one.</summary>
    private int Locate()
    {
        var old = before.Entries;
        int at = 0, growth = 0;
        for (int e = 0; e < places.Length; e++)
        {
            ref readonly var edit = ref edits.Paths[e];
            TreeEdits.Seek(old, edit.Path, ref at);
            int stages = 0;
            while (at + stages < old.Length && old[at + stages].Path == edit.Path)
            {
                stages++;
            }

            int kept = edit.Scope == EditScope.WorkTreeOnly ? stages : edit.Item.Exists ? 1 : 0;
            places[e] = new Place(at, at + growth, (byte)stages, (byte)kept);
            growth += kept - stages;
            at += stages;
        }

        return old.Length + growth;
    }

    private readonly record struct Place(int Old, int New, byte OldCount, byte NewCount);
}
