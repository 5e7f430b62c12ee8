using System.Runtime.InteropServices;
using System.Text;

namespace ParallelCheckout.FileSystem.Unix;

/// <summary>The C library calls that are the same on Linux and macOS.</summary>
internal static unsafe partial class Libc
{
    public const string Library = "libc";
    public const int Interrupted = -(int)Errno.EINTR;

    /// <summary>The result of the call just made, or its error number negated.</summary>
    public static int Result(nint returned) => returned < 0 ? -Marshal.GetLastPInvokeError() : (int)returned;

    public static byte[] CString(string text) => Encoding.UTF8.GetBytes(text + '\0');

    [LibraryImport(Library, SetLastError = true)]
    public static partial int close(int file);

    [LibraryImport(Library, SetLastError = true)]
    public static partial nint write(int file, byte* buffer, nint count);

    [LibraryImport(Library, SetLastError = true)]
    public static partial nint pread(int file, byte* buffer, nint count, long offset);

    [LibraryImport(Library, SetLastError = true)]
    public static partial int mkdirat(int folder, byte* name, int mode);

    [LibraryImport(Library, SetLastError = true)]
    public static partial int unlinkat(int folder, byte* name, int flags);

    [LibraryImport(Library, SetLastError = true)]
    public static partial int symlinkat(ReadOnlySpan<byte> target, int folder, byte* name);

    [LibraryImport(Library, SetLastError = true)]
    public static partial nint readlinkat(int folder, byte* name, byte* buffer, nint size);

    [LibraryImport(Library, SetLastError = true)]
    public static partial int renameat(int fromFolder, byte* from, int toFolder, byte* to);

    [LibraryImport(Library, SetLastError = true)]
    public static partial nint fdopendir(int folder);

    [LibraryImport(Library, SetLastError = true)]
    public static partial byte* readdir(nint listing);

    [LibraryImport(Library)]
    public static partial nint mmap(nint address, nuint length, int protection, int flags, int file, long offset);

    [LibraryImport(Library)]
    public static partial int munmap(byte* address, nuint length);

    [LibraryImport(Library)]
    public static partial int closedir(nint listing);

    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf8)]
    public static partial int statfs(string path, byte* buffer);
}
