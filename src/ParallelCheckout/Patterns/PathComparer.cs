namespace ParallelCheckout.Patterns;

/// <summary>Compares paths byte for byte, or but for ASCII case where the options say so.</summary>
internal sealed class PathComparer(GlobOptions options) : IEqualityComparer<GitPath>
{
    public bool Equals(GitPath x, GitPath y) => Glob.SameText(x.Span, y.Span, options);

    public int GetHashCode(GitPath path)
    {
        int hash = 0;
        foreach (byte b in path.Span)
        {
            hash = (hash * 31) + Glob.Lower(b);
        }

        return hash;
    }
}
