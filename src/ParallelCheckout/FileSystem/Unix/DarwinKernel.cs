using System.Runtime.InteropServices;

namespace ParallelCheckout.FileSystem.Unix;

/// <summary>
/// macOS. On x64 the calls that use 64-bit inode numbers have names of their own; on arm64 there are no others.
/// </summary>
internal sealed unsafe partial class DarwinKernel : Kernel
{
    private const int AT_SYMLINK_NOFOLLOW = 0x20;
    private const int O_WRONLY = 1, O_NONBLOCK = 4, O_NOFOLLOW = 0x100, O_CREAT = 0x200, O_EXCL = 0x800;
    private const int O_NOCTTY = 0x20000, O_DIRECTORY = 0x100000, O_CLOEXEC = 0x1000000;
    private const int RENAME_EXCL = 4;
    private const int ENOSYS = 78;

    private readonly bool arm = RuntimeInformation.ProcessArchitecture == Architecture.Arm64;

    public override int RemoveFolderFlag => 0x80;

    public override int EntryTypeOffset => 20;

    public override Errno Translate(int number) => number switch
    {
        <= 34 => (Errno)number,
        45 or 102 => Errno.ENOTSUP,
        62 => Errno.ELOOP,
        63 => Errno.ENAMETOOLONG,
        66 => Errno.ENOTEMPTY,
        69 => Errno.EDQUOT,
        ENOSYS => Errno.ENOSYS,
        92 => Errno.EILSEQ,
        _ => Errno.Unknown,
    };

    public override int Open(int folder, byte* name, OpenFor purpose, int mode = 0)
    {
        int flags = O_CLOEXEC | purpose switch
        {
            OpenFor.Root => O_DIRECTORY,
            OpenFor.Passing or OpenFor.Listing => O_DIRECTORY | O_NOFOLLOW,
            OpenFor.Reading => O_NONBLOCK | O_NOCTTY | O_NOFOLLOW,
            _ => O_WRONLY | O_CREAT | O_EXCL,
        };

        int result;
        do
        {
            result = Libc.Result(openat(folder, name, flags, mode, 0, 0, 0, 0, mode));
        }
        while (result == Libc.Interrupted);
        return result;
    }

    public override int OpenBeneath(int folder, byte* path, OpenFor purpose, int mode = 0) => -ENOSYS;

    public override int Stat(int file, byte* name, out FileStatus status, out FileId id)
    {
        const int Device = 0, Mode = 4, Inode = 8, Owner = 16, Modified = 48, Changed = 64, Size = 96;
        byte* stat = stackalloc byte[StatBytes];
        int result;
        do
        {
            result = Libc.Result(name is null
                ? arm ? fstat(file, stat) : fstat64(file, stat)
                : arm ? fstatat(file, name, stat, AT_SYMLINK_NOFOLLOW)
                : fstatat64(file, name, stat, AT_SYMLINK_NOFOLLOW));
        }
        while (result == Libc.Interrupted);
        id = new FileId(*(uint*)(stat + Device), *(ulong*)(stat + Inode));
        status = Describe(
            *(ushort*)(stat + Mode), *(long*)(stat + Size), id, stat + Owner, stat + Modified, stat + Changed);
        return result;
    }

    public override int RenameExclusive(int fromFolder, byte* from, int toFolder, byte* to) =>
        Libc.Result(renameatx_np(fromFolder, from, toFolder, to, RENAME_EXCL));

    public override nint OpenListing(int folder) => arm ? base.OpenListing(folder) : fdopendir64(folder);

    public override byte* NextEntry(nint listing) => arm ? base.NextEntry(listing) : readdir64(listing);

    /// <summary>Tells shares from local volumes. Only IOKit knows which disks rotate, and few Macs have one.</summary>
    public override StorageKind Probe(string path)
    {
        const int StatfsBytes = 2168, Flags = 64, MNT_LOCAL = 0x1000;
        byte* volume = stackalloc byte[StatfsBytes];
        int result = arm ? Libc.statfs(path, volume) : statfs64(path, volume);
        return result == 0 && (*(uint*)(volume + Flags) & MNT_LOCAL) == 0 ? StorageKind.Remote : StorageKind.Solid;
    }

    // The mode is variadic: x64 reads it from the fourth register, arm64 from the stack, where a ninth argument goes.
    [LibraryImport(Libc.Library, SetLastError = true)]
    private static partial int openat(
        int folder, byte* name, int flags, nint mode, nint x4, nint x5, nint x6, nint x7, nint modeOnStack);

    [LibraryImport(Libc.Library, SetLastError = true)]
    private static partial int renameatx_np(int fromFolder, byte* from, int toFolder, byte* to, uint flags);

    [LibraryImport(Libc.Library, SetLastError = true)]
    private static partial int fstat(int file, byte* stat);

    [LibraryImport(Libc.Library, SetLastError = true)]
    private static partial int fstatat(int folder, byte* name, byte* stat, int flags);

    [LibraryImport(Libc.Library, EntryPoint = "fstat$INODE64", SetLastError = true)]
    private static partial int fstat64(int file, byte* stat);

    [LibraryImport(Libc.Library, EntryPoint = "fstatat$INODE64", SetLastError = true)]
    private static partial int fstatat64(int folder, byte* name, byte* stat, int flags);

    [LibraryImport(Libc.Library, EntryPoint = "fdopendir$INODE64", SetLastError = true)]
    private static partial nint fdopendir64(int folder);

    [LibraryImport(Libc.Library, EntryPoint = "readdir$INODE64", SetLastError = true)]
    private static partial byte* readdir64(nint listing);

    [LibraryImport(Libc.Library, EntryPoint = "statfs$INODE64", StringMarshalling = StringMarshalling.Utf8)]
    private static partial int statfs64(string path, byte* buffer);
}
