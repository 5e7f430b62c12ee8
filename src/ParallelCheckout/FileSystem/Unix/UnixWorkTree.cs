using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;
using static ParallelCheckout.FileSystem.Unix.UnixErrors;

namespace ParallelCheckout.FileSystem.Unix;

/// <summary>The work tree on Linux and macOS. A new file costs open, write, fstat and close.</summary>
internal sealed unsafe class UnixWorkTree(string root, FolderCursor cursor) : IWorkTree
{
    // 0666 and 0777: the kernel takes the umask off.
    private const int ReadWrite = 0x1B6, ReadWriteExecute = 0x1FF;

    private readonly Kernel kernel = Kernel.Current;

    private delegate nint NameCall(int folder, byte* name);

    public string Root => root;

    public static UnixWorkTree Open(string root, Lookup lookup)
    {
        int folder;
        fixed (byte* name = Libc.CString(root))
        {
            // The path is absolute, so the folder argument is not looked at.
            folder = Kernel.Current.Open(-1, name, OpenFor.Root);
        }

        // Each cursor adds a reference, so the descriptor closes with the last of them.
        using var handle = new SafeFileHandle(
            folder >= 0 ? folder : throw Failure(folder, "open", GitPath.From(root)), ownsHandle: true);
        fixed (byte* self = ".\0"u8)
        {
            // Old kernels and sandboxes refuse the call with one error or another.
            int probe = Kernel.Current.OpenBeneath(folder, self, OpenFor.Passing);
            bool works = probe >= 0 && Libc.close(probe) == 0;
            var cursor = new FolderCursor(handle, works ? lookup : Lookup.ByComponent);
            return new UnixWorkTree(root, cursor);
        }
    }

    public IWorkTree Fork() => new UnixWorkTree(Root, cursor.Fork());

    public FileStatus Stat(GitPath path) => Look(path, out _);

    public FileId? Identify(GitPath path) => Look(path, out var id).Exists ? id : null;

    public List<FolderEntry> List(GitPath folder)
    {
        int descriptor = cursor.Open(folder, OpenFor.Listing);
        if (descriptor < 0)
        {
            return IsAbsent(descriptor) ? [] : throw Failure(descriptor, "list", folder);
        }

        nint listing = kernel.OpenListing(descriptor);
        if (listing == 0)
        {
            int error = Libc.Result(-1);
            _ = Libc.close(descriptor);
            throw Failure(error, "list", folder);
        }

        try
        {
            return ReadEntries(listing, folder);
        }
        finally
        {
            _ = Libc.closedir(listing);
        }
    }

    public Stream? OpenRead(GitPath path)
    {
        int file = cursor.Open(path, OpenFor.Reading);
        if (file < 0)
        {
            // A socket cannot be opened at all.
            return IsAbsent(file) || Of(file) is Errno.ENXIO or Errno.ENOTSUP
                ? null
                : throw Failure(file, "read", path);
        }

        int result = kernel.Stat(file, null, out var status, out _);
        if (result >= 0 && status.Kind == FileKind.File)
        {
            return new UnixFileReader(path, file, status.Length);
        }

        _ = Libc.close(file);
        return result >= 0 ? null : throw TransferFailure(result, "read", path);
    }

    public int TryReadStart(GitPath path, Span<byte> buffer)
    {
        // Files are read in their order, so the folder is mostly open already.
        int parent = cursor.Enter(path, out byte* name);
        int file = parent < 0 ? parent : kernel.Open(parent, name, OpenFor.Reading);
        if (file < 0)
        {
            return -1;
        }

        fixed (byte* start = buffer)
        {
            int count = (int)Libc.pread(file, start, buffer.Length, 0);
            _ = Libc.close(file);
            return count;
        }
    }

    public byte[] ReadLink(GitPath path)
    {
        const int LongestTarget = 4096;
        byte* target = stackalloc byte[LongestTarget];
        int length = InParent(path, (folder, name) => Libc.readlinkat(folder, name, target, LongestTarget));
        return length >= 0
            ? new ReadOnlySpan<byte>(target, length).ToArray()
            : throw Failure(length, "read the link", path);
    }

    public NewFile CreateFile(GitPath path, bool executable)
    {
        int file = cursor.Open(path, OpenFor.Creating, executable ? ReadWriteExecute : ReadWrite);
        return file >= 0 ? new UnixNewFile(this, path, file) : throw Failure(file, "create", path);
    }

