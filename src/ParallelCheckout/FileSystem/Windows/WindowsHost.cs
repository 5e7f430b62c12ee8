using System.Runtime.InteropServices;
using System.Runtime.Versioning;
using System.Security.AccessControl;
using System.Security.Principal;
using Microsoft.Win32.SafeHandles;

namespace ParallelCheckout.FileSystem.Windows;

/// <summary>Windows' view of paths and their owners.</summary>
[SupportedOSPlatform("windows")]
internal static unsafe partial class WindowsHost
{
    private const int MaxPathLength = 32768;

    /// <summary>False for a windowed program, and for one that such a program started detached.</summary>
    public static bool HasConsole => GetConsoleCP() != 0;

    /// <summary>
    /// With links, short names, substituted drives and mapped drives resolved; null when nothing is there.
    /// </summary>
    public static string? FinalPath(string path)
    {
        using var file = Kernel32.OpenShared(Path.GetFullPath(path), 0);
        char* buffer = stackalloc char[MaxPathLength];
        int length = file.IsInvalid ? 0 : GetFinalPathNameByHandleW(file, buffer, MaxPathLength, 0);
        return new string(buffer, 0, length) switch
        {
            "" => null,
            ['\\', '\\', '?', '\\', 'U', 'N', 'C', '\\', .. var share] => @"\\" + share,
            ['\\', '\\', '?', '\\', .. var local] => local,
            var other => other,
        };
    }

    /// <summary>
    /// What an administrator creates belongs to the group, so that counts for its members, elevated or not.
    /// </summary>
    public static bool IsOwnedByUser(string path)
    {
        IdentityReference? owner;
        try
        {
            owner = new FileSecurity(path, AccessControlSections.Owner).GetOwner(typeof(SecurityIdentifier));
        }
        catch (Exception e)
            when (e is UnauthorizedAccessException or NotSupportedException or InvalidOperationException)
        {
            // The volume records no owners, or hides them.
            return false;
        }

        using var user = WindowsIdentity.GetCurrent();
        return owner is SecurityIdentifier id
            && (id == user.User
                || (id.IsWellKnown(WellKnownSidType.BuiltinAdministratorsSid)
                    && user.Claims.Any(claim => claim.Value == id.Value)));
    }

    /// <summary>Hands a file's data to the drive, without waiting for the drive's own cache.</summary>
    public static bool TryWriteOut(SafeFileHandle file)
    {
        const uint FLUSH_FLAGS_FILE_DATA_ONLY = 1;
        nint* status = stackalloc nint[2];
        try
        {
            return NtFlushBuffersFileEx(file.DangerousGetHandle(), FLUSH_FLAGS_FILE_DATA_ONLY, 0, 0, status) == 0;
        }
        catch (EntryPointNotFoundException)
        {
            // Wine lacks it.
            return false;
        }
    }

    [LibraryImport("kernel32.dll")]
    private static partial uint GetConsoleCP();

    [LibraryImport("ntdll.dll")]
    private static partial int NtFlushBuffersFileEx(nint file, uint flags, nint parameters, uint length, nint* status);

    [LibraryImport("kernel32.dll")]
    private static partial int GetFinalPathNameByHandleW(SafeFileHandle file, char* buffer, int length, uint flags);
}
