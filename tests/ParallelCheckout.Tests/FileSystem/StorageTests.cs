using ParallelCheckout.FileSystem;
using ParallelCheckout.FileSystem.Unix;

namespace ParallelCheckout.Tests.FileSystem;

public sealed class StorageTests(NtfsVolume ntfs)
{
    [Theory]
    [InlineData("../../devices/pci0000:00/0000:00:02.0/virtio1/block/vda", true)]
    [InlineData("../../devices/vbd-51712/block/xvda/xvda1", true)]
    [InlineData("../../devices/LNXSYSTM:00/ACPI0004:00/VMBUS:00/fd1d2cbd/host0/target0:0:0/0:0:0:2/block/sdc", true)]
    [InlineData("../../devices/pci0000:00/0000:00:17.0/ata1/host0/target0:0:0/0:0:0:0/block/sda/sda2", false)]
    public void A_virtual_disk_is_known_by_its_bus(string device, bool expected) =>
        Assert.Equal(expected, LinuxStorage.IsVirtual(device));

    [Fact]
    public void A_user_space_file_system_without_a_device_is_remote() =>
        Assert.Equal(StorageKind.Remote, Storage.Probe(ntfs.NewFolder().PathOf("not/yet")));

    [Fact]
    public void Memory_is_solid()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Runs only on Linux.");

        Assert.Equal(StorageKind.Solid, Storage.Probe("/dev/null"));
    }

    [Fact]
    public void On_NTFS_a_bad_name_is_invalid_and_a_rename_of_case_alone_leaves_nothing_behind()
    {
        var disk = ntfs.NewFolder().Write("Docs/File", "text");
        using var tree = WorkTrees.Open(disk.Root);

        tree.Rename(GitPath.From("Docs/File"), GitPath.From("Docs/file"));
        tree.Rename(GitPath.From("Docs"), GitPath.From("docs"));

        Assert.Equal(
            [disk.PathOf("docs"), disk.PathOf("docs/file")],
            Directory.GetFileSystemEntries(disk.Root, "*", SearchOption.AllDirectories));
        Assert.Equal(
            FileError.InvalidName,
            Assert.Throws<FileSystemException>(() => tree.CreateFile(GitPath.From("a?"), executable: false)).Error);
    }
}
