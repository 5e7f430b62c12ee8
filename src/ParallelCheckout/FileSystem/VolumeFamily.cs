using ParallelCheckout.FileSystem.Unix;

namespace ParallelCheckout.FileSystem;

/// <summary>What the type of a file system tells about the names on it.</summary>
internal enum VolumeFamily
{
    /// <summary>Any name, and normally each spelling is a file of its own.</summary>
    Unix,

    /// <summary>A share, a FUSE driver or a Mac: only trying shows whether case counts.</summary>
    Unknown,

    /// <summary>Anything under Windows; elsewhere NTFS, FAT and the drives that WSL lends.</summary>
    Windows,

    /// <summary>The same behind a FUSE driver, which may list all names in lower case.</summary>
    WindowsThroughFuse,
}

internal static class VolumeFamilies
{
    private const uint Ntfs = 0x5346544E, Ntfs3 = 0x7366746E, Fat = 0x4D44, ExFat = 0x2011BAB0, Wsl1 = 0x53464846;
    private const uint Fuse = 0x65735546,
        Plan9 = 0x01021997,
        Cifs = 0xFF534D42,
        Smb2 = 0xFE534D42,
        VirtualBox = 0x786F4256;

    /// <summary>On a local Linux volume this is one system call.</summary>
    public static VolumeFamily Of(IWorkTree tree)
    {
        if (!OperatingSystem.IsLinux())
        {
            return OperatingSystem.IsWindows() ? VolumeFamily.Windows : VolumeFamily.Unknown;
        }

        return LinuxStorage.TypeOf(tree.Root) switch
        {
            Ntfs or Ntfs3 or Fat or ExFat => VolumeFamily.Windows,
            Fuse or Plan9 or Wsl1 => OfMount(LinuxStorage.TextOf("/proc/self/mountinfo"), HostPaths.Real(tree.Root)),
            Cifs or Smb2 or VirtualBox => VolumeFamily.Unknown,
            _ => VolumeFamily.Unix,
        };
    }

    /// <summary>
    /// Looks the folder up in a mount table in the format of proc_pid_mountinfo(5), where later lines
    /// cover earlier ones.
    /// </summary>
    public static VolumeFamily OfMount(string mountTable, string folder)
    {
        const int MountPointField = 4;
        string escaped = $"{folder}/"
            .Replace("\\", "\\134", StringComparison.Ordinal)
            .Replace(" ", "\\040", StringComparison.Ordinal);
        var family = VolumeFamily.Unknown;
        foreach (string line in mountTable.Split('\n'))
        {
            if (line.Split(' ') is [_, _, _, _, _, .., "-", var type, var source, var options] fields
                && escaped.StartsWith($"{fields[MountPointField].TrimEnd('/')}/", StringComparison.Ordinal))
            {
                // ntfs-3g and exfat-fuse give no subtype: they show as "fuseblk" on a device and as "fuse"
                // on an image file.
                family = type == "fuseblk" || (type == "fuse" && source.StartsWith('/') && source != "/dev/fuse")
                    ? VolumeFamily.WindowsThroughFuse
                    : type == "drvfs"
                        || source.StartsWith("drvfs", StringComparison.Ordinal)
                        || options.Contains("aname=drvfs", StringComparison.Ordinal) ? VolumeFamily.Windows
                    : VolumeFamily.Unknown;
            }
        }

        return family;
    }
}
