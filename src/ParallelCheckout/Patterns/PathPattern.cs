namespace ParallelCheckout.Patterns;

/// <summary>One pattern of an ignore, attributes or sparse-checkout file, without its '!'. Immutable.</summary>
internal sealed class PathPattern
{
    private readonly byte[] glob;
    private readonly GlobOptions options;
    private readonly bool foldersOnly;

    // Most patterns are a name or "*.ext", and most paths fail on the plain text at one end.
    private readonly int plainHead;
    private readonly int plainTail;

    public PathPattern(ReadOnlySpan<byte> text, bool ignoreCase)
    {
        foldersOnly = text.EndsWith(GitPath.Separator);
        text = foldersOnly ? text[..^1] : text;
        options = (text.Contains(GitPath.Separator) ? GlobOptions.PathName : 0)
            | (ignoreCase ? GlobOptions.IgnoreCase : 0);
        glob = (text.StartsWith(GitPath.Separator) ? text[1..] : text).ToArray();
        plainHead = glob.AsSpan().IndexOfAny(Glob.Special) is >= 0 and int special ? special : glob.Length;
        plainTail = glob.Length - 1 - Math.Max(
            glob.AsSpan().LastIndexOfAny(Glob.Special), glob.AsSpan().LastIndexOfAny("]/"u8));

        // The byte after a backslash has its own rule for case.
        plainTail -= plainTail > 0 && plainTail < glob.Length && glob[^(plainTail + 1)] == '\\' ? 1 : 0;
    }

    /// <summary>The last byte of every path that matches, in lower case; -1 when it may be any.</summary>
    public int LastByte => plainTail > 0 ? Glob.Lower(glob[^1]) : -1;

    /// <param name="relative">The path from the folder that holds the pattern's file.</param>
    /// <param name="name">Its last component.</param>
    /// <param name="isFolder">Whether a folder is at the path.</param>
    public bool Matches(ReadOnlySpan<byte> relative, ReadOnlySpan<byte> name, bool isFolder)
    {
        var text = (options & GlobOptions.PathName) != 0 ? relative : name;
        return (isFolder || !foldersOnly)
            && text.Length >= Math.Max(plainHead, plainTail)
            && Glob.SameText(text[^plainTail..], glob.AsSpan(glob.Length - plainTail), options)
            && Glob.SameText(text[..plainHead], glob.AsSpan(0, plainHead), options)
            && ((plainTail == glob.Length - 1 && glob[0] == '*' && (options & GlobOptions.PathName) == 0)
                || Glob.IsMatch(glob, text, options));
    }
}
