using System.Runtime.InteropServices;
using System.Text;
using Microsoft.Win32.SafeHandles;
using static ParallelCheckout.FileSystem.Windows.NtDll;

namespace ParallelCheckout.FileSystem.Windows;

/// <summary>
/// The work tree on Windows. Names go to the native API as they are, so no limit of 260 characters applies.
/// </summary>
internal sealed class WindowsWorkTree(string root, RootedNames names, DotFiles dotFiles) : IWorkTree
{
    public string Root => root;

    public bool ListsStatus => true;

    public static WindowsWorkTree Open(string root, DotFiles dotFiles)
    {
        // Each fork adds a reference, so the handle closes with the last of them.
        using var folder = Kernel32.OpenShared(root, FILE_TRAVERSE | FILE_READ_ATTRIBUTES);
        return folder.IsInvalid
            ? throw WindowsErrors.Failure(Marshal.GetLastPInvokeError(), "open", GitPath.From(root))
            : new WindowsWorkTree(root, new RootedNames(folder, []), dotFiles);
    }

    public IWorkTree Fork() => new WindowsWorkTree(Root, names.Fork(), dotFiles);

    public FileStatus Stat(GitPath path)
    {
        using var file = names.Open(path, FILE_READ_ATTRIBUTES);
        var status = file.Describe(out var facts, out var kind);
        if (status != NtStatus.Success)
        {
            return status.IsAbsent() ? FileStatus.Absent(status.Kind()) : throw status.Failure("look at", path);
        }

        // To git, the size of a link is the length of its target.
        long length = kind != FileKind.Link ? facts.EndOfFile
            : file.ReadLink(out byte[] target) == NtStatus.Success ? target.Length
            : 0;
        return WindowsFormats.Status(kind, facts.CreationTime, facts.LastWriteTime, length);
    }

    public FileId? Identify(GitPath path)
    {
        using var file = names.Open(path, FILE_READ_ATTRIBUTES);
        return file.IsOpen ? file.Identity() ?? throw NtStatus.NotSupported.Failure("identify", path)
            : file.Status.IsAbsent() ? null
            : throw file.Status.Failure("look at", path);
    }

    public List<FolderEntry> List(GitPath folder)
    {
        var entries = new List<FolderEntry>();
        if ((OpenPlainFolder(folder) ?? OpenContent(folder, FileKind.Folder, "list")) is { } handle)
        {
            using var listing = new NtFile(handle);
            listing.ReadEntries(entries).Check("list", folder);
        }

        return entries;
    }

    public Stream? OpenRead(GitPath path) =>
        OpenContent(path, FileKind.File, "read") is { } handle
            ? new FileStream(new SafeFileHandle(handle, ownsHandle: true), FileAccess.Read, bufferSize: 0)
            : null;

    public byte[] ReadLink(GitPath path)
    {
        using var link = names.Open(path, FILE_READ_ATTRIBUTES);
        link.ReadLink(out byte[] target).Check("read the link", path);
        return target;
    }

    public NewFile CreateFile(GitPath path, bool executable)
    {
        // A file server may refuse a write that makes the file longer without the right to append (MS-SMB2 3.3.5.13).
        const uint Access = FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_READ_ATTRIBUTES | FILE_WRITE_ATTRIBUTES;
        var file = names.Create(path, Access, FILE_NON_DIRECTORY_FILE, AttributesFor(path));
        return file.IsOpen
            ? new WindowsNewFile(this, path, file.Handle)
            : throw WhyNotCreated(file.Status, path).Failure("create", path);
    }

    public StatData CreateLink(GitPath path, ReadOnlySpan<byte> target, LinkKind kind)
    {
        const string Verb = "create the link";
        names.Reach(path).Check(Verb, path);

        // Windows checks the privilege first, and would hide that the name is taken.
        if (Stat(path).Exists)
        {
            throw NtStatus.NameCollision.Failure(Verb, path);
        }

        uint flags = Kernel32.SYMBOLIC_LINK_FLAG_ALLOW_UNPRIVILEGED_CREATE
            | (kind == LinkKind.Folder ? Kernel32.SYMBOLIC_LINK_FLAG_DIRECTORY : 0);
        string link = Kernel32.Verbatim(Path.Join(Root, path.ToText()));
        if (Kernel32.CreateSymbolicLinkW(link, Encoding.UTF8.GetString(target).Replace('/', '\\'), flags) == 0)
        {
            throw WindowsErrors.Failure(Marshal.GetLastPInvokeError(), Verb, path);
        }

        // Wine reports success and makes nothing.
        names.ForgetFolders();
        var made = Stat(path);
        return made.Kind == FileKind.Link
            ? made.Stat
            : throw new FileSystemException(FileError.NoLinks, Verb, path, FileErrors.NoLinksCause);
    }

    public bool CreateFolder(GitPath path)
    {
        using var folder = names.Create(path, FILE_READ_DATA, FILE_DIRECTORY_FILE, AttributesFor(path));
        if (folder.IsOpen)
        {
            names.RememberFolder(path);
            return true;
        }

        return WhyNotCreated(folder.Status, path) == NtStatus.NameCollision
            ? false
            : throw folder.Status.Failure("create the folder", path);
    }