    public StatData CreateLink(GitPath path, ReadOnlySpan<byte> target, LinkKind kind)
    {
        byte[] text = [.. target, 0];
        int result = InParent(path, (folder, name) => Libc.symlinkat(text, folder, name));
        return Of(result) switch
        {
            Errno.None => Stat(path).Stat,
            Errno.EPERM or Errno.ENOTSUP or Errno.ENOSYS =>
                throw new FileSystemException(FileError.NoLinks, "create the link", path, FileErrors.NoLinksCause),
            _ => throw Failure(result, "create the link", path),
        };
    }

    public bool CreateFolder(GitPath path)
    {
        int result = InParent(path, (folder, name) => Libc.mkdirat(folder, name, ReadWriteExecute));
        return result >= 0 || (Of(result) == Errno.EEXIST ? false : throw Failure(result, "create the folder", path));
    }

    public void Remove(GitPath path)
    {
        int result = Unlink(path, 0);
        if (result < 0 && !IsAbsent(result))
        {
            throw Failure(result, "remove", path);
        }
    }

    public bool RemoveFolder(GitPath path)
    {
        int result = Unlink(path, kernel.RemoveFolderFlag);
        return Of(result) switch
        {
            Errno.None => true,
            Errno.ENOTEMPTY or Errno.EEXIST => false,
            _ when IsAbsent(result) => Of(result) == Errno.ENOENT || !Stat(path).Exists,
            _ => throw Failure(result, "remove the folder", path),
        };
    }

    public void Rename(GitPath from, GitPath to)
    {
        int result;
        if (Look(to, out var holder).Exists && Look(from, out var moving).Exists && holder == moving)
        {
            // Linux takes a rename between two spellings of one file for done, so go by way of a third name.
            var detour = from.Parent.Child(GitPath.From($".pcheckout-rename-{holder.Number}").Span);
            result = Move(from, detour);
            if (result >= 0 && (result = Move(detour, to)) < 0)
            {
                _ = Move(detour, from);
            }
        }
        else
        {
            result = Move(from, to);
        }

        if (result < 0)
        {
            throw Failure(result, "rename", from);
        }
    }

    public void Dispose() => cursor.Dispose();

    internal int Unlink(GitPath path, int flags) =>
        InParent(path, (folder, name) => Libc.unlinkat(folder, name, flags));

    private int InParent(GitPath path, NameCall call)
    {
        int parent = cursor.Enter(path, out byte* name), result;
        do
        {
            result = parent < 0 ? parent : Libc.Result(call(parent, name));
        }
        while (result == Libc.Interrupted);
        return result;
    }

    private FileStatus Look(GitPath path, out FileId id)
    {
        id = default;
        int result = cursor.Enter(path, out byte* name);
        if (result >= 0 && (result = kernel.Stat(result, name, out var status, out id)) >= 0)
        {
            return status;
        }

        return IsAbsent(result) ? FileStatus.Absent(Kind(result)) : throw Failure(result, "look at", path);
    }

    private List<FolderEntry> ReadEntries(nint listing, GitPath folder)
    {
        var entries = new List<FolderEntry>();
        for (byte* entry; (entry = kernel.NextEntry(listing)) is not null;)
        {
            byte* type = entry + kernel.EntryTypeOffset;
            var name = MemoryMarshal.CreateReadOnlySpanFromNullTerminated(type + 1);
            if (!name.SequenceEqual("."u8) && !name.SequenceEqual(".."u8))
            {
                // Some file systems leave the type out.
                entries.Add(
                    new FolderEntry(name.ToArray(), *type == 0 ? Stat(folder.Child(name)).Kind : Kernel.KindOf(*type)));
            }
        }

        int result = Libc.Result(-1);
        return result == 0 ? entries : throw Failure(result, "list", folder);
    }

    private int Move(GitPath from, GitPath to)
    {
        using var second = cursor.Fork();
        int source = cursor.Enter(from, out byte* oldName), target = second.Enter(to, out byte* newName);
        if (source < 0 || target < 0)
        {
            return Math.Min(source, target);
        }

        int result = kernel.RenameExclusive(source, oldName, target, newName);
        if (Of(result) is not (Errno.EINVAL or Errno.ENOSYS or Errno.ENOTSUP))
        {
            return result;
        }

        // NFS and many FUSE file systems have no exclusive rename. A file, which may be a lock, claims its name first.
        bool isFile = kernel.Stat(source, oldName, out var moving, out _) >= 0 && moving.Kind == FileKind.File;
        const int ReadAndWriteForOwner = 0b110_000_000;
        if (isFile && (result = kernel.Open(target, newName, OpenFor.Creating, ReadAndWriteForOwner)) < 0)
        {
            return result;
        }

        _ = isFile ? Libc.close(result) : 0;
        return !isFile && kernel.Stat(target, newName, out _, out _) >= 0
            ? -(int)Errno.EEXIST
            : Libc.Result(Libc.renameat(source, oldName, target, newName));
    }
}
