using System.IO.MemoryMappedFiles;
using System.Runtime.InteropServices;
using System.Text;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.FileSystem;

/// <summary>When a file may be written over. It starts no program, so that it also runs inside Wine.</summary>
public sealed partial class RewriteTests : IDisposable
{
    private static readonly GitPath Name = GitPath.From("folder/file");

    private readonly TestRepo disk = TestRepo.Empty().Write("folder/file", "the old content");
    private readonly IWorkTree tree;

    public RewriteTests() => tree = WorkTrees.Open(disk.Root);

    private string FilePath => disk.PathOf("folder/file");

    public void Dispose()
    {
        tree.Dispose();
        disk.Dispose();
    }

    [Theory]
    [InlineData("")]
    [InlineData("shorter")]
    [InlineData("as long as that")]
    [InlineData("longer than the old content")]
    public void A_plain_file_gets_its_new_content_and_stays_the_same_file(string content)
    {
        var identity = tree.Identify(Name);

        using var file = Claim();
        file.Write(Encoding.UTF8.GetBytes(content));
        var recorded = file.Commit();

        Assert.Equal((content, recorded), (disk.Read("folder/file"), tree.Stat(Name).Stat));
        Assert.Equal(identity, tree.Identify(Name));
    }

    [Fact]
    public void A_write_that_is_not_finished_removes_the_file()
    {
        using (var file = Claim())
        {
            file.Write("half"u8);
        }

        Assert.False(disk.Exists("folder/file"));
    }

    [Fact]
    public void A_file_that_changed_since_it_was_seen_is_left()
    {
        File.SetLastWriteTimeUtc(FilePath, DateTime.UtcNow.AddHours(-1));
        var seen = tree.Stat(Name).Stat;
        disk.Write("folder/file", "the user's edit");

        Assert.Null(tree.TryRewrite(Name, seen, executable: false));

        Assert.Equal("the user's edit", disk.Read("folder/file"));
    }

    [Fact]
    public void A_file_with_a_second_name_is_left()
    {
        string other = disk.PathOf("other");
        Assert.True(
            OperatingSystem.IsWindows() ? CreateHardLinkW(other, FilePath, 0) != 0 : link(FilePath, other) == 0);

        AssertLeft();
    }

    [Fact]
    public void A_file_that_is_being_read_is_left()
    {
        using var reader = File.OpenHandle(FilePath, share: FileShare.ReadWrite | FileShare.Delete);

        AssertLeft();
    }

    [Fact]
    public void A_mapped_file_is_left_though_its_handle_is_closed()
    {
        var handle = File.OpenHandle(FilePath, share: FileShare.ReadWrite | FileShare.Delete);
        var mapping = MemoryMappedFile.CreateFromFile(
            handle, null, 0, MemoryMappedFileAccess.Read, HandleInheritability.None, leaveOpen: false);
        using var view = mapping.CreateViewAccessor(0, 0, MemoryMappedFileAccess.Read);
        mapping.Dispose();

        AssertLeft();
    }

    [Fact]
    public void A_read_only_file_is_left()
    {
        File.SetAttributes(FilePath, FileAttributes.ReadOnly);

        AssertLeft();
    }

    [Fact]
    public void A_file_that_is_spelled_otherwise_is_left() =>
        Assert.Null(tree.TryRewrite(GitPath.From("folder/FILE"), tree.Stat(Name).Stat, executable: false));

    [Fact]
    public void A_clone_has_the_content_or_is_refused()
    {
        using var source = tree.OpenRead(Name)!;
        using (var copy = tree.CreateFile(GitPath.From("copy"), executable: false))
        {
            if (copy.TryClone(source))
            {
                copy.Commit();
            }
        }

        Assert.True(!disk.Exists("copy") || disk.Read("copy") == "the old content");
        Assert.Equal("the old content", disk.Read("folder/file"));
    }

    [Fact]
    public void The_boot_has_one_identity()
    {
        Needs.Rewriting();

        Assert.Equal(Assert.IsType<string>(Boot.Identity()), Boot.Identity());
    }

    [Fact]
    public void A_folder_or_nothing_in_its_place_is_no_failure()
    {
        Assert.Null(tree.TryRewrite(Name.Parent, tree.Stat(Name.Parent).Stat, executable: false));
        Assert.Null(tree.TryRewrite(GitPath.From("missing/file"), default, executable: false));
    }

    [LibraryImport("kernel32.dll", StringMarshalling = StringMarshalling.Utf16)]
    private static partial int CreateHardLinkW(string name, string existing, nint security);

    [LibraryImport("libc", StringMarshalling = StringMarshalling.Utf8)]
    private static partial int link(string existing, string name);

    private NewFile Claim()
    {
        Needs.Rewriting();
        return Assert.IsAssignableFrom<NewFile>(tree.TryRewrite(Name, tree.Stat(Name).Stat, executable: false));
    }

    private void AssertLeft()
    {
        var before = tree.Stat(Name);

        Assert.Null(tree.TryRewrite(Name, before.Stat, executable: false));

        Assert.Equal(before, tree.Stat(Name));
    }
}