    public void Remove(GitPath path)
    {
        var status = Delete(path, FILE_NON_DIRECTORY_FILE);
        if (status == NtStatus.IsADirectory && Stat(path).Kind == FileKind.Link)
        {
            status = Delete(path, FILE_DIRECTORY_FILE);
        }

        if (!status.IsAbsent())
        {
            status.Check("remove", path);
        }
    }

    public bool RemoveFolder(GitPath path)
    {
        var found = Stat(path);
        if (found.Kind != FileKind.Folder)
        {
            return !found.Exists;
        }

        var status = Delete(path, FILE_DIRECTORY_FILE);
        if (status is NtStatus.Success or NtStatus.DirectoryNotEmpty || status.IsAbsent())
        {
            return status != NtStatus.DirectoryNotEmpty;
        }

        // A folder in use refuses before it is asked whether it is empty.
        return List(path).Count > 0 ? false : throw status.Failure("remove the folder", path);
    }

    public void Rename(GitPath from, GitPath to)
    {
        names.Reach(to).Check("rename", from);
        Move(from, Path.Join(Root, to.ToText()), NameInUse.Fail);
    }

    /// <summary>Renames to an absolute path on the same volume.</summary>
    public void Move(GitPath from, string destination, NameInUse inUse)
    {
        using var file = names.Open(from, DELETE);
        file.Status.Check("rename", from);
        var status = file.Rename(@"\??\" + Kernel32.Verbatim(destination)[@"\\?\".Length..], inUse);
        names.ForgetFolders();

        // That is the answer when the file to replace, or anything inside a folder, is open.
        status = status == NtStatus.AccessDenied ? NtStatus.SharingViolation : status;
        if (inUse == NameInUse.Replace)
        {
            status.Check("replace", GitPath.From(HostPaths.Slashed(destination)));
        }
        else
        {
            status.Check("rename", from);
        }
    }

    public void Dispose() => names.Dispose();

    internal NtStatus Delete(GitPath path, uint options)
    {
        NtStatus status;
        using (var file = names.Open(path, DELETE, options))
        {
            status = file.DeleteAtOnce();
            status = status.IsUnsupported() ? file.DeleteOnLastClose() : status;
        }

        return status is NtStatus.CannotDelete or NtStatus.AccessDenied
            ? DeleteReadOnly(path, options) ?? status
            : status;
    }

    /// <summary>Null when the read-only attribute is not the obstacle.</summary>
    private NtStatus? DeleteReadOnly(GitPath path, uint options)
    {
        using var file = names.Open(path, DELETE | FILE_READ_ATTRIBUTES | FILE_WRITE_ATTRIBUTES, options);
        if (file.Describe(out var facts, out _) != NtStatus.Success
            || (facts.Attributes & FileAttributes.ReadOnly) == 0)
        {
            return null;
        }

        _ = file.SetAttributes(facts.Attributes & ~FileAttributes.ReadOnly);
        var status = file.DeleteOnLastClose();
        if (status != NtStatus.Success)
        {
            _ = file.SetAttributes(facts.Attributes);
        }

        return status;
    }

    /// <summary>One open in place of two. Null for a placeholder, and for all that is no folder.</summary>
    private nint? OpenPlainFolder(GitPath path)
    {
        const FileAttributes RecallOnOpen = (FileAttributes)0x40000, RecallOnDataAccess = (FileAttributes)0x400000;
        var folder = names.Open(path, FILE_GENERIC_READ, FILE_DIRECTORY_FILE);
        if (folder.Describe(out var facts, out _) == NtStatus.Success
            && (facts.Attributes & (FileAttributes.ReparsePoint | RecallOnOpen | RecallOnDataAccess)) == 0)
        {
            names.RememberFolder(path);
            return folder.Handle;
        }

        folder.Dispose();
        return null;
    }

    private nint? OpenContent(GitPath path, FileKind expected, string verb)
    {
        var status = names.Describe(path, out _, out var kind);
        var file = status == NtStatus.Success && kind == expected
            ? names.OpenContent(path, kind == FileKind.Folder ? FILE_DIRECTORY_FILE : FILE_NON_DIRECTORY_FILE)
            : new NtFile(0, status == NtStatus.Success ? NtStatus.NameNotFound : status);
        return file.IsOpen ? file.Handle : file.Status.IsAbsent() ? null : throw file.Status.Failure(verb, path);
    }

    /// <summary>A name that something of another kind has taken is reported in several ways.</summary>
    private NtStatus WhyNotCreated(NtStatus status, GitPath path) =>
        status is NtStatus.IsADirectory or NtStatus.NotADirectory or NtStatus.AccessDenied
        && names.Describe(path, out _, out _) == NtStatus.Success
            ? NtStatus.NameCollision
            : status;

    private FileAttributes AttributesFor(GitPath path) =>
        dotFiles == DotFiles.Hidden && path.Name is [(byte)'.', ..] ? FileAttributes.Hidden : FileAttributes.Normal;
}
