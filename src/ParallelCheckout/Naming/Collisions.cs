using System.Numerics;
using ParallelCheckout.Index;

namespace ParallelCheckout.Naming;

/// <summary>Names in one folder that differ only in case.</summary>
/// <param name="Winner">The file or folder that gets the name.</param>
/// <param name="Losers">The positions of the files, links and submodules that do not.</param>
/// <param name="MergedFolders">Other spellings of a winning folder. Their content shares it.</param>
internal sealed record Collision(GitPath Winner, int[] Losers, GitPath[] MergedFolders);

/// <summary>
/// Finds case collisions by walking sorted entries as the tree that they spell. Each name is hashed once, against
/// its siblings alone, and folders that hold no path of interest are stepped over, so the cost follows the change.
/// A folder beats anything else; otherwise the last in index order wins.
/// </summary>
internal sealed class Collisions
{
    private const int NoNode = -1;

    private readonly IndexEntry[] entries;
    private readonly GitPath[] focus;
    private readonly Func<GitPath, bool> ignoresCase;
    private readonly List<Collision> found = [];

    /// <summary>Folders still to read, each as all of its spellings in index order.</summary>
    private readonly Stack<Node[]> pending = new();
    private Node[] children = new Node[256];
    private int[] buckets = new int[512];
    private int childCount;

    private Collisions(IndexEntry[] entries, GitPath[] focus, Func<GitPath, bool> ignoresCase)
    {
        this.entries = entries;
        this.focus = focus;
        this.ignoresCase = ignoresCase;
    }

    /// <param name="entries">In index order. Skipped and unmerged entries take no part.</param>
    /// <param name="focus">Sorted. Only groups with a member that is, or holds, one of these paths are reported.</param>
    /// <param name="ignoresCase">Asked about a folder once two of its names are found alike.</param>
    public static List<Collision> Find(IndexEntry[] entries, GitPath[] focus, Func<GitPath, bool> ignoresCase)
    {
        var search = new Collisions(entries, focus, ignoresCase);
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
            ref var child = ref children[i];
            if (merges && (child.IsShadowed || child.Earlier != NoNode))
            {
                if (!child.IsShadowed)
                {
                    Settle(i);
                }
            }
            else if (child.IsFolder && IsInFocus(child))
            {
                pending.Push([child]);
            }
        }
    }

    private void AddChildren(Node folder)
    {
        int nameStart = folder.Path.IsRoot ? 0 : folder.Path.Length + 1;
        for (int at = folder.Start; at < folder.End;)
        {
            ref var entry = ref entries[at];
            if (entry.IsSkipped || entry.Stage != 0)
            {
                at++;
                continue;
            }

            var rest = entry.Path.Span[nameStart..];
            int slash = rest.IndexOf(GitPath.Separator);
            var path = slash < 0 ? entry.Path : entry.Path.Prefix(nameStart + slash);
            int end = slash < 0 ? at + 1 : EndOfFolder(path, at, folder.End);
            if (childCount == children.Length)
            {
                Array.Resize(ref children, childCount * 2);
            }

            children[childCount++] = new Node
            {
                Path = path,
                Start = at,
                End = end,
                IsFolder = slash >= 0,
                Hash = CaseFolding.Hash(path.Span[nameStart..]),
                Earlier = NoNode,
            };
            at = end;
        }
    }

    private int EndOfFolder(GitPath folder, int inside, int limit)
    {
        while (limit - inside > 1)
        {
            int middle = (inside + limit) >>> 1;
            (inside, limit) = entries[middle].Path.IsInside(folder) ? (middle, limit) : (inside, middle);
        }

        return limit;
    }

    /// <summary>Chains each child to the one before it that has the same name but for case. False when there is none.</summary>
    private bool LinkAlikeChildren()
    {
        int size = (int)BitOperations.RoundUpToPowerOf2((uint)(childCount * 2) + 1);
        if (size > buckets.Length)
        {
            buckets = new int[size];
        }

        buckets.AsSpan(0, size).Fill(NoNode);
        bool any = false;
        for (int i = 0; i < childCount; i++)
        {
            ref var child = ref children[i];
            int slot = child.Hash & (size - 1);
            for (; buckets[slot] != NoNode; slot = (slot + 1) & (size - 1))
            {
                ref var other = ref children[buckets[slot]];
                if (other.Hash == child.Hash && CaseFolding.Same(other.Path.Name, child.Path.Name))
                {
                    child.Earlier = buckets[slot];
                    other.IsShadowed = any = true;
                    break;
                }
            }

            buckets[slot] = i;
        }

        return any;
    }

    private void Settle(int last)
    {
        List<Node> folders = [];
        List<int> losers = [];
        bool inFocus = false;
        for (int i = last; i != NoNode; i = children[i].Earlier)
        {
            inFocus |= IsInFocus(children[i]);
            if (children[i].IsFolder)
            {
                folders.Add(children[i]);
            }
            else
            {
                losers.Add(children[i].Start);
            }
        }

        if (!inFocus)
        {
            return;
        }

        var winner = folders.Count > 0 ? folders[0] : children[last];
        folders.Reverse();
        losers.Reverse();
        losers.Remove(winner.Start);

        // Below merged folders the same name meets itself, which is no further spelling.
        GitPath[] merged = [.. folders.Select(folder => folder.Path).Where(path => !path.Name.SequenceEqual(winner.Path.Name))];
        if (losers.Count > 0 || merged.Length > 0)
        {
            found.Add(new Collision(winner.Path, [.. losers], merged));
        }

        if (folders.Count > 0)
        {
            pending.Push([.. folders]);
        }
    }

    private bool IsInFocus(in Node node) => node.IsFolder ? SortedPaths.AnyInside(focus, node.Path) : SortedPaths.Contains(focus, node.Path);

    /// <summary>A file, or a folder with the range of entries below it.</summary>
    private struct Node
    {
        public GitPath Path;
        public int Start;
        public int End;
        public int Hash;
        public int Earlier;
        public bool IsFolder;

        /// <summary>A later sibling has the same name but for case, and stands for the group.</summary>
        public bool IsShadowed;
    }
}
