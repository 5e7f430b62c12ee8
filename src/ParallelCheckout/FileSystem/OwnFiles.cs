using ParallelCheckout.FileSystem.Windows;

namespace ParallelCheckout.FileSystem;

/// <summary>
/// Reads, renames and removes the files that git and pcheckout keep for themselves: refs, the index, the journal.
/// On Windows an editor or a virus scanner that has one open can stop that, so each request waits for it.
/// </summary>
internal static class OwnFiles
{
    /// <summary>The most that a state file may hold. A rebase of half a million commits stays below it.</summary>
    public const int StateLimitBytes = 64 << 20;

    /// <summary>For the few that grow with the repository, such as packed-refs.</summary>
    public const int ListLimitBytes = 1 << 30;

    /// <summary>Null when there is no such file. One that is past the limit is refused unread.</summary>
    public static byte[]? Read(string file, int limitBytes = StateLimitBytes)
    {
        using var stream = TryOpen(file);
        return stream is null ? null : TryRead(stream, limitBytes) ?? throw CheckoutException.Fatal(
            $"'{file}' is larger than the {limitBytes >> 20} MiB that pcheckout reads of such a file. "
            + "If it is damaged, repair or remove it; if not, use git here.");
    }

    /// <summary>Null when it holds more than the limit.</summary>
    public static byte[]? TryRead(Stream stream, int limitBytes)
    {
        // A pipe or a device has no length to go by.
        long length = stream.CanSeek ? stream.Length : 0;
        byte[] content = [];
        for (long room = length > 0 ? length : 256; room <= limitBytes; room *= 2)
        {
            int known = content.Length;
            Array.Resize(ref content, (int)room);
            int count = known + stream.ReadAtLeast(content.AsSpan(known), (int)room - known, throwOnEndOfStream: false);
            if (count < room || length > 0)
            {
                return count < room ? content[..count] : content;
            }
        }

        return null;
    }

    /// <summary>Null when there is no such file. Asking first is far cheaper than an exception.</summary>
    public static FileStream? TryOpen(string file)
    {
        try
        {
            // On Windows a reader that shares less fails while git renames the file into place, or makes git fail.
            const FileShare Everything = FileShare.ReadWrite | FileShare.Delete;
            return File.Exists(file) ? new(file, FileMode.Open, FileAccess.Read, Everything, bufferSize: 0) : null;
        }
        catch (IOException gone) when (gone is FileNotFoundException or DirectoryNotFoundException)
        {
            return null;
        }
    }

    /// <summary>
    /// A new file, with the mode less the umask. FileMode.Create would cut it to no length, and ext4 sends such a file
    /// to the disk as it closes, however soon it is removed again.
    /// </summary>
    public static FileStream Create(string file, UnixFileMode? mode, int bufferBytes = 0)
    {
        var options = new FileStreamOptions
        {
            Mode = FileMode.CreateNew,
            Access = FileAccess.Write,
            Share = FileShare.Read | FileShare.Delete,
            BufferSize = bufferBytes,
        };
        if (!OperatingSystem.IsWindows())
        {
            options.UnixCreateMode = mode;
        }

        return new FileStream(file, options);
    }

    /// <summary>The files at any depth of a folder, which need not exist.</summary>
    public static IEnumerable<string> Below(string folder) =>
        Directory.Exists(folder) ? Directory.EnumerateFiles(folder, "*", SearchOption.AllDirectories) : [];

    /// <summary>Git locks and replaces the file that a link leads to, and the link stays.</summary>
    public static string Followed(string file)
    {
        for (int depth = 0; depth < 5 && new FileInfo(file).LinkTarget is { } target; depth++)
        {
            file = Path.GetFullPath(target, HostPaths.Real(FolderOf(file)));
        }

        return file;
    }

    /// <summary>Renames one over another in one step.</summary>
    public static void Replace(string source, string destination, HeldFileRetry? retry = null) =>
        Move(source, destination, NameInUse.Replace, retry);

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
    public static void MoveFolder(string source, string destination) => Move(source, destination, NameInUse.Fail, null);

    /// <summary>Does nothing if the file is not there.</summary>
    public static void Delete(string file, HeldFileRetry? retry = null)
    {
        if (!File.Exists(file))
        {
            return;
        }

        if (OperatingSystem.IsWindows())
        {
            OnWindows(file, retry, (folder, name) => folder.Remove(name));
        }
        else
        {
            File.Delete(file);
        }
    }

    private static void Move(string source, string destination, NameInUse taken, HeldFileRetry? retry)
    {
        if (OperatingSystem.IsWindows())
        {
            OnWindows(source, retry, (folder, name) => folder.Move(name, Path.GetFullPath(destination), taken));
        }
        else if (taken == NameInUse.Replace)
        {
            File.Move(source, destination, overwrite: true);
        }
        else
        {
            Directory.Move(source, destination);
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
