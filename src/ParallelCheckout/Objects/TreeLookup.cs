namespace ParallelCheckout.Objects;

internal static class TreeLookup
{
    /// <summary>
    /// What a commit or tree holds at one path; nothing when <paramref name="commitOrTree"/> is none.
    /// </summary>
    public static TreeItem Find(ObjectReader reader, ObjectId commitOrTree, GitPath path)
    {
        var item = commitOrTree.IsNone ? default : new TreeItem(EntryMode.Tree, reader.PeelToTree(commitOrTree));
        var trees = new JoinedTrees();
        foreach (var name in path.Span.Split(GitPath.Separator))
        {
            item = item.Mode == EntryMode.Tree ? Child(trees.Read(reader, item.Id), item.Id, path.Span[name]) : default;
        }

        return item;
    }

    private static TreeItem Child(byte[] tree, ObjectId id, ReadOnlySpan<byte> name)
    {
        for (var entries = new TreeParser(tree, id); entries.MoveNext();)
        {
            if (entries.Name.SequenceEqual(name))
            {
                return new TreeItem(entries.Mode, entries.Id);
            }
        }

        return default;
    }
}
