using System.Collections.Concurrent;
using System.IO.Compression;
using System.Security.Cryptography;
using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Objects;

/// <summary>Stores loose objects. Thread-safe.</summary>
internal sealed class ObjectWriter(ObjectStore store)
{
    private readonly ConcurrentDictionary<Pack, bool> renewedPacks = [];
    private ConcurrentBag<(string Temporary, ObjectId Id)>? batch;

    public ObjectStore Store => store;

    public ObjectId Write(ObjectType type, ReadOnlySpan<byte> content) => Write(type, new Blob(content));

    public ObjectId Write(ObjectType type, Blob content)
    {
        var id = Copy(type, content, Stream.Null);
        return Renew(store.Locate(id)) ? id : WriteLoose(type, content);
    }

    /// <summary>The objects that are written until this is disposed may not be readable before then.</summary>
    public IDisposable? Together(WorkerPool pool) =>
        store.Writing.Method == FlushMethod.Batch && store.Writing.Flushes.HasFlag(Flushed.LooseObject)
            ? new Batch(this, pool, batch = [])
            : null;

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
        using var file = store.Writing.CreateObjectFile(store.OwnDirectory, "obj");
        try
        {
            // A file may have changed since it was hashed, so the bytes that are stored give the name.
            ObjectId id;
            using (var zipped = new ZLibStream(file, CompressionLevel.Fastest, leaveOpen: true))
            {
                id = Copy(type, content, zipped);
            }

            store.Writing.Flush(file, Flushed.LooseObject, batch is null ? null : FlushMethod.WriteOut);
            file.Close();
            if (batch is null)
            {
                Publish(file.Name, id);
            }
            else
            {
                batch.Add((file.Name, id));
            }

            return id;
        }
        catch
        {
            OwnFiles.Delete(file.Name);
            throw;
        }
    }

    private void Publish(string temporary, ObjectId id)
    {
        string path = LooseObject.PathOf(store.OwnDirectory, id);
        store.Writing.CreateFolder(Path.GetDirectoryName(path)!);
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

    /// <summary>No object gets its name before the drive has its bytes, and one flush sees to that for all.</summary>
    private sealed class Batch(
        ObjectWriter writer, WorkerPool pool, ConcurrentBag<(string Temporary, ObjectId Id)> waiting) : IDisposable
    {
        public void Dispose()
        {
            writer.batch = null;
            if (waiting.ToArray() is [_, ..] files)
            {
                using (var last = writer.Store.Writing.CreateObjectFile(writer.Store.OwnDirectory, "obj"))
                {
                    last.Flush(flushToDisk: true);
                    OwnFiles.Delete(last.Name);
                }

                pool.Run(files.Length, () => Stream.Null, (_, i) => writer.Publish(files[i].Temporary, files[i].Id));
            }
        }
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
