using System.Text;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.FileSystem;

/// <summary>
/// What every <see cref="IWorkTree"/> must do. It starts no program, so that it also runs inside Wine.
/// </summary>
public abstract class WorkTreeContract : IDisposable
{
    protected WorkTreeContract()
    {
        Disk = TestRepo.Empty();
        Tree = Open(Disk.Root);
    }

    private protected TestRepo Disk { get; }

    private protected IWorkTree Tree { get; }

    public void Dispose()
    {
        Tree.Dispose();
        Disk.Dispose();
        GC.SuppressFinalize(this);
    }

    [Fact]
    public void A_committed_file_has_its_content_and_the_stat_data_that_a_later_look_gives()
    {
        byte[] content = new byte[3 << 20];
        new Random(1).NextBytes(content);
        Assert.True(Tree.CreateFolder(At("é")));

        using var file = Tree.CreateFile(At("é/名.bin"), executable: false);
        file.Write(content.AsSpan(..5));
        file.Write(content.AsSpan(5..));
        var recorded = file.Commit();

        Assert.Equal(content, Disk.ReadBytes("é/名.bin"));
        Assert.Equal(new FileStatus(FileKind.File, false, content.Length, recorded), Tree.Stat(At("é/名.bin")));
        var written = DateTime.UnixEpoch.AddSeconds(recorded.Modified.Seconds)
            .AddTicks(recorded.Modified.Nanoseconds / 100);
        Assert.Equal(File.GetLastWriteTimeUtc(Disk.PathOf("é/名.bin")), written);
    }

    [Fact]
    public void A_file_that_is_not_committed_is_removed()
    {
        using (var file = Tree.CreateFile(At("half"), executable: false))
        {
            file.Write("cut o"u8);
        }

        Assert.False(Disk.Exists("half"));
    }

    [Theory]
    [InlineData("file")]
    [InlineData("folder")]
    public void Nothing_is_created_over_a_taken_name(string taken)
    {
        Disk.Write("file", "mine").Write("folder/inside", "mine");

        AssertFails(FileError.Exists, () => Put(taken));
        AssertFails(FileError.Exists, () => Tree.CreateLink(At(taken), "target"u8, LinkKind.File));
        Assert.False(Tree.CreateFolder(At(taken)));

        Assert.Equal("minemine", Disk.Read("file") + Disk.Read("folder/inside"));
    }

    [Theory]
    [InlineData("gone/a", false)]
    [InlineData("gone/deeper/a", false)]
    [InlineData("file/a", true)]
    [InlineData("file/deeper/a", true)]
    public void Below_a_missing_folder_or_a_file_there_is_nothing(string path, bool blocked)
    {
        Disk.Write("file", "");

        AssertNothingAt(path, blocked ? FileError.Blocked : FileError.NotFound);
    }

    [Theory]
    [InlineData("../outside")]
    [InlineData("folder/../../outside")]
    [InlineData("folder/./a")]
    [InlineData("folder//a")]
    [InlineData("/outside")]
    [InlineData("folder/a\0b")]
    public void A_path_that_could_lead_elsewhere_names_nothing(string path)
    {
        Disk.Write("../outside", "canary").Write("folder/a", "canary");
        Assert.True(Tree.Stat(GitPath.From("folder/a")).Exists);

        AssertNothingAt(path, FileError.InvalidName);

        Assert.Equal("canarycanary", Disk.Read("../outside") + Disk.Read("folder/a"));
    }

    [Fact]
    public void A_name_that_is_too_long_is_invalid()
    {
        foreach (int length in new[] { 300, 5000, 40000 })
        {
            AssertFails(FileError.InvalidName, () => Put(new string('n', length)));
            Assert.False(Tree.Stat(At(new string('n', length))).Exists);
        }
    }

    [Theory]
    [InlineData("link/canary")]
    [InlineData("link/new")]
    [InlineData("link/deeper/canary")]
    public void No_call_passes_a_link(string path)
    {
        Disk.Write("../outside/canary", "canary").Write("../outside/deeper/canary", "canary");
        FolderLinks.Create(Disk, "link", "../outside");

        AssertNothingAt(path, FileError.Blocked);
        Assert.Equal(FileKind.Link, Tree.Stat(At("link")).Kind);
        Assert.Equal(FileKind.Link, Assert.Single(Tree.List(default)).Kind);
        Assert.Empty(Tree.List(At("link")));
        Assert.False(Tree.RemoveFolder(At("link")));
        Tree.Remove(At("link"));

        Assert.False(Disk.Exists("link"));
        Assert.Equal(
            3, Directory.GetFileSystemEntries(Disk.PathOf("../outside"), "*", SearchOption.AllDirectories).Length);
    }

