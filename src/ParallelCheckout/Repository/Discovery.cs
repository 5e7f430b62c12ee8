using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.FileSystem.Windows;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;

namespace ParallelCheckout.Repository;

/// <summary>A git directory and the way to it.</summary>
/// <param name="Folder">
/// The folder whose <c>.git</c> led there; null when the git directory was met or named itself.
/// </param>
internal sealed record Discovered(string GitDirectory, string CommonDirectory, string? Folder)
{
    /// <summary>
    /// A file names this server on the way. It has not been contacted, as Windows would send it the user's credentials,
    /// and the two directories are only what the files say.
    /// </summary>
    public string? UnvisitedServer { get; init; }
}

/// <summary>Finds git directories on disk, reading none of their settings.</summary>
internal static class Discovery
{
    public const string DotGit = ".git";

    private const string LinkPrefix = "gitdir: ";

    /// <summary>
    /// Looks in the folder and its parents, short of those in GIT_CEILING_DIRECTORIES and those on another file system.
    /// </summary>
    public static Discovered? Upward(string start)
    {
        for (string? folder = start; folder is not null; folder = Path.GetDirectoryName(folder))
        {
            if (folder != start && IsOutOfReach(folder, start))
            {
                break;
            }

            if ((InWorkTree(folder) ?? At(folder)) is { } found)
            {
                return found;
            }
        }

        return null;
    }

    /// <summary>The repository of the work tree that begins in this very folder.</summary>
    public static Discovered? InWorkTree(string folder) =>
        At(Path.Join(folder, DotGit)) is { } found ? found with { Folder = folder } : null;

    /// <summary>The git directory that is at the path, or that the file at the path points to.</summary>
    public static Discovered? At(string path)
    {
        if (TextFiles.ReadLine(path) is not { } link)
        {
            return AsGitDirectory(path);
        }

        if (!link.StartsWith(LinkPrefix, StringComparison.Ordinal))
        {
            throw NoGitDirectory(path);
        }

        string target = Path.Combine(Path.GetDirectoryName(path)!, link[LinkPrefix.Length..]);
        return Unvisited(path, target, target) ?? AsGitDirectory(target) ?? throw NoGitDirectory(path);
    }

    /// <summary>Goes on to the server, once the user is known to trust the repository.</summary>
    public static Discovered Visit(Discovered found) => found.UnvisitedServer is null
        ? found
        : (AsGitDirectory(found.GitDirectory, isTrusted: true) ?? throw NoGitDirectory(Path.Join(found.Folder, DotGit)))
            with
        { Folder = found.Folder };

    /// <summary>Writes the <c>.git</c> file that leads from a work tree to its git directory.</summary>
    public static void Link(string workTree, string gitDirectory)
    {
        string file = Path.Join(workTree, DotGit);

        // One that is there already is written over, so that no kill leaves the files without their repository.
        using (var link = new FileStream(file, FileMode.OpenOrCreate, FileAccess.Write, FileShare.Read, bufferSize: 0))
        {
            link.Write(Encoding.UTF8.GetBytes($"{LinkPrefix}{HostPaths.Slashed(gitDirectory)}\n"));
            link.SetLength(link.Position);
        }

        if (OperatingSystem.IsWindows())
        {
            File.SetAttributes(file, File.GetAttributes(file) | FileAttributes.Hidden);
        }
    }

    private static bool IsOutOfReach(string folder, string start)
    {
        string[] ceilings = (Environment.GetEnvironmentVariable("GIT_CEILING_DIRECTORIES") ?? "")
            .Split(Path.PathSeparator);
        return Array.Exists(
            ceilings, ceiling => Path.IsPathFullyQualified(ceiling) && HostPaths.Same(HostPaths.Real(ceiling), folder))
            || (!OperatingSystem.IsWindows()
                && Volume(folder) != Volume(start)
                && !GitConfig.IsVariableOn("GIT_DISCOVERY_ACROSS_FILESYSTEM"));

        static ulong? Volume(string path)
        {
            using var files = WorkTrees.Open(path);
            return files.Identify(default)?.Volume;
        }
    }

    private static CheckoutException NoGitDirectory(string file) => CheckoutException.Fatal(
        $"'{file}' does not point to a git directory; if the repository has moved, run 'git worktree repair' in it.");

    /// <summary>Null unless the way from the file to the common directory leads to another server.</summary>
    private static Discovered? Unvisited(string file, string gitDirectory, string common)
    {
        string? server = OperatingSystem.IsWindows() ? WindowsPaths.Server(common) : null;
        return server is null || server.Equals(WindowsPaths.Server(file), StringComparison.OrdinalIgnoreCase)
            ? null
            : new Discovered(gitDirectory, common, null) { UnvisitedServer = server };
    }

    private static Discovered? AsGitDirectory(string folder, bool isTrusted = false)
    {
        if (!File.Exists(Path.Join(folder, RefNames.Head)))
        {
            return null;
        }

        folder = HostPaths.Real(folder);
        string common = folder;
        if (TextFiles.ReadLine(Path.Join(folder, "commondir")) is { } shared)
        {
            common = Path.Combine(folder, shared);
            if (!isTrusted && Unvisited(folder, folder, common) is { } unvisited)
            {
                return unvisited;
            }

            common = HostPaths.Real(common);
        }

        bool hasObjects = Directory.Exists(Path.Join(common, "objects"))
            || Host.RepositoryVariable("GIT_OBJECT_DIRECTORY") is not null;
        return hasObjects && Directory.Exists(Path.Join(common, "refs")) ? new Discovered(folder, common, null) : null;
    }
}
