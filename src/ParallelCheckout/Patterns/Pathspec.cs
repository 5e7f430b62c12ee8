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
    // Ignoring case only widens the set of candidates.
    private readonly Dictionary<GitPath, List<PathspecItem>> byAnchor = new(new PathComparer(GlobOptions.IgnoreCase));
    private readonly HashSet<GitPath> foldersAboveAnchors = new(new PathComparer(GlobOptions.IgnoreCase));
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
        for (var above = path; ; above = above.Parent)
        {
            if (above.Length <= longestAnchor && byAnchor.TryGetValue(above, out var items))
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
    public bool MayMatchInside(GitPath folder) => folder.IsRoot
        || foldersAboveAnchors.Contains(folder)
        || folder.Folders().Append(folder).Append(default).Any(above =>
            byAnchor.TryGetValue(above, out var items) && items.Exists(item => !item.Excludes));

    private void Add(PathspecItem item)
    {
        var anchor = new GitPath(item.Anchor.ToArray());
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

        foldersAboveAnchors.UnionWith(anchor.Folders());
    }
}
