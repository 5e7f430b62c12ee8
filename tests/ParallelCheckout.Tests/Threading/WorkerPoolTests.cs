using ParallelCheckout.FileSystem;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Tests.Threading;

public sealed class WorkerPoolTests
{
    [Theory]
    [InlineData(1, 1)]
    [InlineData(7, 1)]
    [InlineData(128, 64)]
    public void Each_item_runs_exactly_once(int workers, int batch)
    {
        int[] runs = new int[50_000];

        NewPool(workers).Run(runs.Length, () => Stream.Null, (_, i) => Interlocked.Increment(ref runs[i]), batch);

        Assert.False(runs.AsSpan().ContainsAnyExcept(1));
    }

    [Fact]
    public void A_failure_is_rethrown_after_every_worker_has_let_go_of_its_state()
    {
        List<MemoryStream> states = [];
        MemoryStream NewState()
        {
            lock (states)
            {
                states.Add(new MemoryStream());
                return states[^1];
            }
        }

        Assert.Throws<InvalidDataException>(() => NewPool(8).Run(int.MaxValue, NewState, (_, i) => _ = i == 100 ? throw new InvalidDataException() : null!));

        Assert.All(states, state => Assert.False(state.CanRead));
    }

    [Theory]
    [InlineData("Solid", 8, 0, 9, 0.05, 16)] // a slow close or a share: waiting, with idle cores
    [InlineData("Solid", 8, 0, 9, 7.5, 8)] // large files: slow, but working
    [InlineData("Solid", 8, 900, 3, 1.0, 8)] // a busy machine: little processor time, but quick items
    [InlineData("Solid", 64, 900, 3, 7.5, 32)] // the stall has passed
    [InlineData("Remote", 100, 0, 9, 0.05, 128)]
    [InlineData("Rotating", 16, 0, 9, 0.05, 16)]
    public void The_pool_grows_only_while_items_wait_and_cores_are_idle(string storage, int workers, int quick, int slow, double busyCores, int expected)
    {
        var sample = new PoolSample(workers, quick, slow, TimeSpan.FromSeconds(1), TimeSpan.FromSeconds(busyCores));

        Assert.Equal(expected, PoolTuner.Next(Enum.Parse<StorageKind>(storage), cores: 8, sample));
    }

    private static WorkerPool NewPool(int workers) => new(workers, StorageKind.Solid, TestContext.Current.CancellationToken);
}
