using ParallelCheckout.FileSystem;
using ParallelCheckout.FileSystem.Windows;

namespace ParallelCheckout.Tests.FileSystem;

/// <summary>On Linux, <c>WineTests</c> runs this class inside Wine.</summary>
public sealed class WindowsWorkTreeTests : WorkTreeContract
{
    [Theory]
    [InlineData("file:stream")]
    [InlineData("folder::$INDEX_ALLOCATION/a")]
    [InlineData(@"folder\a")]
    [InlineData(@"..\outside")]
    public void A_colon_or_a_backslash_is_never_passed_down(string path)
    {
        Disk.Write("file", "").Write("folder/a", "canary").Write("../outside", "canary");

        AssertNothingAt(path, FileError.InvalidName);

        Assert.Equal("canarycanary", Disk.Read("folder/a") + Disk.Read("../outside"));
    }

    [Fact]
    public void Two_spellings_are_one_file()
    {
        Put("École.txt");

        AssertFails(FileError.Exists, () => Put("éCOLE.TXT"));

        Assert.Equal(Assert.NotNull(Tree.Identify(At("École.txt"))), Tree.Identify(At("éCOLE.TXT")));
    }

    [Fact]
    public void The_creation_time_stands_for_ctime_and_there_is_no_inode_or_owner()
    {
        var stat = Put("file");

        long created = new DateTimeOffset(File.GetCreationTimeUtc(Disk.PathOf("file"))).ToUnixTimeSeconds();
        Assert.Equal(new StatData(stat.Changed with { Seconds = (uint)created }, stat.Modified, 0, 0, 0, 0, 3), stat);
    }

    [Fact]
    public void A_file_in_use_is_locked_but_can_be_looked_at()
    {
        var recorded = Put("held");
        using (File.Open(Disk.PathOf("held"), FileMode.Open, FileAccess.ReadWrite, FileShare.None))
        {
            Assert.Equal(recorded, Tree.Stat(At("held")).Stat);
            AssertFails(FileError.Locked, () => Tree.OpenRead(At("held")));
            AssertFails(FileError.Locked, () => Tree.Remove(At("held")));
            AssertFails(FileError.Locked, () => Tree.Rename(At("held"), At("other")));
        }

        Tree.Remove(At("held"));
        Assert.False(Disk.Exists("held"));
    }

    [Fact]
    public void The_holder_of_a_file_is_named()
    {
        Put("held");
        using var held = File.Open(Disk.PathOf("held"), FileMode.Open, FileAccess.ReadWrite, FileShare.None);

        var holders = RestartManager.Holders([Disk.PathOf("held")]);

        Wine.SkipInside("working Restart Manager");
        Assert.Contains(
            holders, holder => holder.EndsWith($"(process {Environment.ProcessId})", StringComparison.Ordinal));
    }

    [Fact]
    public void The_name_of_an_open_file_is_free_at_once_if_its_holder_allows_deletion()
    {
        Wine.SkipInside("POSIX deletion");
        Put("held");
        using var held = File.Open(
            Disk.PathOf("held"), FileMode.Open, FileAccess.Read, FileShare.Read | FileShare.Delete);

        Tree.Remove(At("held"));

        Assert.Equal(3u, Put("held").Size);
    }

    [Fact]
    public void Dot_names_are_hidden_on_request()
    {
        Wine.SkipInside("hidden attribute apart from the dot");
        using var hiding = WorkTrees.Open(Disk.Root, DotFiles.Hidden);

        hiding.CreateFolder(At(".hidden"));
        hiding.CreateFolder(At("plain"));
        Tree.CreateFolder(At(".shown"));

        Assert.Equal(
            [".hidden"],
            new DirectoryInfo(Disk.Root)
                .GetDirectories()
                .Where(f => f.Attributes.HasFlag(FileAttributes.Hidden))
                .Select(f => f.Name));
    }

    [Fact]
    public void A_folder_link_leads_to_its_folder_and_is_removed_alone()
    {
        Needs.Symlinks();
        Disk.Write("folder/file", "text");

        Tree.CreateLink(At("link"), "folder"u8, LinkKind.Folder);
        Assert.Equal("text", Disk.Read("link/file"));
        AssertNothingAt("link/file", FileError.Blocked);
        Tree.Remove(At("link"));

        Assert.Equal((false, true), (Disk.Exists("link"), Disk.Exists("folder/file")));
    }

    [Fact]
    public void The_scratch_folder_is_on_a_local_volume() =>
        Assert.NotEqual(StorageKind.Remote, Storage.Probe(Disk.PathOf("not/yet")));

    private protected override IWorkTree Open(string root)
    {
        Needs.Windows();
        return WorkTrees.Open(root);
    }
}
