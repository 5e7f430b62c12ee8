namespace ParallelCheckout.FileSystem.Windows;

/// <summary>The flags of FILE_FS_PERSISTENT_VOLUME_INFORMATION.</summary>
[Flags]
internal enum VolumeState : uint
{
    None = 0,
    DevDrive = 0x2000,
    Trusted = 0x4000,
}

/// <summary>What Windows tells any account about the volume that holds a path.</summary>
internal static unsafe class WindowsVolume
{
    public static StorageKind Probe(string path)
    {
        string mountPoint = MountPoint(path);
        return Kernel32.GetDriveTypeW(mountPoint) == DriveType.Network ? StorageKind.Remote
            : HasSeekPenalty(mountPoint) ? StorageKind.Rotating
            : StorageKind.Solid;
    }

    /// <summary>Null when the file system, or this version of Windows, does not answer.</summary>
    public static VolumeState? State(string path)
    {
        const uint FSCTL_QUERY_PERSISTENT_VOLUME_STATE = 0x9023C;

        // The flags, the mask of those asked for, the version and a reserved word.
        uint* state = stackalloc uint[] { 0, (uint)(VolumeState.DevDrive | VolumeState.Trusted), 1, 0 };
        return Control(
            MountPoint(path), NtDll.FILE_READ_ATTRIBUTES, FSCTL_QUERY_PERSISTENT_VOLUME_STATE, state, 4 * sizeof(uint))
            ? (VolumeState)state[0]
            : null;
    }

    public static string FileSystemName(string path)
    {
        const int LongestName = 261;
        char* name = stackalloc char[LongestName];
        return Kernel32.GetVolumeInformationW(MountPoint(path), 0, 0, 0, 0, 0, name, LongestName) != 0
            ? new string(name)
            : "unknown";
    }

    private static string MountPoint(string path)
    {
        // Room for the answer when a junction leads to a longer path.
        char[] mountPoint = new char[path.Length + 1024];
        fixed (char* text = mountPoint)
        {
            return Kernel32.GetVolumePathNameW(path, text, mountPoint.Length) != 0
                ? new string(text)
                : Path.GetPathRoot(path) ?? path;
        }
    }

    private static bool HasSeekPenalty(string mountPoint)
    {
        const uint IOCTL_STORAGE_QUERY_PROPERTY = 0x2D1400, StorageDeviceSeekPenaltyProperty = 7;
        const int VolumeNameLength = 64;
        char* volume = stackalloc char[VolumeNameLength];

        // STORAGE_PROPERTY_QUERY goes in, and DEVICE_SEEK_PENALTY_DESCRIPTOR comes out with the answer
        // in its ninth byte.
        uint* query = stackalloc uint[] { StorageDeviceSeekPenaltyProperty, 0, 0 };

        // Without its final backslash the name opens the device, which needs no privilege when no access is asked.
        return Kernel32.GetVolumeNameForVolumeMountPointW(mountPoint, volume, VolumeNameLength) != 0
            && Control(new string(volume).TrimEnd('\\'), 0, IOCTL_STORAGE_QUERY_PROPERTY, query, 3 * sizeof(uint))
            && (byte)query[2] != 0;
    }

    private static bool Control(string path, uint access, uint code, void* buffer, int length)
    {
        using var file = Kernel32.OpenShared(path, access);
        int returned;
        return !file.IsInvalid
            && Kernel32.DeviceIoControl(file, code, buffer, length, buffer, length, &returned, 0) != 0;
    }
}
