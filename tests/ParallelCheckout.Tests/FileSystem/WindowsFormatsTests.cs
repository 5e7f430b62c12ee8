using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.FileSystem.Windows;

namespace ParallelCheckout.Tests.FileSystem;

public sealed class WindowsFormatsTests
{
    [Theory]
    [InlineData("a/é/😀", @"a\é\😀")]
    [InlineData("aux./b ", @"aux.\b ")]
    [InlineData("a:b", null)]
    [InlineData(@"a\b", null)]
    [InlineData("a/../b", null)]
    public void A_name_goes_down_unchanged_or_not_at_all(string path, string? expected)
    {
        char[] name = new char[20];

        int length = WindowsFormats.NativeName(GitPath.From(path), name);

        Assert.Equal(expected, length < 0 ? null : new string(name, 0, length));
    }

    [Fact]
    public void Bytes_that_are_not_utf8_have_no_name() =>
        Assert.Equal(-1, WindowsFormats.NativeName(new GitPath([0x61, 0xE9]), new char[20]));

    [Theory]
    [InlineData(0xA000000Cu, true)] // symlink
    [InlineData(0xA0000003u, true)] // junction
    [InlineData(0xA000001Du, true)] // symlink made by WSL
    [InlineData(0u, true)]
    [InlineData(0x9000601Au, false)] // OneDrive placeholder
    [InlineData(0x9000001Cu, false)] // projected file system
    [InlineData(0x80000013u, false)] // deduplicated file
    public void Only_a_reparse_point_that_stands_for_another_name_is_a_link(uint tag, bool isLink)
    {
        Assert.Equal(isLink ? FileKind.Link : FileKind.File, WindowsFormats.KindOf(FileAttributes.ReparsePoint, tag));
        Assert.Equal(
            isLink ? FileKind.Link : FileKind.Folder,
            WindowsFormats.KindOf(FileAttributes.ReparsePoint | FileAttributes.Directory, tag));
        Assert.Equal(FileKind.File, WindowsFormats.KindOf(FileAttributes.Archive, tag));
    }

    [Theory]
    [InlineData(0xA000000Cu, @"..\é\b", "../é/b")]
    [InlineData(0xA000000Cu, @"\??\UNC\server\share", "//server/share")]
    [InlineData(0xA0000003u, @"\??\C:\work", "C:/work")]
    public void A_target_reads_back_with_forward_slashes(uint tag, string stored, string expected)
    {
        // The name to print comes first here, as Windows is free to order the two.
        byte[] name = Encoding.Unicode.GetBytes(stored);
        byte[] flags = tag == 0xA000000C ? [1, 0, 0, 0] : [];
        byte[] data =
        [
            .. BitConverter.GetBytes(tag), 0, 0, 0, 0, 2, 0, (byte)name.Length, 0, 0, 0, 2, 0, .. flags, (byte)'x', 0,
            .. name
        ];

        Assert.Equal(expected, Encoding.UTF8.GetString(WindowsFormats.LinkTarget(data)));
    }

    [Fact]
    public void Times_count_from_1970_and_a_multiple_of_4_GiB_is_not_size_0()
    {
        long created = DateTime.UnixEpoch.AddSeconds(1700000000).AddTicks(7).ToFileTimeUtc();

        Assert.Equal(
            new StatData(new(1700000000, 700), new(1700000001, 700), 0, 0, 0, 0, 0x80000000),
            WindowsFormats.Stat(created, created + 10_000_000, 1L << 32));
    }

    [Theory]
    [InlineData("C:/work/a", @"\\?\C:\work\a")]
    [InlineData("//server/share/a", @"\\?\UNC\server\share\a")]
    [InlineData(@"\\?\C:\work", @"\\?\C:\work")]
    public void Win32_gets_paths_that_it_leaves_alone(string path, string expected) =>
        Assert.Equal(expected, Kernel32.Verbatim(path));
}
