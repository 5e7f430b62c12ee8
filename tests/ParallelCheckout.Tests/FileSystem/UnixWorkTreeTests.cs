using System.Net.Sockets;
using ParallelCheckout.FileSystem;
using ParallelCheckout.FileSystem.Unix;

namespace ParallelCheckout.Tests.FileSystem;

/// <summary>The way taken on macOS and on kernels without openat2.</summary>
public sealed class UnixWalkingWorkTreeTests : WorkTreeContract
{
    private protected override IWorkTree Open(string root)
    {
        Needs.Unix();
        return UnixWorkTree.Open(root, Lookup.ByComponent);
    }
}

public sealed class UnixWorkTreeTests : WorkTreeContract
{
    [Fact]
    public void Modes_are_those_that_the_shell_gives_under_the_same_umask()
    {
        Shell("touch plain && mkdir folder");
        Put("our-plain");
        Put("our-program", executable: true);
        Tree.CreateFolder(At("our-folder"));

        Assert.Equal(
            [Mode("plain"), Mode("folder"), Mode("folder")],
            [Mode("our-plain"), Mode("our-program"), Mode("our-folder")]);
        Assert.True(Tree.Stat(At("our-program")).IsExecutable);

        UnixFileMode Mode(string path) => new FileInfo(Disk.PathOf(path)).UnixFileMode;
    }

    [Fact]
    public void Stat_data_is_what_git_records()
    {
        var stat = Put("file");
        Disk.Setup("init", "-q").Setup("add", "file");

        Assert.Equal(
            $"file ctime: {stat.Changed.Seconds}:{stat.Changed.Nanoseconds} mtime: "
                + $"{stat.Modified.Seconds}:{stat.Modified.Nanoseconds} "
            + $"dev: {stat.Device} ino: {stat.Inode} uid: {stat.User} gid: {stat.Group} size: {stat.Size} flags: 0",
            string.Join(
                ' ', Disk.GitText("ls-files", "--debug").Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries)));
    }

    [Fact]
    public void A_pipe_or_a_socket_is_no_file_and_does_not_hang()
    {
        Shell("mkfifo pipe");
        using var socket = new Socket(AddressFamily.Unix, SocketType.Stream, ProtocolType.Unspecified);
        socket.Bind(new UnixDomainSocketEndPoint(Disk.PathOf("socket")));

        Assert.All(["pipe", "socket"], name =>
        {
            Assert.Equal(FileKind.Other, Tree.Stat(At(name)).Kind);
            Assert.Null(Tree.OpenRead(At(name)));
            Assert.Empty(Tree.List(At(name)));
            AssertFails(FileError.Exists, () => Put(name));
        });
    }

    [Fact]
    public void A_name_need_not_be_utf8()
    {
        Assert.SkipWhen(OperatingSystem.IsMacOS(), "APFS takes only Unicode.");
        byte[] name = [(byte)'a', 0xFF, 0xE9];

        using var file = Tree.CreateFile(new GitPath(name), executable: false);
        file.Commit();

        Assert.Equal(name, Assert.Single(Tree.List(default)).Name);
    }

    [Fact]
    public void A_dangling_link_is_not_written_through()
    {
        Disk.Link("link", "../outside");

        AssertFails(FileError.Exists, () => Put("link"));

        Assert.False(Disk.Exists("../outside"));
    }

    [Fact]
    public void A_rename_onto_another_hard_link_of_the_file_changes_nothing()
    {
        Shell("touch one && ln one two");

        AssertFails(FileError.Exists, () => Tree.Rename(At("one"), At("two")));

        Assert.Equal(["one", "two"], Directory.GetFiles(Disk.Root).Select(Path.GetFileName).Order());
    }

    private protected override IWorkTree Open(string root)
    {
        Needs.Unix();
        return WorkTrees.Open(root);
    }

    private void Shell(string script) => RunResult.Of("sh", Disk.Root, ["-c", script]).AssertSuccess();
}
