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
        fixed (byte* name = Libc.CString(path))
        {
            return Libc.statfs(name, volume) < 0 ? 0 : *(uint*)volume;
        }
    }

    public static StorageKind Probe(LinuxKernel kernel, string path)
    {
        FileId id;
        fixed (byte* name = Libc.CString(Directory.Exists(path) ? path + "/" : path))
        {
            if (kernel.Stat(LinuxKernel.AT_FDCWD, name, out _, out id) < 0)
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
            _ => major != 0 && Rotates(kernel, $"/sys/dev/block/{major}:{minor}")
                ? StorageKind.Rotating
                : StorageKind.Solid,
        };
    }

    /// <summary>Disks of KVM, Xen and Hyper-V (so of WSL too) claim to rotate whatever lies behind them.</summary>
    public static bool IsVirtual(ReadOnlySpan<byte> devicePath) =>
        devicePath.IndexOf("/virtio"u8) >= 0
        || devicePath.IndexOf("/vbd-"u8) >= 0
        || devicePath.IndexOf("/VMBUS"u8) >= 0
        || devicePath.IndexOf("/MSFT1000"u8) >= 0;

    private static bool Rotates(LinuxKernel kernel, string device)
    {
        const int LinkBytes = 1024;
        byte* link = stackalloc byte[LinkBytes];
        fixed (byte* name = Libc.CString(device))
        {
            int length = (int)Libc.readlinkat(LinuxKernel.AT_FDCWD, name, link, LinkBytes);
            if (length < 0 || IsVirtual(new ReadOnlySpan<byte>(link, length)))
            {
                return false;
            }
        }

        // A partition has no queue of its own; its disk is the folder above.
        string disk = Directory.Exists(device + "/queue") ? device : UnixHost.RealPath(device + "/..") ?? device;
        return IsSet(kernel, disk + "/queue/rotational") && !RestsOnSolid(kernel, disk);
    }

    /// <summary>A loop device, a logical volume or a RAID repeats what the disks below it claim.</summary>
    private static bool RestsOnSolid(LinuxKernel kernel, string disk)
    {
        string backing = disk + "/loop/backing_file", parts = disk + "/slaves";
        if (File.Exists(backing))
        {
            return Probe(kernel, File.ReadAllText(backing).TrimEnd('\n')) == StorageKind.Solid;
        }

        string[] below = Directory.Exists(parts) ? Directory.GetFileSystemEntries(parts) : [];
        return below.Length > 0 && !Array.Exists(below, part => Rotates(kernel, part));
    }

    private static bool IsSet(LinuxKernel kernel, string flagFile)
    {
        fixed (byte* name = Libc.CString(flagFile))
        {
            int file = kernel.Open(LinuxKernel.AT_FDCWD, name, OpenFor.Reading);
            if (file < 0)
            {
                return false;
            }

            byte flag = 0;
            _ = Libc.pread(file, &flag, 1, 0);
            _ = Libc.close(file);
            return flag == '1';
        }
    }
}
