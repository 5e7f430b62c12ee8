using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Conversion.Lfs;

/// <summary>The folder in which git-lfs keeps what it has downloaded. Only git-lfs writes to it. Thread-safe.</summary>
internal sealed class LfsStore(IRepository repository)
{
    private readonly string root = Path.Combine(
        repository.Layout.CommonDirectory,
        repository.Config.Get("lfs.storage") is { Length: > 0 } storage ? storage : "lfs");

    public bool Contains(LfsPointer pointer) =>
        new FileInfo(PathOf(pointer)) is { Exists: true } file && file.Length == pointer.Size;

    /// <summary>The size so far of the downloads that are under way.</summary>
    public long BytesArriving()
    {
        try
        {
            // NTFS updates the length in a folder's listing only when the file is closed, so each file is asked.
            using var arriving = WorkTrees.Open(Path.Combine(root, "incomplete"));
            return arriving.List(default).Sum(entry => arriving.Stat(default(GitPath).Child(entry.Name)).Length);
        }
        catch (IOException)
        {
            // The folder and its files come and go as git-lfs works.
            return 0;
        }
    }

    /// <summary>False when the store lacks the content.</summary>
    public bool TryCopy(GitPath path, LfsPointer pointer, Stream destination, CancellationToken cancellation)
    {
        string source = PathOf(pointer);
        using var file = OwnFiles.TryOpen(source);
        if (file?.Length != pointer.Size)
        {
            return false;
        }

        return LfsPointer.Of(new Blob(pointer.Size, () => file), cancellation, copy: destination) == pointer
            ? true
            : throw CheckoutException.Fatal($"the Git LFS content of '{path}' is damaged: its hash is wrong. "
                + $"Delete '{source}', so that it is downloaded again.");
    }

    private string PathOf(LfsPointer pointer) =>
        Path.Join(root, "objects", pointer.Oid[..2], pointer.Oid[2..4], pointer.Oid);
}
