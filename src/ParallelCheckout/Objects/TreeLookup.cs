namespace ParallelCheckout.Objects;

internal static class TreeLookup
{
    /// <summary>
    /// What a commit or tree holds at one path; nothing when <paramref name="commitOrTree"/> is none.
    /// </summary>
    public static TreeItem Find(ObjectReader reader, ObjectId commitOrTree, GitPath path)
    {
        var item = commitOrTree.IsNone ? default : new TreeItem(EntryMode.Tree, reader.PeelToTree(commitOrTree));
        foreach (var name in path.Span.Split(GitPath.Separator))
        {
            item = item.Mode == EntryMode.Tree ? Child(reader, item.Id, path.Span[name]) : default;
        }

        return item;
    }

    private static TreeItem Child(ObjectReader reader, ObjectId tree, ReadOnlySpan<byte> name)
    {
        for (var entries = new TreeParser(reader.Read(tree, ObjectType.Tree), tree); entries.MoveNext();)
        {
            if (entries.Name.SequenceEqual(name))
            {
                return new TreeItem(entries.Mode, entries.Id);
            }
        }

        return default;
    }
}
