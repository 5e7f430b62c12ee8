namespace ParallelCheckout.FileSystem.Unix;

/// <summary>Finds the kind of storage from the file system's type and the block device's entry in sysfs.</summary>
internal static unsafe class LinuxStorage
{
    private const uint Nfs = 0x6969, Smb = 0x517B, Cifs = 0xFF534D42, Smb2 = 0xFE534D42, Plan9 = 0x01021997;
    private const uint Ceph = 0x00C36400, OpenAfs = 0x5346414F, KernelAfs = 0x6B414653, Lustre = 0x0BD00BD0;
    private const uint VirtualBox = 0x786F4256, Fuse = 0x65735546;

    /// <summary>The magic number of the file system that holds the path, or 0.</summary>
    public static uint TypeOf(string path)
    {
        const int StatfsBytes = 120;
        byte* volume = stackalloc byte[StatfsBytes];
        return Libc.statfs(path, volume) < 0 ? 0 : *(uint*)volume;
    }

    public static StorageKind Probe(string path)
    {
        FileId id;
        fixed (byte* name = Libc.CString(Directory.Exists(path) ? path + "/" : path))
        {
            if (Kernel.Current.Stat(LinuxKernel.AT_FDCWD, name, out _, out id) < 0)
            {
                return StorageKind.Solid;
            }
        }

        uint major = (uint)(id.Volume >> 8) & 0xFFF;
        uint minor = (uint)((id.Volume & 0xFF) | ((id.Volume >> 12) & 0xFFF00));
        return TypeOf(path) switch
        {
            Nfs or Smb or Cifs or Smb2 or Plan9 or Ceph or OpenAfs or KernelAfs or Lustre or VirtualBox =>
                StorageKind.Remote,
            Fuse when major == 0 => StorageKind.Remote,
            _ => major != 0 && Rotates($"/sys/dev/block/{major}:{minor}") ? StorageKind.Rotating : StorageKind.Solid,
        };
    }

    /// <summary>Disks of KVM, Xen and Hyper-V (so of WSL too) claim to rotate whatever lies behind them.</summary>
    public static bool IsVirtual(string devicePath) =>
        Array.Exists(["/virtio", "/vbd-", "/VMBUS", "/MSFT1000"], bus => devicePath.Contains(bus));

    /// <summary>A file of the kernel's; empty when it is hidden or gone.</summary>
    public static string TextOf(string file)
    {
        try
        {
            return File.Exists(file) ? File.ReadAllText(file) : "";
        }
        catch (Exception gone) when (gone is IOException or UnauthorizedAccessException)
        {
            return "";
        }
    }

    private static bool Rotates(string device)
    {
        if (new FileInfo(device).LinkTarget is not { } link || IsVirtual(link))
        {
            return false;
        }

        // A partition has no queue of its own; its disk is the folder above.
        string disk = Directory.Exists(device + "/queue") ? device : UnixHost.RealPath(device + "/..") ?? device;
        return TextOf(disk + "/queue/rotational") is ['1', ..] && !RestsOnSolid(disk);
    }

    /// <summary>A loop device, a logical volume or a RAID repeats what the disks below it claim.</summary>
    private static bool RestsOnSolid(string disk)
    {
        if (TextOf(disk + "/loop/backing_file") is [_, ..] backing)
        {
            return Probe(backing.TrimEnd('\n')) == StorageKind.Solid;
        }

        string parts = disk + "/slaves";
        string[] below = Directory.Exists(parts) ? Directory.GetFileSystemEntries(parts) : [];
        return below.Length > 0 && !Array.Exists(below, Rotates);
    }
}
