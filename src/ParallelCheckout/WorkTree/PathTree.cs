namespace ParallelCheckout.WorkTree;

/// <summary>A folder that holds, at some depth, one of the paths of a <see cref="PathTree"/>.</summary>
/// <param name="number">Its place in the arrays that describe each folder.</param>
internal sealed class Folder(GitPath path, Folder? parent, int number)
{
    public GitPath Path => path;

    public Folder? Parent => parent;

    public int Number => number;
}

/// <summary>Sorted paths with the folders that lead to them. An item is a path's place in the list.</summary>
internal sealed class PathTree
{
    private readonly Folder[] folderOf;
    private readonly int[] placeInFolder;
    private readonly List<int> pathCounts = [0];

    public PathTree(GitPath[] paths)
    {
        (Paths, folderOf, placeInFolder) = (paths, new Folder[paths.Length], new int[paths.Length]);
        var folder = new Folder(default, null, 0);
        (Folders, Levels) = ([folder], [[folder]]);
        for (int item = 0, depth = 0; item < paths.Length; item++)
        {
            // Paths are sorted, so all that a folder holds is one stretch, and it is met once.
            var path = paths[item];
            for (; !path.IsInside(folder.Path); depth--)
            {
                folder = folder.Parent!;
            }

            int start = depth == 0 ? 0 : folder.Path.Length + 1;
            for (; path.Span[start..].IndexOf(GitPath.Separator) is >= 0 and int length; start += length + 1)
            {
                folder = AddFolder(path.Prefix(start + length), folder, ++depth);
            }

            folderOf[item] = folder;
            placeInFolder[item] = pathCounts[folder.Number]++;
        }
    }

    public GitPath[] Paths { get; }

    /// <summary>By number: the root first, and each folder after its parent.</summary>
    public List<Folder> Folders { get; }

    /// <summary>The folders by depth; the first level is the root alone.</summary>
    public List<List<Folder>> Levels { get; }

    public Folder FolderOf(int item) => folderOf[item];

    /// <summary>How many of the paths are in the folder itself.</summary>
    public int CountIn(Folder folder) => pathCounts[folder.Number];

    /// <summary>
    /// An order in which all folders advance together. A folder's lock serialises the requests in it,
    /// so on slow storage neighbours in flight at once would only wait for each other.
    /// </summary>
    public float Spread(int item) => (placeInFolder[item] + 0.5f) / pathCounts[folderOf[item].Number];

    /// <summary>The path's item, or the complement of where it would be.</summary>
    public int Find(GitPath path) => Paths.AsSpan().BinarySearch(path);

    /// <summary>The items below a folder, at any depth.</summary>
    public IEnumerable<int> Inside(GitPath folder)
    {
        for (int item = ~Find(folder.Child([])); item < Paths.Length && Paths[item].IsInside(folder); item++)
        {
            yield return item;
        }
    }

    public int[] Where(Func<int, bool> wanted) => [.. Enumerable.Range(0, Paths.Length).Where(wanted)];

    private Folder AddFolder(GitPath path, Folder parent, int depth)
    {
        if (depth == Levels.Count)
        {
            Levels.Add([]);
        }

        var folder = new Folder(path, parent, Folders.Count);
        Folders.Add(folder);
        Levels[depth].Add(folder);
        pathCounts.Add(0);
        return folder;
    }
}
