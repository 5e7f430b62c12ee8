using ParallelCheckout.Objects;

namespace ParallelCheckout.Index;

/// <summary>Computes the tree ids of index entries. It writes no object.</summary>
/// <param name="changed">The old folders whose ids no longer hold.</param>
internal sealed class CacheTreeBuilder(ObjectStore objects, HashSet<CacheTree> changed) : IDisposable
{
    /// <summary>A stack: each folder's listing lies above the unfinished one of its parent.</summary>
    private readonly MemoryStream listings = new();

    public CacheTree Build(CacheTree? old, ReadOnlySpan<IndexEntry> entries, GitPath folder, int depth)
    {
        if (old is { IsValid: true } && old.EntryCount == entries.Length && !changed.Contains(old))
        {
            return old;
        }

        int nameStart = folder.IsRoot ? 0 : folder.Length + 1;
        int listingStart = (int)listings.Position;
        var children = new List<CacheTree>();
        bool valid = true;
        for (var rest = entries; !rest.IsEmpty;)
        {
            ref readonly var entry = ref rest[0];
            var name = entry.Path.Span[nameStart..];
            int slash = name.IndexOf(GitPath.Separator);
            if (slash <= 0 || depth == CacheTree.MaxDepth)
            {
                valid &= slash < 0 && entry.Stage == 0 && !entry.Has(EntryMarks.IntentToAdd);
                TreeParser.Append(listings, entry.Mode, name, entry.Id);
                rest = rest[1..];
                continue;
            }

            var childFolder = entry.Path.Prefix(nameStart + slash);
            int count = GitIndex.CountInside(rest, childFolder);
            var child = Build(old?.Child(name[..slash]), rest[..count], childFolder, depth + 1);
            children.Add(child);
            valid &= child.IsValid;
            TreeParser.Append(listings, EntryMode.Tree, name[..slash], child.Id);
            rest = rest[count..];
        }

        var id = valid ? ExistingTree(listings.GetBuffer().AsSpan(listingStart..(int)listings.Position)) : default;
        listings.Position = listingStart;
        children.Sort(static (left, right) => CacheTree.CompareNames(left.Name.Span, right.Name.Span));
        return new CacheTree(new GitPath(folder.Name.ToArray()), entries.Length, id, [.. children]);
    }

    public void Dispose() => listings.Dispose();

    private ObjectId ExistingTree(ReadOnlySpan<byte> listing)
    {
        var id = objects.Format.Hash(ObjectType.Tree, listing);
        return objects.Contains(id) ? id : default;
    }
}
