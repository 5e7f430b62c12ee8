using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Submodules;

/// <summary>The folders of submodules' repositories that are about to be downloaded.</summary>
internal static class SubmoduleStorage
{
    /// <summary>
    /// Tries all the folders before any download starts. The volume then shows if two names are one folder or one
    /// lies in another, under whatever spelling, where one repository's files could pass for the other's hooks.
    /// </summary>
    public static void Try(List<(Submodule Submodule, string GitDirectory)> wanted)
    {
        wanted.ForEach(place => RemoveUnused(place.GitDirectory));
        List<NewFolder> tried = [];
        try
        {
            foreach (var (submodule, gitDirectory) in wanted)
            {
                tried.Add(Path.Exists(gitDirectory)
                    ? throw SubmoduleMap.Hostile(submodule, "would be stored in the place of something else")
                    : NewFolder.JustMade(Directory.CreateDirectory(gitDirectory).FullName));
            }

            if (wanted.Find(place => !IsEmptyFolder(place.GitDirectory)).Submodule is { } outer)
            {
                throw SubmoduleMap.Hostile(outer, "is named so that one lies inside the repository of another");
            }
        }
        finally
        {
            // Git insists on making them itself. The folders above them stay, and so keep their names.
            tried.ForEach(folder => folder.Dispose());
        }
    }

    /// <summary>A kill can leave a folder that was only tried, which git would take for a repository.</summary>
    public static void RemoveUnused(string gitDirectory)
    {
        if (IsEmptyFolder(gitDirectory))
        {
            Directory.Delete(gitDirectory);
        }
    }

    private static bool IsEmptyFolder(string path) =>
        Directory.Exists(path) && !Directory.EnumerateFileSystemEntries(path).Any();
}
