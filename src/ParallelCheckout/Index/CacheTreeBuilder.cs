using System.Buffers.Text;
using System.Security.Cryptography;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Index;

/// <summary>Computes the tree ids of index entries. It writes no object.</summary>
/// <param name="changed">The old folders whose ids no longer hold.</param>
internal sealed class CacheTreeBuilder(ObjectStore objects, HashSet<CacheTree> changed) : IDisposable
{
    private readonly IncrementalHash hash = objects.Format.NewHash();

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
                Append(entry.Mode, name, entry.Id);
                rest = rest[1..];
                continue;
            }

            var childFolder = entry.Path.Prefix(nameStart + slash);
            int count = GitIndex.CountInside(rest, childFolder);
            var child = Build(old?.Child(name[..slash]), rest[..count], childFolder, depth + 1);
            children.Add(child);
            valid &= child.IsValid;
            Append(EntryMode.Tree, name[..slash], child.Id);
            rest = rest[count..];
        }

        var id = valid ? ExistingTree(listings.GetBuffer().AsSpan(listingStart..(int)listings.Position)) : default;
        listings.Position = listingStart;
        children.Sort(static (left, right) => CacheTree.CompareNames(left.Name.Span, right.Name.Span));
        return new CacheTree(new GitPath(folder.Name.ToArray()), entries.Length, id, [.. children]);
    }

    public void Dispose()
    {
        hash.Dispose();
        listings.Dispose();
    }

    private void Append(EntryMode mode, ReadOnlySpan<byte> name, in ObjectId id)
    {
        listings.Write(mode switch
        {
            EntryMode.File => "100644 "u8,
            EntryMode.Executable => "100755 "u8,
            EntryMode.Symlink => "120000 "u8,
            EntryMode.Submodule => "160000 "u8,
            _ => "40000 "u8,
        });
        listings.Write(name);
        listings.WriteByte(0);
        listings.Write(id.Bytes);
    }

    private ObjectId ExistingTree(ReadOnlySpan<byte> listing)
    {
        Span<byte> header = stackalloc byte[16];
        "tree "u8.CopyTo(header);
        Utf8Formatter.TryFormat(listing.Length, header["tree ".Length..], out _);
        hash.AppendData(header[..(header.IndexOf((byte)0) + 1)]);
        hash.AppendData(listing);
        var id = ObjectFormat.Finish(hash);
        return objects.Contains(id) ? id : default;
    }
}
