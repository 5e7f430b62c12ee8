using System.Runtime.InteropServices;

namespace ParallelCheckout.FileSystem.Windows;

internal static class WindowsErrors
{
    public const string NoPrivilegeCause =
        "Windows allows symlinks only in Developer Mode (see Settings) or to an administrator";

    public static FileError Kind(this NtStatus status) => status switch
    {
        NtStatus.NameCollision => FileError.Exists,
        NtStatus.NameNotFound or NtStatus.PathNotFound or NtStatus.NoSuchFile => FileError.NotFound,
        NtStatus.NotADirectory or NtStatus.ReparsePointEncountered => FileError.Blocked,
        NtStatus.SharingViolation or NtStatus.LockConflict or NtStatus.DeletePending or NtStatus.CannotDelete
            or NtStatus.UserMappedFile => FileError.Locked,
        NtStatus.AccessDenied or NtStatus.WriteProtected => FileError.Denied,
        NtStatus.DiskFull or NtStatus.QuotaExceeded or NtStatus.DiskQuotaExceeded => FileError.NoSpace,
        NtStatus.NameInvalid or NtStatus.NameTooLong => FileError.InvalidName,
        _ => FileError.Other,
    };

    /// <summary>
    /// A deleted file whose name lingers until its last handle closes is gone for every purpose but creating.
    /// </summary>
    public static bool IsAbsent(this NtStatus status) =>
        status == NtStatus.DeletePending || status.Kind().MeansAbsent();

    public static bool IsUnsupported(this NtStatus status) =>
        status is NtStatus.InvalidParameter or NtStatus.InvalidInfoClass or NtStatus.NotSupported
            or NtStatus.NotImplemented or NtStatus.InvalidDeviceRequest;

    public static void Check(this NtStatus status, string verb, GitPath path)
    {
        if (status != NtStatus.Success)
        {
            throw status.Failure(verb, path);
        }
    }

    public static FileSystemException Failure(this NtStatus status, string verb, GitPath path) =>
        new(status.Kind(), verb, path, status.Kind() switch
        {
            FileError.Blocked => FileErrors.BlockedCause,

            // Windows words some of these as "Access is denied", which sends users to look at permissions.
            FileError.Locked => FileErrors.LockedCause,
            _ => Message(NtDll.RtlNtStatusToDosError(status)),
        });

    /// <summary>For the Win32 calls, whose errors are numbered differently.</summary>
    public static FileSystemException Failure(int error, string verb, GitPath path)
    {
        const int InvalidFunction = 1,
            FileNotFound = 2,
            PathNotFound = 3,
            AccessDenied = 5,
            SharingViolation = 32,
            NotSupported = 50;
        const int FileExists = 80, DiskFull = 112, InvalidName = 123, AlreadyExists = 183, PrivilegeNotHeld = 1314;
        var (kind, cause) = error switch
        {
            PrivilegeNotHeld => (FileError.NoLinks, NoPrivilegeCause),
            InvalidFunction or NotSupported => (FileError.NoLinks, FileErrors.NoLinksCause),
            FileExists or AlreadyExists => (FileError.Exists, null),
            FileNotFound or PathNotFound => (FileError.NotFound, null),
            AccessDenied => (FileError.Denied, null),
            SharingViolation => (FileError.Locked, null),
            DiskFull => (FileError.NoSpace, null),
            InvalidName => (FileError.InvalidName, null),
            _ => (FileError.Other, (string?)null),
        };
        return new FileSystemException(kind, verb, path, cause ?? Message(error));
    }

    private static string Message(int error) => Marshal.GetPInvokeErrorMessage(error).TrimEnd('.', ' ', '\r', '\n');
}
