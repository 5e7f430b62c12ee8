namespace ParallelCheckout.Patterns;

[Flags]
internal enum PathspecMagic
{
    None = 0,
    Top = 1,
    Literal = 2,
    Glob = 4,
    IgnoreCase = 8,
    Exclude = 16,
}

/// <summary>One argument of a <see cref="Pathspec"/>, resolved against the top of the work tree.</summary>
internal sealed class PathspecItem
{
    private readonly byte[] text;
    private readonly PathspecMagic magic;
    private readonly GlobOptions options;

    // The start folder is not part of what the user typed: it holds no wildcards and keeps its case.
    private readonly int prefixLength;
    private readonly int literalLength;

    public PathspecItem(int position, byte[] text, int prefixLength, PathspecMagic magic)
    {
        (Position, this.text, this.prefixLength, this.magic) = (position, text, prefixLength, magic);
        options = (Has(PathspecMagic.Glob) ? GlobOptions.PathName : default)
            | (Has(PathspecMagic.IgnoreCase) ? GlobOptions.IgnoreCase : default);
        int wildcard = Has(PathspecMagic.Literal) ? -1 : text.AsSpan(prefixLength).IndexOfAny(Glob.Special);
        literalLength = wildcard < 0 ? text.Length : prefixLength + wildcard;
        Required = wildcard < 0 ? default : BytePairs.RequiredBy(text.AsSpan(literalLength));
    }

    /// <summary>The argument's place on the command line, or -1 for one that is implied.</summary>
    public int Position { get; }

    /// <summary>What every match holds.</summary>
    public BytePairs Required { get; }

    public bool HasWildcards => literalLength < text.Length;

    public bool Excludes => Has(PathspecMagic.Exclude);

    /// <summary>Every match is this path or lies below it, letter case aside.</summary>
    public ReadOnlySpan<byte> Anchor => literalLength == text.Length
        ? text.AsSpan().TrimEnd(GitPath.Separator)
        : text.AsSpan(0, Math.Max(text.AsSpan(0, literalLength).LastIndexOf(GitPath.Separator), 0));

    /// <summary>
    /// The depth limit counts folders below a name; as in git, it does not hold for a match by wildcard.
    /// </summary>
    public bool Matches(ReadOnlySpan<byte> path, bool isFolder, int maxDepth)
    {
        // A name with wildcard characters in it also matches itself.
        if (StartsAlike(path, text.Length))
        {
            var rest = path[text.Length..];
            if (rest.IsEmpty || text is [] or [.., GitPath.Separator] || rest[0] == GitPath.Separator)
            {
                return maxDepth < 0 || rest.TrimStart(GitPath.Separator).Count(GitPath.Separator) <= maxDepth;
            }
        }
        else if (isFolder
            && text.Length == path.Length + 1
            && text[^1] == GitPath.Separator
            && StartsAlike(path, path.Length))
        {
            return true;
        }

        return HasWildcards
            && StartsAlike(path, literalLength)
            && Glob.IsMatch(text.AsSpan(literalLength), path[literalLength..], options);
    }

    private bool Has(PathspecMagic flag) => (magic & flag) != 0;

    private bool StartsAlike(ReadOnlySpan<byte> path, int length)
    {
        int exact = Math.Min(prefixLength, length);
        return path.Length >= length
            && path.StartsWith(text.AsSpan(0, exact))
            && Glob.SameText(path[exact..length], text.AsSpan(exact..length), options);
    }
}
