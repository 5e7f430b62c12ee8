using ParallelCheckout.Index;

namespace ParallelCheckout.Planning;

/// <summary>Where an edit's entries start in the old index and in the new one, and how many there are.</summary>
internal readonly record struct EditPlace(int Old, int New, byte OldCount, byte NewCount);

/// <summary>Applies edits to a copy of the index's entries.</summary>
internal static class IndexEditor
{
    public static (IndexEntry[] Entries, EditPlace[] Places) Apply(IndexEntry[] old, PathEdit[] edits)
    {
        var (places, length) = Locate(old, edits);
        var entries = new IndexEntry[length];
        int from = 0, to = 0;
        for (int e = 0; e < places.Length; e++)
        {
            var place = places[e];
            Array.Copy(old, from, entries, to, place.Old - from);
            Edit(edits[e], old.AsSpan(place.Old, place.OldCount), entries.AsSpan(place.New, place.NewCount));
            (from, to) = (place.Old + place.OldCount, place.New + place.NewCount);
        }

        Array.Copy(old, from, entries, to, old.Length - from);
        return (entries, places);
    }

    private static (EditPlace[] Places, int Length) Locate(IndexEntry[] old, PathEdit[] edits)
    {
        var places = new EditPlace[edits.Length];
        int at = 0, growth = 0;
        for (int e = 0; e < places.Length; e++)
        {
            ref readonly var edit = ref edits[e];
            int stages = TreeEdits.Seek(old, edit.Path, ref at) ? old.StagesAt(at).Length : 0;
            int kept = edit.Scope == EditScope.WorkTreeOnly
                ? stages
                : edit.Entries?.Length ?? (edit.Item.Exists ? 1 : 0);
            places[e] = new EditPlace(at, at + growth, (byte)stages, (byte)kept);
            growth += kept - stages;
            at += stages;
        }

        return (places, old.Length + growth);
    }

    private static void Edit(in PathEdit edit, ReadOnlySpan<IndexEntry> old, Span<IndexEntry> entries)
    {
        var staged = edit.Staged;
        var marks = edit.Entries is [var given] ? given.Marks : EntryMarks.None;
        if (edit.Scope == EditScope.WorkTreeOnly)
        {
            old.CopyTo(entries);
        }
        else if (!staged.Exists)
        {
            edit.Entries?.CopyTo(entries);
        }
        else if (old is [{ Stage: 0 } only]
            && only.Item() == staged
            && (only.Marks & EntryMarks.IntentToAdd) == (marks & EntryMarks.IntentToAdd))
        {
            entries[0] = only;
        }
        else
        {
            ref var entry = ref entries[0];
            (entry.Path, entry.Mode, entry.Id) = (edit.Path, staged.Mode, staged.Id);
            entry.Marks = marks | (old.IsEmpty ? EntryMarks.None : old[0].Marks & EntryMarks.SkipWorktree);
        }
    }
}
