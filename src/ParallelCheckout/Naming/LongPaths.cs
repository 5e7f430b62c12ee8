using System.Text;

namespace ParallelCheckout.Naming;

/// <summary>Windows' classic path limits, which git keeps to unless <c>core.longpaths</c> is set.</summary>
internal static class LongPaths
{
    /// <summary>In UTF-16 units, from the drive letter on.</summary>
    public const int MaxFileLength = 259;

    /// <summary>A new folder must leave room for an 8.3 name.</summary>
    private const int MaxFolderLength = 247;

    /// <summary>
    /// Whether git cannot reach the path in a work tree whose own path has <paramref name="rootLength"/> characters.
    /// </summary>
    public static bool IsTooLong(GitPath path, int rootLength) =>
        rootLength + 1 + path.Length > MaxFolderLength && rootLength > LongestRoot(path);

    /// <summary>
    /// The longest work-tree path under which git can still create this one; negative when there is none.
    /// </summary>
    public static int LongestRoot(GitPath path) => Math.Min(
        MaxFileLength - 1 - Encoding.UTF8.GetCharCount(path.Span),
        MaxFolderLength - 1 - Encoding.UTF8.GetCharCount(path.Parent.Span));
}
