using ParallelCheckout.Index;

namespace ParallelCheckout.Naming;

/// <summary>A name that differs only in case from one that beats it.</summary>
/// <param name="Loser">
/// A file, link or submodule, which gets no name, or a folder, whose content shares the winner.
/// </param>
/// <param name="Winner">The file or folder that gets the name.</param>
/// <param name="Entry">The loser's position in the entries; null for a folder.</param>
internal sealed record Collision(GitPath Loser, GitPath Winner, int? Entry);

/// <summary>
/// Finds case collisions by walking sorted entries as the tree that they spell. Each name is hashed once, against
/// its siblings alone, and folders that hold no path of interest are stepped over, so the cost follows the change.
/// A folder beats anything else; otherwise the last in index order wins.
/// </summary>
internal static class Collisions
{
    private static readonly EqualityComparer<Node> ByName = EqualityComparer<Node>.Create(
        (left, right) => CaseFolding.Same(left!.Path.Name, right!.Path.Name), node => CaseFolding.Hash(node.Path.Name));

    /// <param name="entries">In index order. Unmerged entries take no part.</param>
    /// <param name="focus">
    /// Sorted. Only groups with a member that is, or holds, one of these paths are reported.
    /// </param>
    /// <param name="ignoresCase">Asked about a folder once two of its names are found alike.</param>
    /// <param name="hasFile">Which positions take part; by default those that are not skipped.</param>
    public static List<Collision> Find(
        IndexEntry[] entries, GitPath[] focus, Func<GitPath, bool> ignoresCase, Func<int, bool>? hasFile = null)
    {
        hasFile ??= at => !entries[at].IsSkipped;
        List<Collision> found = [];

        // Folders still to read, each as all of its spellings in index order.
        Stack<List<Node>> pending = new([[new Node(default, 0, entries.Length, IsFolder: true)]]);
        while (pending.TryPop(out var spellings))
        {
            List<Node> children = [.. spellings.SelectMany(folder => Children(entries, folder, hasFile))];
            var groups = children.ToHashSet(ByName).Count < children.Count && ignoresCase(spellings[^1].Path)
                ? children.GroupBy(child => child, ByName).Select(alike => alike.ToList())
                : children.Where(child => child.IsFolder).Select(folder => new List<Node> { folder });
            foreach (var group in groups.Where(group => group.Exists(node => node.IsIn(focus))))
            {
                var folders = group.FindAll(node => node.IsFolder);
                var winner = folders.Count > 0 ? folders[^1] : group[^1];

                // Below merged folders the same name meets itself, which is no further spelling.
                found.AddRange(group
                    .Where(node => node.IsFolder ? !node.Path.Name.SequenceEqual(winner.Path.Name) : node != winner)
                    .Select(node => new Collision(node.Path, winner.Path, node.IsFolder ? null : node.Start)));
                if (folders.Count > 0)
                {
                    pending.Push(folders);
                }
            }
        }

        return found;
    }

    private static IEnumerable<Node> Children(IndexEntry[] entries, Node folder, Func<int, bool> hasFile)
    {
        for (int at = folder.Start, count; at < folder.End; at += count)
        {
            count = 1;
            if (entries[at].Stage == 0 && hasFile(at))
            {
                var path = entries[at].Path.StepFrom(folder.Path);
                bool isFolder = path.Length < entries[at].Path.Length;
                count = isFolder ? GitIndex.CountInside(entries.AsSpan(at..folder.End), path) : 1;
                yield return new Node(path, at, at + count, isFolder);
            }
        }
    }

    /// <summary>A file, or a folder with the range of entries below it.</summary>
    private sealed record Node(GitPath Path, int Start, int End, bool IsFolder)
    {
        /// <summary>No path ends in a slash, so the search for a folder gives the place of its first.</summary>
        public bool IsIn(GitPath[] focus) => IsFolder
            ? ~focus.AsSpan().BinarySearch(Path.Child([])) is var at && at < focus.Length && focus[at].IsInside(Path)
            : focus.AsSpan().BinarySearch(Path) >= 0;
    }
}
