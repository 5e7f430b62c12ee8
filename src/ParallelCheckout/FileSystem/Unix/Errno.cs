using System.Runtime.InteropServices;

namespace ParallelCheckout.FileSystem.Unix;

/// <summary>Error numbers as Linux has them. Those up to 34 are the same on macOS.</summary>
internal enum Errno
{
    None = 0,
    EPERM = 1,
    ENOENT = 2,
    EINTR = 4,
    ENXIO = 6,
    EACCES = 13,
    EBUSY = 16,
    EEXIST = 17,
    ENOTDIR = 20,
    EINVAL = 22,
    ETXTBSY = 26,
    ENOSPC = 28,
    EROFS = 30,
    ENAMETOOLONG = 36,
    ENOSYS = 38,
    ENOTEMPTY = 39,
    ELOOP = 40,
    EILSEQ = 84,
    ENOTSUP = 95,
    EDQUOT = 122,
    Unknown = -1,
}

/// <summary>Reads the results of calls, which are negated error numbers when they failed.</summary>
internal static class UnixErrors
{
    public static Errno Of(int result) => result >= 0 ? Errno.None : Kernel.Current.Translate(-result);

    public static FileError Kind(int result) => Of(result) switch
    {
        Errno.EEXIST => FileError.Exists,
        Errno.ENOENT => FileError.NotFound,
        Errno.ENOTDIR or Errno.ELOOP => FileError.Blocked,
        Errno.EBUSY or Errno.ETXTBSY => FileError.Locked,
        Errno.EPERM or Errno.EACCES or Errno.EROFS => FileError.Denied,
        Errno.ENOSPC or Errno.EDQUOT => FileError.NoSpace,
        Errno.EINVAL or Errno.EILSEQ or Errno.ENAMETOOLONG => FileError.InvalidName,
        _ => FileError.Other,
    };

    public static bool IsAbsent(int result) => result < 0 && Kind(result).MeansAbsent();

    public static FileSystemException Failure(int result, string verb, GitPath path) =>
        Failure(Kind(result), result, verb, path);

    public static FileSystemException Failure(FileError kind, int result, string verb, GitPath path) =>
        new(
            kind,
            verb,
            path,
            kind == FileError.Blocked ? FileErrors.BlockedCause : Marshal.GetPInvokeErrorMessage(-result));

    /// <summary>For calls on an open file, where an invalid argument says nothing about the name.</summary>
    public static FileSystemException TransferFailure(int result, string verb, GitPath path) =>
        Failure(IsAbsent(result) ? FileError.Other : Kind(result), result, verb, path);
}
