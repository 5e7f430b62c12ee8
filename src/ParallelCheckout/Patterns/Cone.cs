namespace ParallelCheckout.Patterns;

/// <summary>
/// Sparse rules in cone mode: some folders whole, and the files that lie directly in the root or in a folder above
/// them. See https://git-scm.com/docs/git-sparse-checkout#_internalscone_pattern_set. Immutable.
/// </summary>
internal sealed class Cone
{
    private readonly HashSet<GitPath> whole;
    private readonly HashSet<GitPath> parents;
    private bool everything;

    public Cone(IEnumerable<GitPath> folders, bool ignoreCase)
    {
        var comparer = new PathComparer(ignoreCase ? GlobOptions.IgnoreCase : GlobOptions.None);
        whole = new HashSet<GitPath>(folders, comparer);
        parents = new HashSet<GitPath>(whole.SelectMany(folder => folder.Folders()), comparer);
    }

    /// <summary>The folders that are included whole, sorted.</summary>
    public IEnumerable<GitPath> Folders => whole.Order();

    /// <summary>Null when a line is not of the few shapes that cone mode allows.</summary>
    public static Cone? Parse(ReadOnlySpan<byte> file, bool ignoreCase)
    {
        var cone = new Cone([], ignoreCase);
        List<GitPath> repeated = [];
        foreach (var line in PatternList.Patterns(file))
        {
            if (!cone.TryAdd(line, repeated))
            {
                return null;
            }
        }

        // For git a '!' line takes back only one mention of its folder.
        cone.whole.UnionWith(repeated);
        return cone;
    }

    public bool Includes(GitPath path)
    {
        for (GitPath parent = default, next; !everything && parent.Length < path.Length; parent = next)
        {
            next = path.StepFrom(parent);
            if (whole.Contains(next))
            {
                return true;
            }

            if (!parent.IsRoot && !parents.Contains(parent))
            {
                return false;
            }
        }

        return true;
    }

    /// <summary>Whether the files that lie directly in the folder are included. If not, nothing below it is.</summary>
    public bool Reaches(GitPath folder) => Includes(folder.Child("file"u8));

    /// <summary>The file as git writes it, without the folders that another already covers.</summary>
    public byte[] ToFile()
    {
        List<byte> file = [.. "/*\n!/*/\n"u8];
        foreach (byte[] folder in parents.Where(folder => !IsCovered(folder)).Order().Select(Escape))
        {
            file.AddRange([.. folder, .. "\n!"u8, .. folder, .. "*/\n"u8]);
        }

        foreach (byte[] folder in Folders.Where(folder => !folder.Folders().Any(whole.Contains)).Select(Escape))
        {
            file.AddRange([.. folder, .. "\n"u8]);
        }

        return [.. file];
    }

    private static byte[] Escape(GitPath folder)
    {
        List<byte> text = [GitPath.Separator];
        foreach (byte b in folder.Span)
        {
            text.AddRange(Glob.Special.Contains(b) ? [(byte)'\\', b] : [b]);
        }

        return [.. text, GitPath.Separator];
    }

    /// <summary>Null when the text holds a wildcard, or escapes what needs no escape.</summary>
    private static GitPath? Unescape(ReadOnlySpan<byte> text)
    {
        var plain = new List<byte>();
        for (int i = 0; i < text.Length; i++)
        {
            if (Glob.Special.Contains(text[i])
                && (text[i] != '\\' || ++i == text.Length || !Glob.Special.Contains(text[i])))
            {
                return null;
            }

            plain.Add(text[i]);
        }

        return new GitPath([.. plain]);
    }

    private bool IsCovered(GitPath folder) => whole.Contains(folder) || folder.Folders().Any(whole.Contains);

    private bool TryAdd(ReadOnlySpan<byte> line, List<GitPath> repeated)
    {
        if (line.SequenceEqual("/*"u8) || line.SequenceEqual("!/*/"u8))
        {
            everything = line[0] != '!';
            return true;
        }

        if (line is [(byte)'!', (byte)'/', .. var parent, (byte)'/', (byte)'*', (byte)'/'])
        {
            return Unescape(parent) is { } demoted && whole.Remove(demoted) && parents.Add(demoted);
        }

        if (line is [(byte)'/', .. var name, (byte)'/']
            && Unescape(name) is { IsRoot: false } folder
            && !parents.Contains(folder))
        {
            if (!whole.Add(folder))
            {
                repeated.Add(folder);
            }

            return true;
        }

        return false;
    }
}
