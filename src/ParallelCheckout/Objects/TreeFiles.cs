namespace ParallelCheckout.Objects;

/// <summary>Looks up many paths in one commit, which may be none. It reads only their folders, each once.</summary>
internal sealed class TreeFiles(ObjectReader reader, ObjectId commit)
{
    private readonly JoinedTrees trees = new();
    private readonly Dictionary<GitPath, TreeItem> items =
        new() { [default] = commit.IsNone ? default : new TreeItem(EntryMode.Tree, reader.PeelToTree(commit)) };

    private readonly HashSet<GitPath> listed = [];

    /// <summary>Nothing for a folder.</summary>
    public TreeItem this[GitPath path]
    {
        get
        {
            for (GitPath folder = default; folder != path; folder = path.StepFrom(folder))
            {
                if (listed.Add(folder) && items.GetValueOrDefault(folder) is { Mode: EntryMode.Tree } tree)
                {
                    for (var entries = new TreeParser(trees.Read(reader, tree.Id), tree.Id); entries.MoveNext();)
                    {
                        items[folder.Child(entries.Name)] = new TreeItem(entries.Mode, entries.Id);
                    }
                }
            }

            return items.GetValueOrDefault(path) is { Mode: not EntryMode.Tree } item ? item : default;
        }
    }
}
