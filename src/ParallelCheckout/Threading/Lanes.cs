namespace ParallelCheckout.Threading;

/// <summary>
/// Hands out numbered items. The first lane is everyone's; after it each worker gets a stretch of its own, because
/// neighbours share a folder, and workers in one folder wait for its lock. At the end they help in the
/// longest. Thread-safe.
/// </summary>
internal sealed class Lanes
{
    private readonly long[] next;
    private readonly long[] ends;
    private int opened;

    /// <param name="inOrder">How many items the first lane has.</param>
    public Lanes(int count, int inOrder, int workers)
    {
        int others = inOrder == count ? 0 : 2 * workers;
        (next, ends) = (new long[others + 1], new long[others + 1]);
        ends[0] = inOrder;
        for (int lane = 1; lane <= others; lane++)
        {
            (next[lane], ends[lane]) = (ends[lane - 1], inOrder + ((long)(count - inOrder) * lane / others));
        }
    }

    public long Left
    {
        get
        {
            long sum = 0;
            for (int lane = 0; lane < ends.Length; lane++)
            {
                sum += LeftIn(lane);
            }

            return sum;
        }
    }

    /// <param name="lane">The worker's own; 0 at first.</param>
    public bool Take(ref int lane, int most, out int from, out int to)
    {
        do
        {
            long end = Interlocked.Add(ref next[lane], most);
            if (end - most < ends[lane])
            {
                (from, to) = ((int)(end - most), (int)Math.Min(end, ends[lane]));
                return true;
            }

            lane = Interlocked.Increment(ref opened) is var fresh && fresh < ends.Length ? fresh : Longest();
        }
        while (lane > 0);

        (from, to) = (0, 0);
        return false;
    }

    private long LeftIn(int lane) => Math.Max(ends[lane] - Volatile.Read(ref next[lane]), 0);

    /// <summary>0, which is done by now, when nothing is left.</summary>
    private int Longest()
    {
        (int Lane, long Left) longest = default;
        for (int lane = 1; lane < ends.Length; lane++)
        {
            longest = LeftIn(lane) is var left && left > longest.Left ? (lane, left) : longest;
        }

        return longest.Lane;
    }
}
