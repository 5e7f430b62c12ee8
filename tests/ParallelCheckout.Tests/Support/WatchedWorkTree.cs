using ParallelCheckout.Cli;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.Support;

/// <summary>
/// Calls back before each request to the disk, with its verb and path. The callback may count, wait or throw.
/// </summary>
/// <param name="rewrites">Otherwise every file is removed and created, as one that is in use would be.</param>
internal sealed class WatchedWorkTree(IWorkTree disk, Action<string, GitPath> before, bool rewrites = false) : IWorkTree
{
    public string Root => disk.Root;

    public static Func<Session, Session> With(Action<string, GitPath> before, bool rewrites = false) =>
        session => session with
        {
            Invocation = session.Invocation with { WrapWorkTree = disk => new WatchedWorkTree(disk, before, rewrites) }
        };

    public IWorkTree Fork() => new WatchedWorkTree(disk.Fork(), before, rewrites);

    public FileStatus Stat(GitPath path) => disk.Stat(Seen("stat", path));

    public FileId? Identify(GitPath path) => disk.Identify(Seen("identify", path));

    public List<FolderEntry> List(GitPath folder) => disk.List(Seen("list", folder));

    public Stream? OpenRead(GitPath path) => disk.OpenRead(Seen("read", path));

    public byte[] ReadLink(GitPath path) => disk.ReadLink(Seen("readlink", path));

    public NewFile CreateFile(GitPath path, bool executable) =>
        new WatchedFile(disk.CreateFile(Seen("create", path), executable), verb => before(verb, path));

    public NewFile? TryRewrite(GitPath path, in StatData seen, bool executable) =>
        rewrites && disk.TryRewrite(Seen("rewrite", path), seen, executable) is { } file
            ? new WatchedFile(file, verb => before(verb, path))
            : null;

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

        public override bool TryClone(Stream source)
        {
            before("clone");
            return file.TryClone(source);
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
