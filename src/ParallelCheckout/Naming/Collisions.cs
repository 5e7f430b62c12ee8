using System.Numerics;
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
internal sealed class Collisions
{
    private readonly IndexEntry[] entries;
    private readonly GitPath[] focus;
    private readonly Func<GitPath, bool> ignoresCase;
    private readonly Func<int, bool> hasFile;
    private readonly List<Collision> found = [];

    /// <summary>Folders still to read, each as all of its spellings in index order.</summary>
    private readonly Stack<Node[]> pending = new();

    /// <summary>
    /// The first <see cref="childCount"/> are the folder at hand. The objects serve one folder after another.
    /// </summary>
    private readonly List<Node> children = [];
    private Node?[] buckets = [];
    private int childCount;

    private Collisions(IndexEntry[] entries, GitPath[] focus, Func<GitPath, bool> ignoresCase, Func<int, bool> hasFile)
    {
        this.hasFile = hasFile;
        this.entries = entries;
        this.focus = focus;
        this.ignoresCase = ignoresCase;
    }

    /// <param name="entries">In index order. Unmerged entries take no part.</param>
    /// <param name="focus">
    /// Sorted. Only groups with a member that is, or holds, one of these paths are reported.
    /// </param>
    /// <param name="ignoresCase">Asked about a folder once two of its names are found alike.</param>
    /// <param name="hasFile">Which positions take part; by default those that are not skipped.</param>
    public static List<Collision> Find(
        IndexEntry[] entries, GitPath[] focus, Func<GitPath, bool> ignoresCase, Func<int, bool>? hasFile = null)
    {
        var search = new Collisions(entries, focus, ignoresCase, hasFile ?? (at => !entries[at].IsSkipped));
        search.pending.Push([new Node { End = entries.Length, IsFolder = true }]);
        while (search.pending.TryPop(out var spellings))
        {
            search.Visit(spellings);
        }

        return search.found;
    }

    private void Visit(Node[] spellings)
    {
        childCount = 0;
        foreach (var folder in spellings)
        {
            AddChildren(folder);
        }

        bool merges = LinkAlikeChildren() && ignoresCase(spellings[^1].Path);
        for (int i = 0; i < childCount; i++)
        {
            var child = children[i];
            if (merges && (child.IsShadowed || child.Earlier is not null))
            {
                if (!child.IsShadowed)
                {
                    Settle(child);
                }
            }
            else if (child.IsFolder && IsInFocus(child))
            {
                pending.Push([child.Copy()]);
            }
        }
    }

    private void AddChildren(Node folder)
    {
        int nameStart = folder.Path.IsRoot ? 0 : folder.Path.Length + 1;
        for (int at = folder.Start; at < folder.End;)
        {
            ref var entry = ref entries[at];
            if (entry.Stage != 0 || !hasFile(at))
            {
                at++;
                continue;
            }

            var rest = entry.Path.Span[nameStart..];
            int slash = rest.IndexOf(GitPath.Separator);
            var path = slash < 0 ? entry.Path : entry.Path.Prefix(nameStart + slash);
            if (childCount == children.Count)
            {
                children.Add(new Node());
            }

            var child = children[childCount++];
            (child.Path, child.IsFolder, child.Hash) = (path, slash >= 0, CaseFolding.Hash(path.Span[nameStart..]));
            (child.Earlier, child.IsShadowed, child.Start) = (null, false, at);
            child.End = at += slash < 0
                ? 1
                : GitIndex.CountInside(new ReadOnlySpan<IndexEntry>(entries, at, folder.End - at), path);
        }
    }

    /// <summary>
    /// Chains each child to the one before it that has the same name but for case. False when there is none.
    /// </summary>
    private bool LinkAlikeChildren()
    {
        int size = (int)BitOperations.RoundUpToPowerOf2((uint)(childCount * 2) + 1);
        if (size > buckets.Length)
        {
            buckets = new Node[size];
        }

        Array.Clear(buckets, 0, size);
        bool any = false;
        for (int i = 0; i < childCount; i++)
        {
            var child = children[i];
            int slot = child.Hash & (size - 1);
            for (; buckets[slot] is { } other; slot = (slot + 1) & (size - 1))
            {
                if (other.Hash == child.Hash && CaseFolding.Same(other.Path.Name, child.Path.Name))
                {
                    child.Earlier = other;
                    other.IsShadowed = any = true;
                    break;
                }
            }

            buckets[slot] = child;
        }

        return any;
    }

    private void Settle(Node last)
    {
        List<Node> group = [];
        for (var node = last; node is not null; node = node.Earlier)
        {
            group.Add(node.Copy());
        }

        if (!group.Exists(IsInFocus))
        {
            return;
        }

        group.Reverse();
        var folders = group.FindAll(node => node.IsFolder);
        var winner = folders.Count > 0 ? folders[^1] : group[^1];

        // Below merged folders the same name meets itself, which is no further spelling.
        var beaten = group.FindAll(
            node => node != winner && !(node.IsFolder && node.Path.Name.SequenceEqual(winner.Path.Name)));
        foreach (var node in beaten)
        {
            found.Add(new Collision(node.Path, winner.Path, node.IsFolder ? null : node.Start));
        }

        if (folders.Count > 0)
        {
            pending.Push([.. folders]);
        }
    }

    /// <summary>No path ends in a slash, so the search for a folder gives the place of its first.</summary>
    private bool IsInFocus(Node node) => node.IsFolder
        ? ~focus.AsSpan().BinarySearch(node.Path.Child([])) is var at && at < focus.Length
            && focus[at].IsInside(node.Path)
        : focus.AsSpan().BinarySearch(node.Path) >= 0;

    /// <summary>A file, or a folder with the range of entries below it.</summary>
    private sealed class Node
    {
        public GitPath Path;
        public int Start;
        public int End;
        public int Hash;
        public Node? Earlier;
        public bool IsFolder;

        /// <summary>A later sibling has the same name but for case, and stands for the group.</summary>
        public bool IsShadowed;

        public Node Copy() => (Node)MemberwiseClone();
    }
}
