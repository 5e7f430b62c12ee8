namespace ParallelCheckout.FileSystem;

/// <summary>
/// A folder that a command fills from nothing. Unless it is kept, it ends as it began: empty, or not there.
/// </summary>
internal sealed class NewFolder : IDisposable
{
    private readonly bool existed;
    private bool isKept;

    public NewFolder(string path)
        : this(path, Directory.Exists(path)) => RequireFree(path);

    private NewFolder(string path, bool existed) => (Path, this.existed) = (path, existed);

    public string Path { get; }

    public static NewFolder JustMade(string path) => new(path, existed: false);

    public static NewFolder Temporary() =>
        JustMade(HostPaths.Real(Directory.CreateTempSubdirectory("pcheckout-").FullName));

    public static void RequireFree(string path)
    {
        if (File.Exists(path) || (Directory.Exists(path) && Directory.EnumerateFileSystemEntries(path).Any()))
        {
            throw CheckoutException.Fatal($"{GitPhrases.Exists(path)} and is not an empty folder; choose another.");
        }
    }

    /// <summary>Removes a folder with all that is in it, following no link.</summary>
    public static void Delete(string path) => JustMade(path).Dispose();

    public void Keep() => isKept = true;

    public void Dispose()
    {
        if (isKept || !Directory.Exists(Path))
        {
            return;
        }

        Empty(Path);
        if (!existed)
        {
            Directory.Delete(Path);
        }
    }

    // Directory.Delete stops at git's read-only objects on Windows, and at names that are not UTF-8 elsewhere.
    private static void Empty(string path)
    {
        using var files = WorkTrees.Open(path);
        List<GitPath> folders = [default];
        for (int i = 0; i < folders.Count; i++)
        {
            foreach (var (name, kind) in files.List(folders[i]))
            {
                if (kind == FileKind.Folder)
                {
                    folders.Add(folders[i].Child(name));
                }
                else
                {
                    files.Remove(folders[i].Child(name));
                }
            }
        }

        for (int i = folders.Count - 1; i > 0; i--)
        {
            files.RemoveFolder(folders[i]);
        }
    }
}
