using System.Buffers;
using System.Security.Cryptography;
using Microsoft.Win32.SafeHandles;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Conversion.Lfs;

/// <summary>The folder in which git-lfs keeps what it has downloaded. Only git-lfs writes to it. Thread-safe.</summary>
internal sealed class LfsStore(IRepository repository)
{
    /// <summary>Small enough to stay in the processor's cache from the read through the hash to the write.</summary>
    private const int PieceLength = 256 << 10;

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
        using var file = TryOpen(source);
        if (file is null || RandomAccess.GetLength(file) != pointer.Size)
        {
            return false;
        }

        using var hash = IncrementalHash.CreateHash(HashAlgorithmName.SHA256);
        byte[] buffer = ArrayPool<byte>.Shared.Rent(PieceLength);
        try
        {
            for (long at = 0; at < pointer.Size && RandomAccess.Read(file, buffer, at) is > 0 and int read; at += read)
            {
                cancellation.ThrowIfCancellationRequested();
                hash.AppendData(buffer, 0, read);
                destination.Write(buffer, 0, read);
            }
        }
        finally
        {
            ArrayPool<byte>.Shared.Return(buffer);
        }

        return Convert.ToHexStringLower(hash.GetHashAndReset()) == pointer.Oid
            ? true
            : throw CheckoutException.Fatal($"the Git LFS content of '{path}' is damaged: its hash is wrong. "
                + $"Delete '{source}', so that it is downloaded again.");
    }

    // The file was there a moment ago, so asking first would only cost a request.
    private static SafeFileHandle? TryOpen(string path)
    {
        try
        {
            return File.OpenHandle(path, share: FileShare.Read | FileShare.Delete);
        }
        catch (IOException error) when (error is FileNotFoundException or DirectoryNotFoundException)
        {
            return null;
        }
    }

    private string PathOf(LfsPointer pointer) =>
        Path.Join(root, "objects", pointer.Oid[..2], pointer.Oid[2..4], pointer.Oid);
}
