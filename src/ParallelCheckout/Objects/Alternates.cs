using System.Text;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Objects;

/// <summary>The object folders that a repository borrows from, through objects/info/alternates.</summary>
internal static class Alternates
{
    /// <summary>Git stops following them here too.</summary>
    private const int Deepest = 5;

    /// <summary>The folder itself, then each alternate once.</summary>
    public static List<string> Of(string objectsDirectory)
    {
        List<string> found = [];
        Add(objectsDirectory, 0, found);
        string borrowed = Host.RepositoryVariable("GIT_ALTERNATE_OBJECT_DIRECTORIES") ?? "";
        foreach (string directory in borrowed.Split(Path.PathSeparator, StringSplitOptions.RemoveEmptyEntries))
        {
            Add(directory, 1, found);
        }

        return found;
    }

    private static void Add(string directory, int depth, List<string> found)
    {
        directory = Path.TrimEndingDirectorySeparator(Path.GetFullPath(directory));
        if (found.Contains(directory) || (depth > 0 && !Directory.Exists(directory)))
        {
            return;
        }

        found.Add(directory);
        string list = Path.Join(directory, "info", "alternates");
        if (depth > Deepest || OwnFiles.Read(list) is not { } content)
        {
            return;
        }

        foreach (string line in Encoding.UTF8.GetString(content).Split('\r', '\n'))
        {
            if (line.Length > 0 && line[0] != '#')
            {
                Add(Path.Combine(directory, line), depth + 1, found);
            }
        }
    }
}
