using System.Runtime.InteropServices;

namespace ParallelCheckout.FileSystem.Unix;

/// <summary>
/// Linux on x64 and arm64. It makes system calls by number where C libraries differ:
/// glibc exports no <c>fstatat</c> before 2.33, older musl no <c>renameat2</c>, and neither has long
/// had <c>openat2</c>.
/// </summary>
internal sealed unsafe partial class LinuxKernel : Kernel
{
    public const int AT_FDCWD = -100;
    private const int AT_SYMLINK_NOFOLLOW = 0x100;
    private const int O_WRONLY = 1,
        O_CREAT = 0x40,
        O_EXCL = 0x80,
        O_NOCTTY = 0x100,
        O_NONBLOCK = 0x800,
        O_CLOEXEC = 0x80000,
        O_PATH = 0x200000;
    private const int RESOLVE_NO_SYMLINKS = 4, RESOLVE_BENEATH = 8;
    private const int RENAME_NOREPLACE = 1;
    private const int SYS_openat2 = 437;

    private readonly bool arm = RuntimeInformation.ProcessArchitecture == Architecture.Arm64;

    public override int RemoveFolderFlag => 0x200;

    public override int EntryTypeOffset => 18;

    private int O_DIRECTORY => arm ? 0x4000 : 0x10000;

    private int O_NOFOLLOW => arm ? 0x8000 : 0x20000;

    private int SYS_openat => arm ? 56 : 257;

    private int SYS_fstat => arm ? 80 : 5;

    private int SYS_newfstatat => arm ? 79 : 262;

    private int SYS_renameat2 => arm ? 276 : 316;

    public override Errno Translate(int number) => (Errno)number;

    public override int Open(int folder, byte* name, OpenFor purpose, int mode = 0) =>
        Call(SYS_openat, folder, (nint)name, Flags(purpose), mode);

    public override int OpenBeneath(int folder, byte* path, OpenFor purpose, int mode = 0)
    {
        long* how = stackalloc long[] { Flags(purpose), mode, RESOLVE_NO_SYMLINKS | RESOLVE_BENEATH };
        return Call(SYS_openat2, folder, (nint)path, (nint)how, 3 * sizeof(long));
    }

    public override int Stat(int file, byte* name, out FileStatus status, out FileId id)
    {
        byte* stat = stackalloc byte[StatBytes];
        int result = name is null
            ? Call(SYS_fstat, file, (nint)stat, 0, 0)
            : Call(SYS_newfstatat, file, (nint)name, (nint)stat, AT_SYMLINK_NOFOLLOW);
        const int Device = 0, Inode = 8, Size = 48, Modified = 88, Changed = 104;
        int mode = *(int*)(stat + (arm ? 16 : 24));
        id = new FileId(*(ulong*)(stat + Device), *(ulong*)(stat + Inode));
        status = Describe(mode, *(long*)(stat + Size), id, stat + (arm ? 24 : 28), stat + Modified, stat + Changed);
        return result;
    }

    public override int RenameExclusive(int fromFolder, byte* from, int toFolder, byte* to) =>
        Call(SYS_renameat2, fromFolder, (nint)from, toFolder, (nint)to, RENAME_NOREPLACE);

    public override StorageKind Probe(string path) => LinuxStorage.Probe(path);

    private static int Call(int number, nint a, nint b, nint c, nint d, nint e = 0)
    {
        int result;
        do
        {
            result = Libc.Result(syscall(number, a, b, c, d, e));
        }
        while (result == Libc.Interrupted);
        return result;
    }

    // Variadic, but on Linux both processors pass such arguments like any others.
    [LibraryImport(Libc.Library, SetLastError = true)]
    private static partial nint syscall(nint number, nint a, nint b, nint c, nint d, nint e);

    private int Flags(OpenFor purpose) => O_CLOEXEC | purpose switch
    {
        OpenFor.Root => O_PATH | O_DIRECTORY,
        OpenFor.Passing => O_PATH | O_DIRECTORY | O_NOFOLLOW,
        OpenFor.Listing => O_DIRECTORY | O_NOFOLLOW,
        OpenFor.Reading => O_NONBLOCK | O_NOCTTY | O_NOFOLLOW,
        _ => O_WRONLY | O_CREAT | O_EXCL,
    };
}
