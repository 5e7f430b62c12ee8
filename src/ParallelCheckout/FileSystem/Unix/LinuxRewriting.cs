using System.Runtime.InteropServices;
using static ParallelCheckout.FileSystem.Unix.LinuxStorage;

namespace ParallelCheckout.FileSystem.Unix;

/// <summary>Decides whether an open file may be written over with nobody the wiser. Immutable.</summary>
internal sealed unsafe partial class LinuxRewriting
{
    private readonly LinuxKernel kernel;
    private readonly uint device;
    private readonly int umask;
    private readonly uint user = geteuid();
    private readonly uint group = getegid();

    private LinuxRewriting(LinuxKernel kernel, uint device, int umask) =>
        (this.kernel, this.device, this.umask) = (kernel, device, umask);

    /// <summary>
    /// Null unless a lease on the volume proves that a file is unused. Shares and FUSE grant one without knowing of
    /// other machines, and overlayfs without knowing of mappings.
    /// </summary>
    public static LinuxRewriting? For(string root)
    {
        if (Kernel.Current is not LinuxKernel kernel
            || TypeOf(root) is not (Ext4 or Xfs or Btrfs or F2fs or Tmpfs)
            || ReadUmask() is not { } umask)
        {
            return null;
        }

        fixed (byte* name = Libc.CString(root + "/"))
        {
            int result = kernel.Stat(LinuxKernel.AT_FDCWD, name, out var folder, out _);
            return result < 0 ? null : new LinuxRewriting(kernel, folder.Stat.Device, umask);
        }
    }

    /// <summary>
    /// Keeps all others out of the file until it is closed, and returns its length. Null if it is in use, is not the
    /// file that was <paramref name="seen"/>, or differs in any way from one created with <paramref name="newMode"/>.
    /// </summary>
    public long? Claim(int file, in StatData seen, int newMode)
    {
        const int RegularFile = 0x8000;
        if (!TakeLease(file) || kernel.Inspect(file, out var status, out int mode, out int links) < 0)
        {
            return null;
        }

        bool isTheOneSeen = status.Stat == seen && seen.Device == device;
        bool isOurs = seen.User == user && seen.Group == group;
        bool isLikeNew = links == 1 && mode == (RegularFile | (newMode & ~umask));
        return isTheOneSeen && isOurs && isLikeNew && !HasAttributes(file) ? status.Length : null;
    }

    /// <summary>The kernel grants it only while nobody else has the file open or mapped.</summary>
    private static bool TakeLease(int file)
    {
        const int F_SETSIG = 10, F_SETLEASE = 1024, F_WRLCK = 1, SIGURG = 23;

        // Whoever opens the file now waits for us, and we get a signal. The usual one, SIGIO, would end the process.
        return fcntl(file, F_SETSIG, SIGURG) == 0 && fcntl(file, F_SETLEASE, F_WRLCK) == 0;
    }

    /// <summary>Access lists, capabilities and other extended attributes. SELinux labels every file.</summary>
    private static bool HasAttributes(int file)
    {
        var label = "security.selinux\0"u8;
        byte* names = stackalloc byte[label.Length];
        nint length = flistxattr(file, names, label.Length);
        return length != 0 && !(length == label.Length && label.SequenceEqual(new Span<byte>(names, label.Length)));
    }

    /// <summary>The call umask(2) can tell it only by changing it, under the feet of other threads.</summary>
    private static int? ReadUmask()
    {
        const string Status = "/proc/self/status", Label = "Umask:";
        string? line = File.Exists(Status)
            ? File.ReadLines(Status).FirstOrDefault(line => line.StartsWith(Label, StringComparison.Ordinal))
            : null;
        return line is null ? null : Convert.ToInt32(line[Label.Length..].Trim(), 8);
    }

    [LibraryImport(Libc.Library)]
    private static partial int fcntl(int file, int command, nint argument);

    [LibraryImport(Libc.Library)]
    private static partial nint flistxattr(int file, byte* names, nint size);

    [LibraryImport(Libc.Library)]
    private static partial uint geteuid();

    [LibraryImport(Libc.Library)]
    private static partial uint getegid();
}
