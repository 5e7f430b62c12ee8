using System.Runtime.InteropServices;

namespace ParallelCheckout.FileSystem.Windows;

internal enum NtStatus : uint
{
    Success = 0,
    NoMoreFiles = 0x80000006,
    NotImplemented = 0xC0000002,
    InvalidInfoClass = 0xC0000003,
    InvalidParameter = 0xC000000D,
    NoSuchFile = 0xC000000F,
    InvalidDeviceRequest = 0xC0000010,
    AccessDenied = 0xC0000022,
    NameInvalid = 0xC0000033,
    NameNotFound = 0xC0000034,
    NameCollision = 0xC0000035,
    PathNotFound = 0xC000003A,
    SharingViolation = 0xC0000043,
    QuotaExceeded = 0xC0000044,
    LockConflict = 0xC0000054,
    DeletePending = 0xC0000056,
    DiskFull = 0xC000007F,
    WriteProtected = 0xC00000A2,
    IsADirectory = 0xC00000BA,
    NotSupported = 0xC00000BB,
    DirectoryNotEmpty = 0xC0000101,
    NotADirectory = 0xC0000103,
    NameTooLong = 0xC0000106,
    CannotDelete = 0xC0000121,
    UserMappedFile = 0xC0000243,
    ReparsePointEncountered = 0xC000050B,
    DiskQuotaExceeded = 0xC0000802,
}

/// <summary>
/// The native API, which alone takes names relative to a handle, at any length and with no rewriting.
/// </summary>
internal static unsafe partial class NtDll
{
    public const uint FILE_READ_DATA = 1,
        FILE_WRITE_DATA = 2,
        FILE_APPEND_DATA = 4,
        FILE_TRAVERSE = 0x20,
        FILE_READ_ATTRIBUTES = 0x80,
        FILE_WRITE_ATTRIBUTES = 0x100;
    public const uint DELETE = 0x10000, SYNCHRONIZE = 0x100000, FILE_GENERIC_READ = 0x120089;
    public const uint FILE_SHARE_ALL = 7;
    public const uint FILE_OPEN = 1, FILE_CREATE = 2;
    public const uint FILE_DIRECTORY_FILE = 1,
        FILE_SYNCHRONOUS_IO_NONALERT = 0x20,
        FILE_NON_DIRECTORY_FILE = 0x40,
        FILE_OPEN_REPARSE_POINT = 0x200000;
    public const uint OBJ_CASE_INSENSITIVE = 0x40, OBJ_DONT_REPARSE = 0x1000;
    public const int FileFullDirectoryInformation = 2,
        FileBasicInformation = 4,
        FileRenameInformation = 10,
        FileDispositionInformation = 13;
    public const int FileNetworkOpenInformation = 34,
        FileAttributeTagInformation = 35,
        FileIdInformation = 59,
        FileDispositionInformationEx = 64,
        FileRenameInformationEx = 65;
    public const uint FSCTL_GET_REPARSE_POINT = 0x900A8;

    private const string Library = "ntdll.dll";

    [LibraryImport(Library)]
    public static partial NtStatus NtCreateFile(
        nint* handle,
        uint access,
        ObjectAttributes* name,
        IoStatus* io,
        long* allocation,
        FileAttributes attributes,
        uint share,
        uint disposition,
        uint options,
        void* ea,
        uint eaLength);

    [LibraryImport(Library)]
    public static partial NtStatus NtClose(nint handle);

    [LibraryImport(Library)]
    public static partial NtStatus NtWriteFile(
        nint handle,
        nint signal,
        nint apc,
        nint context,
        IoStatus* io,
        byte* buffer,
        int length,
        long* offset,
        uint* key);

    [LibraryImport(Library)]
    public static partial NtStatus NtQueryInformationFile(
        nint handle, out IoStatus io, void* buffer, int length, int kind);

    [LibraryImport(Library)]
    public static partial NtStatus NtSetInformationFile(
        nint handle, out IoStatus io, void* buffer, int length, int kind);

    [LibraryImport(Library)]
    public static partial NtStatus NtQueryDirectoryFile(
        nint handle,
        nint signal,
        nint apc,
        nint context,
        IoStatus* io,
        byte* buffer,
        int length,
        int kind,
        byte single,
        void* pattern,
        byte restart);

    [LibraryImport(Library)]
    public static partial NtStatus NtFsControlFile(
        nint handle,
        nint signal,
        nint apc,
        nint context,
        IoStatus* io,
        uint code,
        void* input,
        int inputLength,
        void* output,
        int outputLength);

    [LibraryImport(Library)]
    public static partial int RtlNtStatusToDosError(NtStatus status);

    [StructLayout(LayoutKind.Sequential)]
    public struct UnicodeString
    {
        public ushort Length, MaximumLength;
        public char* Buffer;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct ObjectAttributes
    {
        public int Length;
        public nint RootDirectory;
        public UnicodeString* ObjectName;
        public uint Attributes;
        public nint SecurityDescriptor, SecurityQualityOfService;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct IoStatus
    {
        public nint Status, Information;
    }

    /// <summary>FILE_NETWORK_OPEN_INFORMATION.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct FileFacts
    {
        public long CreationTime, LastAccessTime, LastWriteTime, ChangeTime, AllocationSize, EndOfFile;
        public FileAttributes Attributes;
    }

    /// <summary>FILE_BASIC_INFORMATION. A time of 0 stays as it is.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct BasicInformation
    {
        public long CreationTime, LastAccessTime, LastWriteTime, ChangeTime;
        public FileAttributes Attributes;
    }
}
