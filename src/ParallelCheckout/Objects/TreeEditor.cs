namespace ParallelCheckout.Objects;

/// <summary>Stores a changed copy of a tree. Only the folders that lead to a change are read and written.</summary>
internal sealed class TreeEditor(ObjectReader reader, ObjectWriter writer)
{
    /// <summary>Gives each path its new item. A new file replaces a folder of its name, and the reverse.</summary>
    /// <param name="tree">None starts from nothing.</param>
    /// <param name="changes">Sorted by path.</param>
    public ObjectId Apply(ObjectId tree, ReadOnlySpan<TreeChange> changes)
    {
        var edited = changes.IsEmpty ? tree : Edit(tree, default, changes);
        return edited.IsNone ? writer.Write(ObjectType.Tree, []) : edited;
    }

    /// <summary>None when the folder is left empty.</summary>
    private ObjectId Edit(ObjectId tree, GitPath folder, ReadOnlySpan<TreeChange> changes)
    {
        var items = Read(tree);
        while (!changes.IsEmpty)
        {
            var child = changes[0].Path.StepFrom(folder);
            var name = new GitPath(child.Name.ToArray());
            var old = items.GetValueOrDefault(name);
            bool wasFolder = old.Mode == EntryMode.Tree;
            int inside = 0;
            while (inside < changes.Length && changes[inside].Path.IsInside(child))
            {
                inside++;
            }

            var item = changes[0].New;
            if (inside > 0)
            {
                var id = Edit(wasFolder ? old.Id : default, child, changes[..inside]);
                item = id.IsNone ? default : new TreeItem(EntryMode.Tree, id);
            }

            if (item.Exists)
            {
                items[name] = item;
            }
            else if (wasFolder == (inside > 0))
            {
                items.Remove(name);
            }

            changes = changes[Math.Max(inside, 1)..];
        }

        return items.Count == 0 ? default : Write(items);
    }

    private Dictionary<GitPath, TreeItem> Read(ObjectId tree)
    {
        Dictionary<GitPath, TreeItem> items = [];
        if (tree.IsNone || tree == reader.Store.Format.EmptyTree)
        {
            return items;
        }

        for (var entries = new TreeParser(reader.Read(tree, ObjectType.Tree), tree); entries.MoveNext();)
        {
            items[new GitPath(entries.Name.ToArray())] = new TreeItem(entries.Mode, entries.Id);
        }

        return items;
    }

    private ObjectId Write(Dictionary<GitPath, TreeItem> items)
    {
        List<KeyValuePair<GitPath, TreeItem>> sorted = [.. items];
        sorted.Sort(static (a, b) => TreeParser.Compare(a.Key.Span, a.Value.Mode, b.Key.Span, b.Value.Mode));
        using var listing = new MemoryStream();
        foreach (var (name, item) in sorted)
        {
            TreeParser.Append(listing, item.Mode, name.Span, item.Id);
        }

        return writer.Write(ObjectType.Tree, listing.ToArray());
    }
}