    [Fact]
    public void A_folder_that_was_used_and_became_a_link_is_not_passed()
    {
        Disk.Write("../outside/canary", "canary").Write("was/a", "");
        Tree.Remove(At("was/a"));
        Assert.True(Tree.RemoveFolder(At("was")));
        FolderLinks.Create(Disk, "was", "../outside");

        AssertNothingAt("was/canary", FileError.Blocked);
    }

    [Fact]
    public void A_folder_can_be_removed_and_made_again()
    {
        for (int round = 0; round < 2; round++)
        {
            Assert.True(Tree.CreateFolder(At("a")) && Tree.CreateFolder(At("a/b")));
            Put("a/b/c");
            Assert.False(Tree.RemoveFolder(At("a/b")));
            Assert.False(Tree.RemoveFolder(At("a/b/c")));
            Tree.Remove(At("a/b/c"));
            Assert.True(Tree.RemoveFolder(At("a/b")) && Tree.RemoveFolder(At("a")));
            Assert.False(Disk.Exists("a"));
        }
    }

    [Fact]
    public void Removing_takes_a_read_only_file_but_never_a_folder()
    {
        Disk.Write("folder/file", "");
        new FileInfo(Disk.PathOf("folder/file")).IsReadOnly = true;

        Tree.Remove(At("folder/file"));
        Assert.Throws<FileSystemException>(() => Tree.Remove(At("folder")));

        Assert.Empty(Directory.GetFileSystemEntries(Disk.PathOf("folder")));
    }

    [Fact]
    public void Listing_gives_every_name_with_its_kind()
    {
        string[] names =
            [.. Enumerable.Range(0, 400).Select(i => $"{new string('N', 100)}é{i}").Order(StringComparer.Ordinal)];
        Array.ForEach(names, name => Disk.Write($"many/{name}", ""));

        Assert.Equal(
            names,
            Tree.List(At("many"))
                .Where(entry => entry.Kind == FileKind.File)
                .Select(NameOf)
                .Order(StringComparer.Ordinal));
        Assert.Equal([("many", FileKind.Folder)], Tree.List(default).Select(entry => (NameOf(entry), entry.Kind)));
        Assert.Equal(FileKind.Folder, Tree.Stat(default).Kind);
        Assert.Empty(Tree.List(At($"many/{names[0]}")));
    }

    [Fact]
    public void Reading_can_seek_and_is_only_for_files()
    {
        Disk.Write("folder/file", "0123456789");

        using var stream = Tree.OpenRead(At("folder/file"))!;
        stream.Seek(-3, SeekOrigin.End);
        Assert.Equal('7', stream.ReadByte());
        stream.Position = 4;

        Assert.Equal(10, stream.Length);
        Assert.Equal("456789", new StreamReader(stream).ReadToEnd());
        Assert.Null(Tree.OpenRead(At("folder")));
    }

    [Fact]
    public void A_rename_keeps_the_identity_and_replaces_nothing()
    {
        Disk.Write("a/one", "1").Write("b/two", "2");
        var id = Tree.Identify(At("a/one"));
        Assert.NotEqual(id, Tree.Identify(At("b/two")));

        AssertFails(FileError.Exists, () => Tree.Rename(At("a/one"), At("b/two")));
        Tree.Rename(At("a/one"), At("b/three"));

        Assert.Equal(id, Tree.Identify(At("b/three")));
        Assert.Equal("21", Disk.Read("b/two") + Disk.Read("b/three"));
    }

    [Fact]
    public void A_rename_can_change_the_case_alone()
    {
        Wine.SkipInside("rename of case alone");
        Disk.Write("Docs/Read.me", "text");

        Tree.Rename(At("Docs/Read.me"), At("Docs/read.ME"));
        Tree.Rename(At("Docs"), At("docs"));

        Assert.Equal("docs", NameOf(Assert.Single(Tree.List(default))));
        Assert.Equal("read.ME", NameOf(Assert.Single(Tree.List(At("docs")))));
    }

