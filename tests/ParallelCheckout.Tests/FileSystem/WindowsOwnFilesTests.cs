using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.FileSystem;

/// <summary>Our own files while another program holds them. On Linux, <c>WineTests</c> runs this inside Wine.</summary>
public sealed class WindowsOwnFilesTests : IDisposable
{
    private static readonly HeldFileRetry Briefly = new(timeoutMilliseconds: 20, CancellationToken.None);
    private static readonly HeldFileRetry Patiently = new(timeoutMilliseconds: 60_000, CancellationToken.None);

    private readonly TestRepo disk;

    public WindowsOwnFilesTests()
    {
        Needs.Windows();
        disk = TestRepo.Empty().Write("HEAD", "old").Write("HEAD.lock", "new");
    }

    private string Head => disk.PathOf("HEAD");

    private string Lock => disk.PathOf("HEAD.lock");

    public void Dispose() => disk.Dispose();

    [Theory]
    [InlineData("HEAD")]
    [InlineData("HEAD.lock")]
    public void A_replacement_waits_for_the_holder_of_either_file(string held)
    {
        WhileBrieflyHeld(held, () => OwnFiles.Replace(Lock, Head, Patiently));

        Assert.Equal(("new", false), (disk.Read("HEAD"), disk.Exists("HEAD.lock")));
    }

    [Fact]
    public void A_file_that_stays_held_is_named_and_nothing_changes()
    {
        using (File.OpenRead(Head))
        {
            var failure = Assert.Throws<CheckoutException>(() => OwnFiles.Replace(Lock, Head, Briefly));

            Assert.Contains("/HEAD': another program is using it", failure.Message, StringComparison.Ordinal);
        }

        Assert.Equal(("old", "new"), (disk.Read("HEAD"), disk.Read("HEAD.lock")));
    }

    [Fact]
    public void An_open_file_is_replaced_at_once_if_its_holder_allows_deletion()
    {
        Wine.SkipInside("POSIX renaming");
        using var held = File.Open(Head, FileMode.Open, FileAccess.Read, FileShare.Read | FileShare.Delete);

        OwnFiles.Replace(Lock, Head, Briefly);

        Assert.Equal("new", disk.Read("HEAD"));
    }

    [Fact]
    public void A_removal_waits_for_the_holder_and_may_be_repeated()
    {
        WhileBrieflyHeld("HEAD", () => OwnFiles.Delete(Head, Patiently));
        OwnFiles.Delete(Head);

        Assert.False(disk.Exists("HEAD"));
    }

    [Fact]
    public void A_lock_waits_for_the_holder_of_its_draft_and_never_replaces_another()
    {
        WhileBrieflyHeld("HEAD.lock", () => OwnFiles.RenameIfFree(Lock, "index.lock", Patiently));

        var failure = Assert.Throws<FileSystemException>(() => OwnFiles.RenameIfFree(Head, "index.lock"));
        Assert.Equal((FileError.Exists, "new"), (failure.Error, disk.Read("index.lock")));
    }

    [Fact]
    public void Files_and_folders_move_beyond_260_characters()
    {
        string far = string.Join('/', Enumerable.Repeat(new string('d', 74), 4));
        disk.Write("from/inner/file", "moved").Write($"{far}/HEAD", "old");

        OwnFiles.Replace(Lock, disk.PathOf($"{far}/HEAD"));
        OwnFiles.MoveFolder(disk.PathOf("from"), disk.PathOf($"{far}/to"));

        Assert.Equal(("new", "moved"), (disk.Read($"{far}/HEAD"), disk.Read($"{far}/to/inner/file")));
    }

    private void WhileBrieflyHeld(string name, Action request)
    {
        using var held = File.OpenRead(disk.PathOf(name));
        using var release = new Timer(_ => held.Dispose(), null, dueTime: 200, Timeout.Infinite);
        request();
    }
}
