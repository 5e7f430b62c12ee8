using Microsoft.Win32.SafeHandles;
using static ParallelCheckout.FileSystem.Windows.NtDll;

namespace ParallelCheckout.FileSystem.Windows;

/// <summary>
/// Opens and describes paths relative to the root folder's handle, through no link. An instance serves one thread.
/// </summary>
/// <remarks>
/// Two defences overlap. Each leading folder is looked at once and then known to all forks, which works on every
/// volume. OBJ_DONT_REPARSE catches a folder swapped for a link since, but file servers ignore it.
/// No handle below the root is kept, as one would stop its folder from being removed and all above it
/// from being renamed.
/// </remarks>
internal sealed unsafe class RootedNames : IDisposable
{
    /// <summary>An open that no other program's sharing mode can refuse.</summary>
    private static readonly Call Look = new(FILE_READ_ATTRIBUTES, FILE_OPEN, FILE_OPEN_REPARSE_POINT);

    private readonly SafeFileHandle root;
    private readonly HashSet<string> plainFolders;
    private char[] name = new char[256];
    private bool disposed;

    public RootedNames(SafeFileHandle root, HashSet<string> plainFolders)
    {
        bool added = false;
        root.DangerousAddRef(ref added);
        this.root = root;
        this.plainFolders = plainFolders;
    }

    public RootedNames Fork() => new(root, plainFolders);

    /// <summary>Opens the path itself, not what a link there points to.</summary>
    public NtFile Open(GitPath path, uint access, uint options = 0) =>
        Request(path, new Call(access, FILE_OPEN, options | FILE_OPEN_REPARSE_POINT));

    /// <summary>
    /// Opens with the help of the driver behind a reparse point: a placeholder has no content without it.
    /// </summary>
    public NtFile OpenContent(GitPath path, uint options) => Request(path, new(FILE_GENERIC_READ, FILE_OPEN, options));

    public NtFile Create(GitPath path, uint access, uint options, FileAttributes attributes) =>
        Request(path, new Call(access, FILE_CREATE, options | FILE_OPEN_REPARSE_POINT, attributes));

    public NtStatus Describe(GitPath path, out FileFacts facts, out FileKind kind)
    {
        using var file = Request(path, Look);
        return file.Describe(out facts, out kind);
    }

    /// <summary>Proves that every leading component is a plain folder, for a call that takes a whole path.</summary>
    public NtStatus Reach(GitPath path) =>
        Spell(path) is var length and >= 0 ? CheckFolders(length) : NtStatus.NameInvalid;

    /// <summary>Spares the look at a folder that has just been made, or found to be plain.</summary>
    public void RememberFolder(GitPath path) => Remember(Spell(path));

    /// <summary>
    /// To be called when a link is made or a name moves: a known folder's name may be a link from then on.
    /// </summary>
    public void ForgetFolders()
    {
        lock (plainFolders)
        {
            plainFolders.Clear();
        }
    }

    public void Dispose()
    {
        if (!disposed)
        {
            disposed = true;
            root.DangerousRelease();
        }
    }

    private int Spell(GitPath path)
    {
        if (name.Length < path.Length)
        {
            name = new char[Math.Min(2 * path.Length, WindowsFormats.LongestName)];
        }

        return WindowsFormats.NativeName(path, name);
    }

    private NtFile Request(GitPath path, Call call)
    {
        int length = Spell(path);
        var status = length < 0 ? NtStatus.NameInvalid : CheckFolders(length, DeepestKnownFolder(length));
        if (status != NtStatus.Success)
        {
            return new NtFile(0, status);
        }

        var file = Send(length, call, OBJ_DONT_REPARSE);
        if (file.Status is not (NtStatus.ReparsePointEncountered or NtStatus.PathNotFound or NtStatus.InvalidParameter))
        {
            return file;
        }

        // A folder changed, or a reparse point on the way is no link, or this Windows is older than the flag.
        status = CheckFolders(length);
        return status == NtStatus.Success ? Send(length, call, 0) : new NtFile(0, status);
    }

    /// <summary>Looks at the leading folders of the name, from the top down, so that no look passes a link.</summary>
    /// <param name="known">Where the part of the name ends that needs no look.</param>
    private NtStatus CheckFolders(int length, int known = -1)
    {
        while (Array.IndexOf(name, '\\', known + 1, length - known - 1) is var end and >= 0)
        {
            using var folder = Send(end, Look, 0);
            var status = folder.Describe(out _, out var kind);
            if (status != NtStatus.Success || kind != FileKind.Folder)
            {
                return status != NtStatus.Success ? status : NtStatus.NotADirectory;
            }

            Remember(end);
            known = end;
        }

        return NtStatus.Success;
    }

    private void Remember(int length)
    {
        lock (plainFolders)
        {
            plainFolders.Add(new string(name, 0, length));
        }
    }

    private int DeepestKnownFolder(int length)
    {
        lock (plainFolders)
        {
            var folders = plainFolders.GetAlternateLookup<ReadOnlySpan<char>>();
            do
            {
                length = name.AsSpan(0, length).LastIndexOf('\\');
            }
            while (length >= 0 && !folders.Contains(name.AsSpan(0, length)));
            return length;
        }
    }

    private NtFile Send(int length, Call call, uint flags)
    {
        ObjectDisposedException.ThrowIf(disposed, this);
        fixed (char* text = name)
        {
            var spelled = new UnicodeString
            {
                Length = (ushort)(2 * length),
                MaximumLength = (ushort)(2 * length),
                Buffer = text
            };
            var target = new ObjectAttributes
            {
                Length = sizeof(ObjectAttributes),
                RootDirectory = root.DangerousGetHandle(),
                ObjectName = &spelled,
                Attributes = OBJ_CASE_INSENSITIVE | flags,
            };

            nint opened = 0;
            IoStatus io;
            var status = NtCreateFile(
                &opened, call.Access | SYNCHRONIZE, &target, &io, null, call.Attributes, FILE_SHARE_ALL,
                call.Disposition, call.Options | FILE_SYNCHRONOUS_IO_NONALERT, null, 0);
            return new NtFile(opened, status);
        }
    }

    private readonly record struct Call(uint Access, uint Disposition, uint Options, FileAttributes Attributes = 0);
}
