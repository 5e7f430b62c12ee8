using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Submodules;

/// <summary>
/// The folders of submodules' repositories that are being downloaded. Each goes again unless it is kept.
/// </summary>
internal sealed class SubmoduleStorage : IDisposable
{
    private readonly Dictionary<string, NewFolder> folders = [];

    /// <summary>
    /// Tries all the folders before any download starts. The volume then shows if two names are one folder or one
    /// lies in another, under whatever spelling, where one repository's files could pass for the other's hooks.
    /// </summary>
    public void Reserve(List<(Submodule Submodule, string GitDirectory)> wanted)
    {
        wanted.ForEach(place => RemoveUnused(place.GitDirectory));
        foreach (var (submodule, gitDirectory) in wanted)
        {
            folders[gitDirectory] = Path.Exists(gitDirectory)
                ? throw SubmoduleMap.Hostile(submodule, "would be stored in the place of something else")
                : new NewFolder(gitDirectory);
            Directory.CreateDirectory(gitDirectory);
        }

        foreach (var (submodule, gitDirectory) in wanted)
        {
            if (!IsEmptyFolder(gitDirectory))
            {
                throw SubmoduleMap.Hostile(submodule, "is named so that one lies inside the repository of another");
            }
        }

        // Git insists on making them itself. The folders above them stay, and so keep their names.
        wanted.ForEach(place => Directory.Delete(place.GitDirectory));
    }

    /// <summary>A kill can leave a folder that was only tried, which git would take for a repository.</summary>
    public static void RemoveUnused(string gitDirectory)
    {
        if (IsEmptyFolder(gitDirectory))
        {
            Directory.Delete(gitDirectory);
        }
    }

    public void Keep(string gitDirectory) => folders[gitDirectory].Keep();

    public void Dispose()
    {
        foreach (var folder in folders.Values)
        {
            folder.Dispose();
        }
    }

    private static bool IsEmptyFolder(string path) =>
        Directory.Exists(path) && !Directory.EnumerateFileSystemEntries(path).Any();
}
