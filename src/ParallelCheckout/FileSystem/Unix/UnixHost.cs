using System.Globalization;
using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace ParallelCheckout.FileSystem.Unix;

/// <summary>The C library's view of paths, the user and the clock.</summary>
internal static unsafe partial class UnixHost
{
    private const int BufferBytes = 4096;

    public static string? RealPath(string path)
    {
        byte* buffer = stackalloc byte[BufferBytes];
        return Text(realpath(path, buffer));
    }

    public static bool IsOwnedByUser(string path)
    {
        using var folder = WorkTrees.Open(Path.GetDirectoryName(path) ?? path);
        uint owner = folder.Stat(GitPath.From(Path.GetFileName(path))).Stat.User;
        uint user = geteuid();
        return owner == user
            || (user == 0
                && Environment.GetEnvironmentVariable("SUDO_UID") == owner.ToString(CultureInfo.InvariantCulture));
    }

    /// <summary>Whether the absolute path still leads to the open file.</summary>
    public static bool HasName(SafeFileHandle file, string path)
    {
        int descriptor = (int)file.DangerousGetHandle();
        fixed (byte* name = Libc.CString(path))
        {
            return Kernel.Current.Stat(descriptor, name, out _, out var named) >= 0
                && Kernel.Current.Stat(descriptor, null, out _, out var open) >= 0
                && named == open;
        }
    }

    /// <summary>Hands a file's data to the drive, which is all that fsync does on macOS.</summary>
    public static bool TryWriteOut(SafeFileHandle file)
    {
        const int WaitWriteWait = 7;
        int descriptor = (int)file.DangerousGetHandle();
        return (OperatingSystem.IsLinux() ? sync_file_range(descriptor, 0, 0, WaitWriteWait) : fsync(descriptor)) == 0;
    }

    public static (string Login, string FullName) User()
    {
        // In struct passwd, as a row of pointers, the login comes first and the comment at a place that differs.
        byte** entry = stackalloc byte*[16];
        byte* buffer = stackalloc byte[BufferBytes];
        void* found;
        return getpwuid_r(geteuid(), entry, buffer, BufferBytes, &found) == 0 && found is not null
            ? (Text(entry[0])!, Text(entry[OperatingSystem.IsLinux() ? 3 : 5])?.Split(',')[0] ?? "")
            : ("unknown", "Unknown");
    }

    public static long MostOpenFiles()
    {
        ulong* softAndHard = stackalloc ulong[2];
        int RLIMIT_NOFILE = OperatingSystem.IsLinux() ? 7 : 8;
        return getrlimit(RLIMIT_NOFILE, softAndHard) == 0 ? (long)Math.Min(*softAndHard, int.MaxValue) : int.MaxValue;
    }

    public static string HostName()
    {
        byte* buffer = stackalloc byte[BufferBytes];
        return gethostname(buffer, BufferBytes - 1) == 0 ? Text(buffer)! : "";
    }

    /// <summary>TimeZoneInfo parses the zone's whole history to answer this, which takes milliseconds.</summary>
    public static TimeSpan UtcOffset(long unixSeconds)
    {
        // In struct tm, the offset follows nine ints.
        long* fields = stackalloc long[8];
        return TimeSpan.FromSeconds(localtime_r(&unixSeconds, fields) is null ? 0 : fields[5]);
    }

    /// <summary>
    /// .NET ignores SIGPIPE, and children inherit that: a pipeline in a hook or filter would complain or never end.
    /// A handler that does nothing has the same effect here, and is not inherited.
    /// </summary>
    public static void LetChildrenDieOfBrokenPipes()
    {
        const int SIGPIPE = 13;
        _ = signal(SIGPIPE, NativeLibrary.GetExport(NativeLibrary.GetMainProgramHandle(), "getpid"));
    }

    private static string? Text(byte* text) => Marshal.PtrToStringUTF8((nint)text);

    [LibraryImport(Libc.Library)]
    private static partial nint signal(int number, nint handler);

    [LibraryImport(Libc.Library, StringMarshalling = StringMarshalling.Utf8)]
    private static partial byte* realpath(string path, byte* resolved);

    [LibraryImport(Libc.Library)]
    private static partial int getrlimit(int resource, ulong* limits);

    [LibraryImport(Libc.Library)]
    private static partial int fsync(int file);

    [LibraryImport(Libc.Library)]
    private static partial int sync_file_range(int file, long offset, long length, uint flags);

    [LibraryImport(Libc.Library)]
    private static partial uint geteuid();

    [LibraryImport(Libc.Library)]
    private static partial int getpwuid_r(uint user, byte** entry, byte* buffer, nint size, void** found);

    [LibraryImport(Libc.Library)]
    private static partial int gethostname(byte* buffer, nint size);

    [LibraryImport(Libc.Library)]
    private static partial void* localtime_r(long* time, long* fields);
}
