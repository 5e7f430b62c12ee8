namespace ParallelCheckout.Benchmarks;

/// <summary>A new folder inside the one that the user named. Nothing outside it is written or deleted.</summary>
internal sealed class Scratch(string parent) : IDisposable
{
    private readonly string root = Directory.CreateDirectory(
        Path.Combine(parent, $"pcheckout-bench-{Guid.NewGuid():N}"[..24])).FullName;

    public static IEnumerable<FileSystemInfo> Walk(DirectoryInfo folder) => folder.EnumerateFileSystemInfos()
        .SelectMany(item => item is DirectoryInfo { LinkTarget: null } inner ? Walk(inner) : [item]);

    public static void Delete(string folder)
    {
        // Git's objects are read-only, which on Windows forbids deleting them.
        foreach (var file in OperatingSystem.IsWindows()
            ? Walk(new DirectoryInfo(folder)).Where(item => item.Attributes.HasFlag(FileAttributes.ReadOnly))
            : [])
        {
            file.Attributes &= ~FileAttributes.ReadOnly;
        }

        Directory.Delete(folder, recursive: true);
    }

    public string Folder(string name) => Directory.CreateDirectory(Path.Combine(root, name)).FullName;

    public void Dispose() => Delete(root);
}
