namespace ParallelCheckout.FileSystem;

/// <summary>
/// Repeats a request that fails because another program holds the name; only the worker that made it waits.
/// Removals pass straight through, since their caller has other work to do meanwhile.
/// </summary>
internal sealed class RetryingWorkTree(IWorkTree disk, HeldFileRetry retry) : IWorkTree
{
    public string Root => disk.Root;

    public bool ListsStatus => disk.ListsStatus;

    public IWorkTree Fork() => new RetryingWorkTree(disk.Fork(), retry);

    public FileStatus Stat(GitPath path) => disk.Stat(path);

    public FileId? Identify(GitPath path) => disk.Identify(path);

    public List<FolderEntry> List(GitPath folder) => Insist(folder, static (files, path) => files.List(path));

    public Stream? OpenRead(GitPath path) => Insist(path, static (files, path) => files.OpenRead(path));

    public int TryReadStart(GitPath path, Span<byte> buffer) => disk.TryReadStart(path, buffer);

    public byte[] ReadLink(GitPath path) => disk.ReadLink(path);

    public NewFile CreateFile(GitPath path, bool executable) => executable
        ? Insist(path, static (files, path) => files.CreateFile(path, executable: true))
        : Insist(path, static (files, path) => files.CreateFile(path, executable: false));

    public StatData CreateLink(GitPath path, ReadOnlySpan<byte> target, LinkKind kind)
    {
        byte[] text = target.ToArray();
        return Insist(path, (files, path) => files.CreateLink(path, text, kind));
    }

    public bool CreateFolder(GitPath path) => Insist(path, static (files, path) => files.CreateFolder(path));

    public void Remove(GitPath path) => disk.Remove(path);

    public bool RemoveFolder(GitPath path) => disk.RemoveFolder(path);

    public void Rename(GitPath from, GitPath to) => Insist(from, (files, path) =>
    {
        files.Rename(path, to);
        return true;
    });

    public void Dispose() => disk.Dispose();

    private T Insist<T>(GitPath path, Func<IWorkTree, GitPath, T> request) => retry.Insist(disk, path, request);
}
