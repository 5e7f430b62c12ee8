using ParallelCheckout.FileSystem.Unix;
using ParallelCheckout.FileSystem.Windows;

namespace ParallelCheckout.FileSystem;

/// <summary>
/// Whether new names that start with a dot get Windows' hidden attribute, as with <c>core.hideDotFiles=true</c>.
/// </summary>
internal enum DotFiles
{
    Visible,
    Hidden,
}

internal static class WorkTrees
{
    /// <summary>
    /// Opens an existing folder. The root itself may be reached through links. Forks outlive the instance
    /// that they came from.
    /// </summary>
    public static IWorkTree Open(string absoluteRoot, DotFiles dotFiles = DotFiles.Visible) =>
        OperatingSystem.IsWindows()
            ? WindowsWorkTree.Open(absoluteRoot, dotFiles)
            : UnixWorkTree.Open(absoluteRoot, Lookup.WholePath);

    /// <summary>
    /// Whether the path can only name something below the root. Trees are vetted long before this, so it is a second
    /// line of defence; on a path that fails it, nothing exists and nothing can be created.
    /// </summary>
    /// <param name="vetted">The length of the leading folders that have passed this test before.</param>
    public static bool StaysInside(GitPath path, int vetted = 0)
    {
        var rest = path.Span[vetted..];
        while (rest.IndexOfAny(GitPath.Separator, (byte)0) is var end and >= 0)
        {
            if (rest[end] == 0 || !IsName(rest[..end]))
            {
                return false;
            }

            rest = rest[(end + 1)..];
        }

        return path.IsRoot || IsName(rest);
    }

    private static bool IsName(ReadOnlySpan<byte> name) => name is not ([] or [(byte)'.'] or [(byte)'.', (byte)'.']);
}
