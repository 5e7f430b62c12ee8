using System.Text;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Patterns;

/// <summary>What a command means when no argument names a path to include.</summary>
internal enum PathspecDefault
{
    WholeTree,
    StartFolder,
}

/// <summary>
/// The paths that a command's arguments select, by git's rules. Arguments are filed under the folder or file that
/// they start with, so a path is compared only with those that can match it. Any thread may call.
/// </summary>
internal sealed class Pathspec
{
    // Keys hold one char for each byte. Ignoring their case only widens the set of candidates.
    private readonly Dictionary<string, List<PathspecItem>> byAnchor = new(StringComparer.OrdinalIgnoreCase);
    private readonly HashSet<string> foldersAboveAnchors = new(StringComparer.OrdinalIgnoreCase);
    private readonly List<int> exclusions = [];
    private readonly int maxDepth;
    private int longestAnchor;
    private bool hasWildcards;

    private Pathspec(int maxDepth) => this.maxDepth = maxDepth;

    /// <summary>Whether no argument was given.</summary>
    public bool IsEmpty { get; private init; }

    /// <param name="arguments">The pathspecs as the user typed them.</param>
    /// <param name="prefix">The folder that they are relative to.</param>
    /// <param name="workTree">What absolute paths must lie in; null in a bare repository.</param>
    /// <param name="fallback">What is included when the arguments only exclude, or there are none.</param>
    /// <param name="maxDepth">How many folders deep to go below each named one; negative for no limit.</param>
    public static Pathspec Parse(
        IReadOnlyList<string> arguments,
        GitPath prefix,
        string? workTree,
        PathspecDefault fallback = PathspecDefault.WholeTree,
        int maxDepth = -1)
    {
        var pathspec = new Pathspec(maxDepth) { IsEmpty = arguments.Count == 0 };
        var parser = new PathspecParser(prefix, workTree);
        for (int i = 0; i < arguments.Count; i++)
        {
            pathspec.Add(parser.Parse(arguments[i], i));
        }

        if (pathspec.exclusions.Count == arguments.Count)
        {
            byte[] folder = fallback == PathspecDefault.StartFolder ? prefix.Child([]).Span.ToArray() : [];
            pathspec.Add(new PathspecItem(-1, folder, folder.Length, PathspecMagic.Literal));
        }

        return pathspec;
    }

    /// <summary>Fails on magic that only git has, which a command's route must know.</summary>
    public static void RequireSupported(IEnumerable<string> arguments)
    {
        foreach (string argument in arguments)
        {
            PathspecParser.ReadMagic(argument);
        }
    }

    /// <summary>The mode matters for a submodule, which also answers to its name with a final slash.</summary>
    public bool Matches(GitPath path, EntryMode mode = EntryMode.File) => Matches(path, [], mode);

    /// <summary>
    /// Also sets the flag of each argument that names the path, even when another excludes it.
    /// An exclusion need not match anything, so its flag is always set.
    /// </summary>
    public bool Matches(GitPath path, Span<bool> hits, EntryMode mode = EntryMode.File)
    {
        if (exclusions.Count > 0 && !hits.IsEmpty && !hits[exclusions[0]])
        {
            foreach (int position in exclusions)
            {
                hits[position] = true;
            }
        }

        bool included = false, excluded = false;
        bool isFolder = mode is EntryMode.Submodule or EntryMode.Tree;
        var pairs = hasWildcards ? BytePairs.In(path.Span) : default;
        var anchors = byAnchor.GetAlternateLookup<ReadOnlySpan<char>>();
        Span<char> key = path.Length <= 256 ? stackalloc char[256] : new char[path.Length];
        Encoding.Latin1.GetChars(path.Span, key);
        for (var above = path; ; above = above.Parent)
        {
            if (above.Length <= longestAnchor && anchors.TryGetValue(key[..above.Length], out var items))
            {
                foreach (var item in items)
                {
                    if (pairs.Includes(item.Required) && item.Matches(path.Span, isFolder, maxDepth))
                    {
                        excluded |= item.Excludes;
                        included |= !item.Excludes;
                        if (item.Position >= 0 && !hits.IsEmpty)
                        {
                            hits[item.Position] = true;
                        }
                    }
                }
            }

            if (above.IsRoot)
            {
                return included && !excluded;
            }
        }
    }

    /// <summary>False only when no path below the folder can match.</summary>
    public bool MayMatchInside(GitPath folder)
    {
        for (var above = folder; ; above = above.Parent)
        {
            if (byAnchor.TryGetValue(Key(above.Span), out var items) && items.Exists(item => !item.Excludes))
            {
                return true;
            }

            if (above.IsRoot)
            {
                return folder.IsRoot || foldersAboveAnchors.Contains(Key(folder.Span));
            }
        }
    }

    private static string Key(ReadOnlySpan<byte> path) => Encoding.Latin1.GetString(path);

    private void Add(PathspecItem item)
    {
        string anchor = Key(item.Anchor);
        if (!byAnchor.TryGetValue(anchor, out var items))
        {
            byAnchor[anchor] = items = [];
        }

        items.Add(item);
        hasWildcards |= item.HasWildcards;
        longestAnchor = Math.Max(longestAnchor, anchor.Length);
        if (item.Excludes)
        {
            exclusions.Add(item.Position);
            return;
        }

        for (int slash = anchor.IndexOf('/'); slash >= 0; slash = anchor.IndexOf('/', slash + 1))
        {
            foldersAboveAnchors.Add(anchor[..slash]);
        }
    }
}
