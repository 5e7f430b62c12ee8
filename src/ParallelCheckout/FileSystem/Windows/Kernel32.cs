using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace ParallelCheckout.FileSystem.Windows;

internal static unsafe partial class Kernel32
{
    public const uint OPEN_EXISTING = 3, FILE_FLAG_BACKUP_SEMANTICS = 0x02000000;
    public const uint SYMBOLIC_LINK_FLAG_DIRECTORY = 1, SYMBOLIC_LINK_FLAG_ALLOW_UNPRIVILEGED_CREATE = 2;

    private const string Library = "kernel32.dll";

    /// <summary>The spelling of an absolute path that Win32 passes down unchanged, whatever its length.</summary>
    public static string Verbatim(string path)
    {
        string native = path.Replace('/', '\\');
        return native switch
        {
            ['\\', '\\', '?' or '.', '\\', ..] => native,
            ['\\', '\\', ..] => @"\\?\UNC" + native[1..],
            _ => @"\\?\" + native,
        };
    }

    /// <summary>Opens a folder or a device, following links, and keeps nobody else out.</summary>
    public static SafeFileHandle OpenShared(string path, uint access) =>
        CreateFileW(Verbatim(path), access, NtDll.FILE_SHARE_ALL, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, 0);

    // The result is one byte wide; read as four, a failure can look like success.
    [LibraryImport(Library, SetLastError = true, StringMarshalling = StringMarshalling.Utf16)]
    public static partial byte CreateSymbolicLinkW(string link, string target, uint flags);

    [LibraryImport(Library)]
    public static partial int GetFileInformationByHandle(nint handle, uint* information);

    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf16)]
    public static partial int GetVolumePathNameW(string path, char* volume, int length);

    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf16)]
    public static partial int GetVolumeNameForVolumeMountPointW(string mountPoint, char* name, int length);

    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf16)]
    public static partial DriveType GetDriveTypeW(string root);

    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf16)]
    public static partial int GetVolumeInformationW(
        string root,
        nint label,
        int labelLength,
        nint serial,
        nint longestName,
        nint flags,
        char* fileSystem,
        int fileSystemLength);

    [LibraryImport(Library)]
    public static partial int DeviceIoControl(
        SafeFileHandle handle,
        uint code,
        void* input,
        int inputLength,
        void* output,
        int outputLength,
        int* returned,
        nint overlapped);

    [LibraryImport(Library, SetLastError = true, StringMarshalling = StringMarshalling.Utf16)]
    private static partial SafeFileHandle CreateFileW(
        string path, uint access, uint share, nint security, uint disposition, uint flags, nint template);
}
