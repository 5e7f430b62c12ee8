using ParallelCheckout.Conversion;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Checkout.Apply;

/// <summary>
/// Windows must be told whether a link leads to a file or a folder. The <c>symlink</c> attribute decides, then the
/// tree, so the order of writing does not matter, and the disk only for what the tree does not hold. Thread-safe.
/// </summary>
internal sealed class LinkKinds(IndexEntry[] entries, Attributes attributes, ObjectStore objects, string root)
{
    /// <summary>Windows itself follows no longer chain.</summary>
    private const int MostLinks = 63;

    public LinkKind Of(GitPath link, ReadOnlySpan<byte> target) => attributes.Get(link, "symlink").Text switch
    {
        "file" => LinkKind.File,
        "dir" or "directory" => LinkKind.Folder,
        _ => LeadsToFolder(link.Parent, target) ? LinkKind.Folder : LinkKind.File,
    };

    private bool LeadsToFolder(GitPath start, ReadOnlySpan<byte> target)
    {
        // The place reached so far: a path from the folder that lies so many levels above the root.
        var (place, levelsUp) = (start, 0);
        for (int links = 0; !target.IsEmpty;)
        {
            // An absolute target is never looked at: it may name a server, which Windows would send the
            // user's credentials to.
            if (target[0] == GitPath.Separator || links > MostLinks)
            {
                return target[^1] == GitPath.Separator;
            }

            int end = target.IndexOf(GitPath.Separator);
            var name = end < 0 ? target : target[..end];
            target = target[name.Length..].TrimStart(GitPath.Separator);
            if (end >= 0 && target.IsEmpty)
            {
                return true;
            }

            if (name.SequenceEqual(".."u8))
            {
                (place, levelsUp) = (place.Parent, levelsUp + (place.IsRoot ? 1 : 0));
            }
            else if (!name.SequenceEqual("."u8))
            {
                place = place.Child(name);
                if (levelsUp == 0 && LinkAt(place) is { } next)
                {
                    target = target.IsEmpty ? next : (byte[])[.. next, GitPath.Separator, .. target];
                    (place, links) = (place.Parent, links + 1);
                }
            }
        }

        return place.IsRoot || ((levelsUp == 0 ? IsFolderInTree(place) : null) ?? IsFolderOnDisk(place, levelsUp));
    }

    private byte[]? LinkAt(GitPath path)
    {
        if (GitIndex.Find(entries, path) is not (>= 0 and int at)
            || entries[at].Mode != EntryMode.Symlink
            || !objects.Contains(entries[at].Id))
        {
            return null;
        }

        using var reader = objects.NewReader();
        byte[] target = reader.Read(entries[at].Id, ObjectType.Blob);
        return target.Length <= LinkTargets.Longest ? target : null;
    }

    private bool? IsFolderInTree(GitPath path)
    {
        if (GitIndex.Find(entries, path) is >= 0 and int at)
        {
            return entries[at].Mode == EntryMode.Submodule;
        }

        int first = ~GitIndex.Find(entries, path.Child([]));
        return first >= 0 && first < entries.Length && entries[first].Path.IsInside(path) ? true : null;
    }

    /// <summary>Passes no link, for the same reason.</summary>
    private bool IsFolderOnDisk(GitPath path, int levelsUp)
    {
        string top = root;
        for (; levelsUp > 0 && Path.GetDirectoryName(top) is { } parent; levelsUp--)
        {
            top = parent;
        }

        try
        {
            using var files = WorkTrees.Open(top);
            return files.Stat(path).Kind == FileKind.Folder;
        }
        catch (FileSystemException)
        {
            return false;
        }
    }
}
