using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.FileSystem;

public sealed class VolumeFamilyTests
{
    private const string Mounts = """
        25 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw
        40 25 0:50 / /mnt/c rw,noatime - 9p C:\134 rw,dirsync,aname=drvfs;path=C:\;uid=1000
        41 25 0:51 / /mnt/d rw,noatime - drvfs D:\134 rw,case=off
        42 25 8:17 / /media/My\040Disk rw shared:7 master:2 - fuseblk /dev/sdb1 rw,user_id=0
        43 25 0:52 / /srv/image rw - fuse /srv/ntfs.img rw,user_id=0
        44 25 0:53 / /srv/remote rw - fuse.sshfs host:/ rw,user_id=0
        45 40 0:54 / /mnt/c/vm rw - 9p share rw,trans=virtio

        """;

    [Theory]
    [InlineData("/mnt/c", "Windows")]
    [InlineData("/mnt/d/src", "Windows")]
    [InlineData("/media/My Disk/src", "WindowsThroughFuse")]
    [InlineData("/srv/image/a", "WindowsThroughFuse")]
    [InlineData("/srv/remote/a", "Unknown")]
    [InlineData("/mnt/c/vm/src", "Unknown")]
    [InlineData("/mnt/cd", "Unknown")]
    public void The_innermost_mount_tells_whether_a_folder_is_on_a_Windows_volume(string folder, string family) =>
        Assert.Equal(family, VolumeFamilies.OfMount(Mounts.ReplaceLineEndings("\n"), folder).ToString());
}
