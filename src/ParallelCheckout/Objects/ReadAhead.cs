using System.Collections.Concurrent;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Objects;

/// <summary>
/// One thread that pulls objects into the system's cache in the order of the disk, ahead of the workers,
/// whose own page faults would each cost a seek. It yields each window of the list once that is cached.
/// </summary>
internal static class ReadAhead
{
    /// <summary>A disk reads past a gap of this size in about the time of one seek.</summary>
    private const int CheapGap = 512 * 1024;
    private const int Chunk = 1 << 20;
    private const int WindowBytes = 16 << 20;
    private const int WideWindowBytes = 256 << 20;
    private const int WindowFiles = 256;

    /// <summary>Keeps the reader from pushing out of the cache what the workers have yet to use.</summary>
    private const int WindowsAhead = 4;

    /// <param name="offsets">Ascending.</param>
    /// <param name="wide">For a caller that reorders its work, which it can do only within a window.</param>
    public static IEnumerable<Range> Pack(Pack pack, long[] offsets, bool wide) =>
        wide
            ? InBackground(PackWindows(pack, offsets, WideWindowBytes), 1)
            : InBackground(PackWindows(pack, offsets, WindowBytes), WindowsAhead);

    public static IEnumerable<Range> Files(List<string> paths) => InBackground(FileWindows(paths), WindowsAhead);

    private static IEnumerable<Range> PackWindows(Pack pack, long[] offsets, int fullWindow)
    {
        byte[] buffer = GC.AllocateUninitializedArray<byte>(Chunk);
        long cachedTo = 0, windowBytes = 0;
        for (int first = 0, windowStart = 0; first < offsets.Length;)
        {
            int last = first;
            while (last + 1 < offsets.Length
                && offsets[last + 1] - offsets[last] <= CheapGap
                && (offsets[last] - offsets[first] < Chunk || offsets[last + 1] == offsets[last]))
            {
                last++;
            }

            // Where the last entry ends is not recorded, but it is before the next one and hardly past
            // its inflated size.
            Cache(offsets[first] - cachedTo <= CheapGap ? cachedTo : offsets[first], offsets[last] + 4096);
            long next = last + 1 < offsets.Length ? offsets[last + 1] : pack.Data.Length;
            Cache(cachedTo, Math.Min(next, offsets[last] + Math.Min(pack.EntryAt(offsets[last]).Length, WindowBytes)));
            first = last + 1;
            if (first == offsets.Length || windowBytes >= fullWindow)
            {
                yield return windowStart..first;
                (windowStart, windowBytes) = (first, 0);
            }
        }

        void Cache(long from, long to)
        {
            for (cachedTo = Math.Max(from, cachedTo), to = Math.Min(to, pack.Data.Length); cachedTo < to;)
            {
                int length = (int)Math.Min(to - cachedTo, Chunk);
                pack.Data.Read(cachedTo, buffer.AsSpan(0, length));
                cachedTo += length;
                windowBytes += length;
            }
        }
    }

    private static IEnumerable<Range> FileWindows(List<string> paths)
    {
        byte[] buffer = GC.AllocateUninitializedArray<byte>(Chunk);
        for (int start = 0; start < paths.Count; start += WindowFiles)
        {
            var window = start..Math.Min(start + WindowFiles, paths.Count);
            foreach (string path in paths[window])
            {
                using var file = File.OpenHandle(path, share: FileShare.ReadWrite | FileShare.Delete);
                _ = RandomAccess.Read(file, buffer, 0);
            }

            yield return window;
        }
    }

    private static IEnumerable<Range> InBackground(IEnumerable<Range> windows, int ahead)
    {
        using var stop = new CancellationTokenSource();
        using var ready = new BlockingCollection<Range>(ahead);
        var reader = Background.Run(() =>
        {
            try
            {
                foreach (var window in windows)
                {
                    ready.Add(window, stop.Token);
                }
            }
            finally
            {
                ready.CompleteAdding();
            }
        });
        try
        {
            foreach (var window in ready.GetConsumingEnumerable())
            {
                yield return window;
            }

            reader.GetAwaiter().GetResult();
        }
        finally
        {
            stop.Cancel();
            Task.WaitAny(reader);
        }
    }
}