    [Fact]
    public void A_link_keeps_its_target_or_says_that_there_are_no_links()
    {
        Disk.Write("folder/file", "text");
        StatData recorded;
        try
        {
            recorded = Tree.CreateLink(At("link"), "folder/file"u8, LinkKind.File);
        }
        catch (FileSystemException failure) when (OperatingSystem.IsWindows())
        {
            Assert.Equal((FileError.NoLinks, false), (failure.Error, Disk.Exists("link")));
            return;
        }

        Assert.Equal(new FileStatus(FileKind.Link, false, 11, recorded), Tree.Stat(At("link")));
        Assert.Equal("folder/file"u8, Tree.ReadLink(At("link")));
        Assert.Equal("text", Disk.Read("link"));
        Assert.Null(Tree.OpenRead(At("link")));
        Assert.NotEqual(Tree.Identify(At("folder/file")), Tree.Identify(At("link")));
        Tree.Remove(At("link"));
        Assert.Equal((false, true), (Disk.Exists("link"), Disk.Exists("folder/file")));
    }

    [Fact]
    public void A_path_may_be_longer_than_the_system_takes_in_its_usual_calls()
    {
        // Past 260 on Windows and past PATH_MAX elsewhere; Wine cannot go beyond the second.
        var folders = new Stack<string>([new string('d', 200)]);
        while (Tree.CreateFolder(At(folders.Peek())) && folders.Count < (OperatingSystem.IsWindows() ? 5 : 25))
        {
            folders.Push($"{folders.Peek()}/{new string('d', 200)}");
        }

        string path = $"{folders.Peek()}/file";
        Assert.Equal(Put(path), Tree.Stat(At(path)).Stat);
        Assert.Single(Tree.List(At(folders.Peek())));
        Tree.Remove(At(path));

        Assert.All(folders, folder => Assert.True(Tree.RemoveFolder(At(folder))));
        Assert.Empty(Tree.List(default));
    }

    [Fact]
    public void Forks_work_side_by_side_and_outlive_their_parent()
    {
        var parent = Open(Disk.Root);
        IWorkTree[] forks = [parent.Fork(), parent.Fork(), parent.Fork()];
        parent.Dispose();

        Parallel.For(0, forks.Length, worker =>
        {
            using var fork = forks[worker];
            for (int i = 0; i < 20; i++)
            {
                fork.CreateFolder(At($"{i % 4}"));
                using var file = fork.CreateFile(At($"{i % 4}/{worker}-{i}"), executable: false);
                file.Commit();
            }
        });

        Assert.Equal(60, Directory.GetFiles(Disk.Root, "*", SearchOption.AllDirectories).Length);
    }

    [Fact]
    public void A_missing_root_is_named()
    {
        var failure = AssertFails(FileError.NotFound, () => Open(Disk.PathOf("nowhere")));

        Assert.Contains("nowhere", failure.Message, StringComparison.Ordinal);
    }

    private protected static GitPath At(string path) => GitPath.From(path);

    private protected static FileSystemException AssertFails(FileError expected, Action request)
    {
        var failure = Assert.Throws<FileSystemException>(request);
        Assert.True(failure.Error == expected, $"Expected {expected}, not {failure.Error}: {failure.Message}");
        return failure;
    }

    private protected abstract IWorkTree Open(string root);

    private protected StatData Put(string path, bool executable = false)
    {
        using var file = Tree.CreateFile(At(path), executable);
        file.Write("new"u8);
        return file.Commit();
    }

    private protected void AssertNothingAt(string path, FileError why)
    {
        Assert.Equal(why == FileError.Blocked ? FileKind.Blocked : FileKind.Missing, Tree.Stat(At(path)).Kind);
        Assert.Null(Tree.Identify(At(path)));
        Assert.Null(Tree.OpenRead(At(path)));
        Assert.Empty(Tree.List(At(path)));
        Tree.Remove(At(path));
        Assert.True(Tree.RemoveFolder(At(path)));
        AssertFails(why, () => Put(path));
        AssertFails(why, () => Tree.CreateFolder(At(path)));
        AssertFails(why, () => Tree.CreateLink(At(path), "target"u8, LinkKind.File));
    }

    private static string NameOf(FolderEntry entry) => Encoding.UTF8.GetString(entry.Name);
}
