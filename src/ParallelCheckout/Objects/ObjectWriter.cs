using System.Collections.Concurrent;
using System.IO.Compression;
using System.Security.Cryptography;
using System.Text;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Objects;

/// <summary>Stores loose objects. Thread-safe.</summary>
internal sealed class ObjectWriter(ObjectStore store)
{
    private const UnixFileMode AnyRead = UnixFileMode.UserRead | UnixFileMode.GroupRead | UnixFileMode.OtherRead;

    private readonly ConcurrentDictionary<Pack, bool> renewedPacks = [];

    public ObjectStore Store => store;

    public ObjectId Write(ObjectType type, ReadOnlySpan<byte> content) => Write(type, new Blob(content));

    public ObjectId Write(ObjectType type, Blob content)
    {
        var id = Copy(type, content, Stream.Null);
        return Renew(store.Locate(id)) ? id : WriteLoose(type, content);
    }

    /// <summary>
    /// An old copy that no ref holds could be pruned before ours does, unless it is given a new time.
    /// </summary>
    private bool Renew(ObjectLocation location)
    {
        if (location.Pack is { } pack)
        {
            // The objects of a cruft pack have times of their own.
            return renewedPacks.GetOrAdd(
                pack,
                static pack => !File.Exists(Path.ChangeExtension(pack.Data.Path, "mtimes")) && Touch(pack.Data.Path));
        }

        return location.LoosePath is { } path && Touch(path);
    }

    private static bool Touch(string path)
    {
        try
        {
            File.SetLastWriteTimeUtc(path, DateTime.UtcNow);
            return true;
        }
        catch (Exception failure) when (failure is IOException or UnauthorizedAccessException)
        {
            return false;
        }
    }

    private ObjectId WriteLoose(ObjectType type, Blob content)
    {
        // Git prunes files with this prefix, should one be left behind.
        string temporary = Path.Join(store.OwnDirectory, $"tmp_obj_{Guid.NewGuid():N}");
        try
        {
            ObjectId id;
            using (var file = new FileStream(temporary, FileMode.CreateNew, FileAccess.Write))
            {
                // A file may have changed since it was hashed, so the bytes that are stored give the name.
                using (var zipped = new ZLibStream(file, CompressionLevel.Fastest, leaveOpen: true))
                {
                    id = Copy(type, content, zipped);
                }

                // Git's default too: only on Windows does it wait for a loose object to reach the disk.
                file.Flush(flushToDisk: OperatingSystem.IsWindows());
            }

            Publish(temporary, LooseObject.PathOf(store.OwnDirectory, id));
            return id;
        }
        catch
        {
            OwnFiles.Delete(temporary);
            throw;
        }
    }

    private void Publish(string temporary, string path)
    {
        string folder = Path.GetDirectoryName(path)!;
        bool isNewFolder = !Directory.Exists(folder);
        Directory.CreateDirectory(folder);
        if (!OperatingSystem.IsWindows())
        {
            // The objects folder has the permissions that core.sharedRepository asks for.
            var mode = File.GetUnixFileMode(store.OwnDirectory);
            File.SetUnixFileMode(temporary, mode & AnyRead);
            if (isNewFolder)
            {
                File.SetUnixFileMode(folder, mode);
            }
        }

        if (File.Exists(path))
        {
            OwnFiles.Delete(temporary);
        }
        else
        {
            OwnFiles.Replace(temporary, path);
        }
    }

    private ObjectId Copy(ObjectType type, Blob content, Stream destination)
    {
        using var hash = store.Format.NewHash();
        using var hashing = new HashingStream(hash, destination);
        byte[] header = Encoding.ASCII.GetBytes($"{type.Word()} {content.Length}\0");
        hashing.Write(header);
        content.CopyTo(hashing);
        return hashing.Written == header.Length + content.Length
            ? ObjectFormat.Finish(hash)
            : throw new IOException("its length changed while it was read");
    }

    private sealed class HashingStream(IncrementalHash hash, Stream destination) : WriteOnlyStream
    {
        public long Written { get; private set; }

        public override void Write(ReadOnlySpan<byte> buffer)
        {
            hash.AppendData(buffer);
            destination.Write(buffer);
            Written += buffer.Length;
        }
    }
}
