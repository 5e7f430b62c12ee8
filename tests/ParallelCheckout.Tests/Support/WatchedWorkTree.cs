using ParallelCheckout.Cli;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.Support;

/// <summary>
/// Calls back before each request to the disk, with its verb and path. The callback may count, wait or throw.
/// </summary>
internal sealed class WatchedWorkTree(IWorkTree disk, Action<string, GitPath> before) : IWorkTree
{
    public string Root => disk.Root;

    /// <summary>Makes listings tell each file's status as on Windows, given the path and its true status.</summary>
    public Func<GitPath, FileStatus, FileStatus>? Listed { get; init; }

    public bool ListsStatus => Listed is not null || disk.ListsStatus;

    public static Func<Session, Session> With(
        Action<string, GitPath> before, Func<GitPath, FileStatus, FileStatus>? listed = null) =>
        session => session with
        {
            Invocation = session.Invocation with
            {
                WrapWorkTree = disk => new WatchedWorkTree(disk, before) { Listed = listed },
            },
        };

    public IWorkTree Fork() => new WatchedWorkTree(disk.Fork(), before) { Listed = Listed };

    public FileStatus Stat(GitPath path) => disk.Stat(Seen("stat", path));

    public FileId? Identify(GitPath path) => disk.Identify(Seen("identify", path));

    public List<FolderEntry> List(GitPath folder) => disk.List(Seen("list", folder)).ConvertAll(entry =>
        Listed is not null && entry.Kind == FileKind.File && folder.Child(entry.Name) is var path
            ? entry with { Status = Listed(path, disk.Stat(path)) }
            : entry);

    public Stream? OpenRead(GitPath path) => disk.OpenRead(Seen("read", path));

    public byte[] ReadLink(GitPath path) => disk.ReadLink(Seen("readlink", path));

    public NewFile CreateFile(GitPath path, bool executable) =>
        new WatchedFile(disk.CreateFile(Seen("create", path), executable), verb => before(verb, path));

    public StatData CreateLink(GitPath path, ReadOnlySpan<byte> target, LinkKind kind) =>
        disk.CreateLink(Seen("link", path), target, kind);

    public bool CreateFolder(GitPath path) => disk.CreateFolder(Seen("mkdir", path));

    public void Remove(GitPath path) => disk.Remove(Seen("remove", path));

    public bool RemoveFolder(GitPath path) => disk.RemoveFolder(Seen("rmdir", path));

    public void Rename(GitPath from, GitPath to) => disk.Rename(Seen("rename", from), to);

    public void Dispose() => disk.Dispose();

    private GitPath Seen(string verb, GitPath path)
    {
        before(verb, path);
        return path;
    }

    private sealed class WatchedFile(NewFile file, Action<string> before) : NewFile
    {
        public override void Write(ReadOnlySpan<byte> buffer)
        {
            before("write");
            file.Write(buffer);
        }

        public override StatData Commit()
        {
            before("close");
            return file.Commit();
        }

        protected override void Dispose(bool disposing)
        {
            file.Dispose();
            base.Dispose(disposing);
        }
    }
}
