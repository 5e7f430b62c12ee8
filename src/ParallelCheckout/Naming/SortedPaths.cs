namespace ParallelCheckout.Naming;

/// <summary>Searches in paths that are in index order.</summary>
internal static class SortedPaths
{
    public static bool Contains(GitPath[] paths, GitPath path)
    {
        int at = LowerBound(paths, path);
        return at < paths.Length && paths[at] == path;
    }

    public static bool AnyInside(GitPath[] paths, GitPath folder)
    {
        int at = LowerBound(paths, folder.Child([]));
        return at < paths.Length && paths[at].IsInside(folder);
    }

    private static int LowerBound(GitPath[] paths, GitPath path)
    {
        int low = 0;
        for (int high = paths.Length; low < high;)
        {
            int middle = (low + high) >>> 1;
            (low, high) = paths[middle].CompareTo(path) < 0 ? (middle + 1, high) : (low, middle);
        }

        return low;
    }
}
