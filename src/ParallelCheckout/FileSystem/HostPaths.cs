using ParallelCheckout.FileSystem.Unix;
using ParallelCheckout.FileSystem.Windows;

namespace ParallelCheckout.FileSystem;

/// <summary>Paths of this machine, as opposed to paths in a tree.</summary>
internal static class HostPaths
{
    private static StringComparison Comparison =>
        OperatingSystem.IsLinux() ? StringComparison.Ordinal : StringComparison.OrdinalIgnoreCase;

    /// <summary>The absolute path with every link resolved. The part that does not exist stays as it is.</summary>
    public static string Real(string path)
    {
        if ((OperatingSystem.IsWindows() ? WindowsHost.FinalPath(path) : UnixHost.RealPath(path)) is { } real)
        {
            return real;
        }

        path = Path.TrimEndingDirectorySeparator(Path.GetFullPath(path));
        return Path.GetDirectoryName(path) is { } parent ? Path.Join(Real(parent), Path.GetFileName(path)) : path;
    }

    /// <summary>The path, or the nearest folder above it that exists.</summary>
    public static string Existing(string path) =>
        !Path.Exists(path) && Path.GetDirectoryName(path) is { } parent ? Existing(parent) : path;

    /// <summary>The path as git writes it.</summary>
    public static string Slashed(string path) => path.Replace(Path.DirectorySeparatorChar, '/');

    public static bool Same(string first, string second) => first.Equals(second, Comparison);

    /// <summary>
    /// The rest of a path that lies below the folder, with slashes; null for any other path, the folder included.
    /// </summary>
    public static string? Below(string folder, string path)
    {
        string start = Slashed(folder).TrimEnd('/') + "/";
        path = Slashed(path);
        return path.Length > start.Length && path.StartsWith(start, Comparison) ? path[start.Length..] : null;
    }
}
