using ParallelCheckout.Objects;

namespace ParallelCheckout.Commands.Merging;

/// <summary>
/// The merge of two trees where no path was changed by both, which is an edit of one of them and needs no git.
/// Renames change nothing about that: one matters only if the other side touched its source, its target, or a folder
/// that went away with it, and each of those is a name that both sides changed.
/// </summary>
internal sealed class OneSidedMerge(NewObjects objects, bool onlyAsks)
{
    /// <summary>Deeper trees are git's to merge, or to refuse.</summary>
    private const int DeepestFolder = 200;

    /// <summary>None when git must decide.</summary>
    /// <param name="onlyAsks">Whether any id will do for an answer, which spares a small command the hashing.</param>
    public static ObjectId Of(
        NewObjects objects, ObjectId ancestor, ObjectId ours, ObjectId theirs, bool onlyAsks = false) =>
        ancestor == ours ? theirs
        : ancestor == theirs || ours == theirs ? ours
        : new OneSidedMerge(objects, onlyAsks).Edit(ancestor, ours, theirs, DeepestFolder);

    private ObjectId Edit(ObjectId ancestor, ObjectId ours, ObjectId theirs, int depthLeft)
    {
        TreeParser Open(ObjectId tree) => new(objects.Read(tree, ObjectType.Tree), tree);

        byte[] ourTree = objects.Read(ours, ObjectType.Tree);
        using var listing = new MemoryStream(ourTree.Length);
        var kept = new TreeParser(ourTree, ours);
        bool hasMore = kept.MoveNext(), adds = false;
        for (var change = new TreePair.Walk(Open(ancestor), Open(theirs)); change.MoveNext();)
        {
            var kind = change.IsFolder ? EntryMode.Tree : EntryMode.File;
            int order = 1;
            while (hasMore && (order = TreeParser.Compare(kept.Name, kept.Mode, change.Name, kind)) < 0)
            {
                TreeParser.Append(listing, kept.Mode, kept.Name, kept.Id);
                hasMore = kept.MoveNext();
            }

            var mine = hasMore && order == 0 ? new TreeItem(kept.Mode, kept.Id) : default;
            var (before, after) = (change.Old, change.New);
            if (mine != before)
            {
                bool isFolderInAll = change.IsFolder && mine.Exists && before.Exists && after.Exists && depthLeft > 0;
                var merged = isFolderInAll ? Edit(before.Id, mine.Id, after.Id, depthLeft - 1) : default;
                if (merged.IsNone)
                {
                    return default;
                }

                after = after with { Id = merged };
            }

            if (after.Exists)
            {
                TreeParser.Append(listing, after.Mode, change.Name, after.Id);
            }

            adds |= !before.Exists;
            hasMore = mine.Exists ? kept.MoveNext() : hasMore;
        }

        for (; hasMore; hasMore = kept.MoveNext())
        {
            TreeParser.Append(listing, kept.Mode, kept.Name, kept.Id);
        }

        byte[] result = listing.ToArray();
        bool isInDoubt = result.Length == 0 || (adds && HasFileAndFolderOfOneName(result, ours));
        return isInDoubt ? default : onlyAsks ? ours : objects.Add(ObjectType.Tree, result);
    }

    /// <summary>The two do not sort as equals, so the walk has not seen them meet.</summary>
    private static bool HasFileAndFolderOfOneName(byte[] tree, ObjectId anyId)
    {
        HashSet<GitPath> names = [];
        var entries = new TreeParser(tree, anyId);
        while (entries.MoveNext() && names.Add(new GitPath(entries.Name.ToArray())))
        {
        }

        return entries.Mode != EntryMode.None;
    }
}
