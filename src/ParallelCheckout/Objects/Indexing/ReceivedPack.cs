using System.Runtime.ExceptionServices;
using System.Security.Cryptography;
using Microsoft.Win32.SafeHandles;
using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Objects.Indexing;

/// <summary>
/// A pack's temporary file while it grows. A thread of its own saves the bytes as fast as they come, so that the
/// server never waits for the indexer or the work tree. Thread-safe.
/// </summary>
internal sealed class ReceivedPack : IDisposable
{
    /// <summary>Flushing on the way leaves little to wait for after the last byte.</summary>
    private const int FlushInterval = 16 << 20;

    /// <summary>So close to the end of a broken download, reading on finds the better reason soon enough.</summary>
    private const int WorthReading = 4 << 20;

    private readonly WritePolicy policy;
    private readonly IncrementalHash checksum;

    /// <summary>The last bytes so far, which are kept out of the checksum as they may be it.</summary>
    private readonly byte[] tail;
    private readonly FileStream writer;
    private readonly SafeFileHandle reader;
    private readonly CancellationToken cancellation;
    private readonly CancellationTokenRegistration wakeOnCancel;
    private readonly Lock writing = new();
    private readonly object arrival = new();
    private Task flushing = Task.CompletedTask;
    private ExceptionDispatchInfo? failure;
    private long length;
    private long awaited;
    private bool hasEnded;
    private bool isSealed;
    private volatile bool isBroken;

    public ReceivedPack(
        Stream source, string packFolder, ObjectFormat format, WritePolicy policy, CancellationToken cancellation)
    {
        (this.policy, this.cancellation) = (policy, cancellation);
        (checksum, tail) = (format.NewHash(), new byte[format.IdLength]);
        writer = policy.CreateObjectFile(packFolder, "pack");

        // Windows runs the requests on a synchronous handle one at a time.
        reader = File.OpenHandle(
            writer.Name, share: FileShare.ReadWrite | FileShare.Delete, options: FileOptions.Asynchronous);
        wakeOnCancel = cancellation.Register(() => Announce(ends: true));
        new Thread(() => Receive(source)) { IsBackground = true }.Start();
    }

    public string Path => writer.Name;

    /// <summary>The bytes that have come so far.</summary>
    public long Length => Volatile.Read(ref length);

    public bool HasEnded => Volatile.Read(ref hasEnded);

    /// <summary>Waits for as long as it takes, and fails as soon as the download is known to be cut off.</summary>
    public void Require(long wanted)
    {
        if (!Await(wanted, Timeout.InfiniteTimeSpan) || (isBroken && Length - wanted > WorthReading))
        {
            failure?.Throw();
            throw BadPack.CutOff(Length);
        }
    }

    /// <summary>Whether the file has reached that length. One thread at a time may wait.</summary>
    public bool Await(long wanted, TimeSpan patience)
    {
        if (Length < wanted)
        {
            lock (arrival)
            {
                awaited = wanted;
                while (Length < wanted && !hasEnded && Monitor.Wait(arrival, patience))
                {
                }
            }
        }

        cancellation.ThrowIfCancellationRequested();
        return Length >= wanted;
    }

    /// <summary>Fills as much of the buffer as has come.</summary>
    public int Read(long offset, Span<byte> buffer)
    {
        int wanted = (int)Math.Clamp(Length - offset, 0, buffer.Length);
        for (int total = 0; total < wanted;)
        {
            int count = RandomAccess.Read(reader, buffer[total..wanted], offset + total);
            total += count > 0 ? count : throw new IOException($"Another program has shortened '{Path}'.");
        }

        return wanted;
    }

    /// <summary>Proves the checksum at the pack's end, and waits until the disk has all of it.</summary>
    public void Seal(long packLength)
    {
        StopWriting();
        if (Length > packLength || !EndsInChecksum())
        {
            throw BadPack.Damaged("its checksum is wrong");
        }

        flushing.GetAwaiter().GetResult();
        policy.Flush(writer, Flushed.Pack);
    }

    /// <summary>Closes the file, and leaves it where it is.</summary>
    public void Dispose()
    {
        StopWriting();
        Task.WaitAny(flushing);
        wakeOnCancel.Dispose();
        writer.Dispose();
        reader.Dispose();
        checksum.Dispose();
    }

    /// <summary>The thread may sit in a read until the source is closed, so it is not joined.</summary>
    private void StopWriting()
    {
        lock (writing)
        {
            isSealed = true;
        }
    }

    private void Receive(Stream source)
    {
        try
        {
            byte[] buffer = new byte[256 * 1024];
            while (source.Read(buffer) is > 0 and int count && Append(buffer.AsSpan(0, count)))
            {
                Announce(ends: false);
            }
        }
        catch (Exception error)
        {
            failure = ExceptionDispatchInfo.Capture(error);
        }

        // The scanner may be many seconds behind.
        lock (writing)
        {
            isBroken = !isSealed && !EndsInChecksum();
        }

        Announce(ends: true);
    }

    private bool Append(ReadOnlySpan<byte> bytes)
    {
        lock (writing)
        {
            if (isSealed)
            {
                return false;
            }

            var file = writer.SafeFileHandle;
            long before = length;
            RandomAccess.Write(file, bytes, before);
            Sum(bytes);
            Volatile.Write(ref length, before + bytes.Length);
            if (length / FlushInterval > before / FlushInterval && flushing.IsCompletedSuccessfully)
            {
                flushing = Task.Run(() => policy.Flush(writer, Flushed.Pack), CancellationToken.None);
            }

            return true;
        }
    }

    private bool EndsInChecksum() => checksum.GetCurrentHash().AsSpan().SequenceEqual(tail);

    private void Sum(ReadOnlySpan<byte> bytes)
    {
        // As many bytes leave the tail as enter it, but for those that it never held.
        int entering = Math.Min(bytes.Length, tail.Length), unused = (int)Math.Max(tail.Length - length, 0);
        checksum.AppendData(tail.AsSpan(Math.Min(unused, entering)..entering));
        checksum.AppendData(bytes[..^entering]);
        tail.AsSpan(entering).CopyTo(tail);
        bytes[^entering..].CopyTo(tail.AsSpan(^entering));
    }

    private void Announce(bool ends)
    {
        lock (arrival)
        {
            hasEnded |= ends;
            if (hasEnded || Length >= awaited)
            {
                Monitor.PulseAll(arrival);
            }
        }
    }
}
