using System.Text.Json;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Tests.Threading;

public sealed class PoolGrowthTests
{
    private const int Cores = 4;

    private static readonly TimeSpan Slow = TimeSpan.FromMilliseconds(3);

    [Theory]
    [InlineData("Solid", null, true, 128)]
    [InlineData("Rotating", null, true, 16)]
    [InlineData("Solid", 3, true, 3)]
    [InlineData("Solid", null, false, Cores)]
    public void Slow_items_grow_the_pool_only_if_they_wait(string storage, int? fixedWorkers, bool waits, int peak)
    {
        var clock = new FakeClock { IsWaiting = waits };
        var pool = new WorkerPool(fixedWorkers, Enum.Parse<StorageKind>(storage), CancellationToken.None, clock);

        pool.Run(5000, () => Stream.Null, (_, _) => clock.Advance(Slow));

        Assert.Equal(Math.Min(peak, PoolTuner.MostWorkers), pool.Peak);
    }

    [Theory]
    [InlineData(false, 4, 0.5, 4)]
    [InlineData(true, 4, 0.5, 5)]
    [InlineData(true, 16, 0.5, 16)]
    [InlineData(true, 6, 0.85, 6)]
    [InlineData(true, 6, 1.0, 5)]
    [InlineData(true, 4, 1.0, 4)]
    public void Idle_cores_earn_a_few_workers_where_items_wait_briefly(bool waits, int workers, double use, int next)
    {
        var elapsed = TimeSpan.FromMilliseconds(10);
        var sample = new PoolSample(workers, QuickItems: 300, SlowItems: 0, elapsed, elapsed * Cores * use, waits);

        Assert.Equal(next, PoolTuner.Next(StorageKind.Solid, Cores, sample));
    }

    [Theory]
    [InlineData(50, 64)]
    [InlineData(200, 16)]
    public void Items_that_are_slow_only_for_their_crowd_thin_it(int items, int next)
    {
        var sample = new PoolSample(32, QuickItems: 0, items, TimeSpan.FromMilliseconds(10), default, true);

        Assert.Equal(next, PoolTuner.Next(StorageKind.Solid, Cores, sample));
    }

    [Theory]
    [InlineData(1, Cores + 12)]
    [InlineData(2, Cores)]
    public void Removals_earn_workers_only_if_nearly_all_of_them_wait(int oneIn, int peak)
    {
        var clock = new FakeClock { IsWaiting = true };
        var pool = new WorkerPool(null, StorageKind.Solid, CancellationToken.None, clock);
        for (int removal = 0; removal < 100; removal++)
        {
            pool.NoteRemoval(removal % oneIn == 0 ? 2 * PoolTuner.SlowRemoval : TimeSpan.Zero);
        }

        pool.Run(100_000, () => Stream.Null, (_, _) => clock.Advance(TimeSpan.FromMicroseconds(10)));

        Assert.InRange(pool.Peak, Math.Min(peak, Cores + 1), peak);
    }

    [Theory]
    [InlineData(true, Cores)]
    [InlineData(false, 2 * Cores)]
    public void A_stall_adds_no_workers_where_a_few_have_just_been_enough(bool isSettled, int next)
    {
        var stall = new PoolSample(Cores, 0, SlowItems: 4, TimeSpan.FromMilliseconds(50), default, false, isSettled);

        Assert.Equal(next, PoolTuner.Next(StorageKind.Solid, Cores, stall));
    }

    [Fact]
    public void The_pool_shrinks_once_the_waiting_is_over()
    {
        var clock = new FakeClock { IsWaiting = true };
        var pool = new WorkerPool(null, StorageKind.Solid, CancellationToken.None, clock);
        pool.Run(5000, () => Stream.Null, (_, _) => clock.Advance(Slow));
        Assert.Equal(PoolTuner.MostWorkers, pool.Size);

        clock.IsWaiting = false;
        Assert.Throws<OperationCanceledException>(() => pool.Run(int.MaxValue, () => Stream.Null, (_, item) =>
        {
            clock.Advance(Slow);
            Assert.InRange(item, 0, 50_000_000);
            if (pool.Size == Cores)
            {
                throw new OperationCanceledException();
            }
        }));
    }

    [Fact]
    public async Task A_slow_close_grows_the_pool_in_a_host_that_keeps_every_core_busy()
    {
        using var repo = TestRepo.Create()
            .Commit("main", Enumerable.Range(0, 400).Select(n => (TestFile)($"d{n % 7}/f{n}", $"{n}\n")));
        var slowClose = WatchedWorkTree.With((verb, _) => Thread.Sleep(verb == "close" ? 5 : 0));
        using var done = new CancellationTokenSource();
        var host = Enumerable.Range(0, Environment.ProcessorCount)
            .Select(_ => Background.Run(() =>
            {
                while (!done.IsCancellationRequested)
                {
                    Thread.SpinWait(100);
                }
            }))
            .ToList();

        var result = repo.PCheckout(slowClose, "checkout", "--json", "main");
        await done.CancelAsync();
        await Task.WhenAll(host);

        int workers = JsonElement.Parse(result.AssertSuccess().OutputBytes).GetProperty("workers").GetInt32();
        Assert.InRange(workers, Math.Min(Environment.ProcessorCount + 1, 16), PoolTuner.MostWorkers);
        repo.AssertClean();
    }

    /// <summary>Time passes only when an item says so, and is either all waiting or all work.</summary>
    private sealed class FakeClock : PoolClock
    {
        /// <summary>What this thread last read, so that its two readings agree however the others run.</summary>
        [ThreadStatic]
        private static TimeSpan lastRead;

        private long ticks;

        public bool IsWaiting { get; set; }

        public override int Cores => PoolGrowthTests.Cores;

        public override TimeSpan Now => lastRead = new(Interlocked.Read(ref ticks));

        public override TimeSpan Worked => IsWaiting ? TimeSpan.Zero : lastRead;

        public void Advance(TimeSpan time) => Interlocked.Add(ref ticks, time.Ticks);
    }
}
