using ParallelCheckout.FileSystem.Windows;

namespace ParallelCheckout.FileSystem;

/// <summary>
/// Renames and removes the files that git and pcheckout keep for themselves: refs, the index, the journal, lists.
/// On Windows an editor or a virus scanner that has one open can stop that, so each request waits for it.
/// </summary>
internal static class OwnFiles
{
    /// <summary>
    /// A new, unbuffered file in place of any old one. FileMode.Create would cut it to no length, and ext4 sends such
    /// a file to the disk as it closes, however soon it is removed again.
    /// </summary>
    public static FileStream Create(string file)
    {
        Delete(file);
        return new FileStream(file, FileMode.CreateNew, FileAccess.Write, FileShare.Read, bufferSize: 0);
    }

    /// <summary>Renames one over another in one step.</summary>
    public static void Replace(string source, string destination, HeldFileRetry? retry = null)
    {
        if (OperatingSystem.IsWindows())
        {
            OnWindows(
                source, retry, (folder, name) => folder.Move(name, Path.GetFullPath(destination), NameInUse.Replace));
        }
        else
        {
            File.Move(source, destination, overwrite: true);
        }
    }

    /// <summary>
    /// Renames a file within its folder, or fails with <see cref="FileError.Exists"/>. File.Move looks and then
    /// renames, which could replace a lock that git took in between.
    /// </summary>
    public static void RenameIfFree(string source, string name, HeldFileRetry? retry = null)
    {
        using var folder = new RetryingWorkTree(WorkTrees.Open(FolderOf(source)), retry ?? HeldFileRetry.Default);
        folder.Rename(NameOf(source), GitPath.From(name));
    }

    /// <summary>The destination must be free.</summary>
    public static void MoveFolder(string source, string destination)
    {
        if (OperatingSystem.IsWindows())
        {
            OnWindows(
                source,
                retry: null,
                (folder, name) => folder.Move(name, Path.GetFullPath(destination), NameInUse.Fail));
        }
        else
        {
            Directory.Move(source, destination);
        }
    }

    /// <summary>Does nothing if the file is not there.</summary>
    public static void Delete(string file, HeldFileRetry? retry = null)
    {
        if (!OperatingSystem.IsWindows())
        {
            File.Delete(file);
        }
        else if (File.Exists(file))
        {
            OnWindows(file, retry, (folder, name) => folder.Remove(name));
        }
    }

    private static void OnWindows(string path, HeldFileRetry? retry, Action<WindowsWorkTree, GitPath> request)
    {
        using var folder = WindowsWorkTree.Open(FolderOf(path), DotFiles.Visible);
        (retry ?? HeldFileRetry.Default).Insist(folder, NameOf(path), (_, name) =>
        {
            request(folder, name);
            return true;
        });
    }

    private static string FolderOf(string path) => Path.GetDirectoryName(Path.GetFullPath(path))!;

    private static GitPath NameOf(string path) => GitPath.From(Path.GetFileName(path));
}
