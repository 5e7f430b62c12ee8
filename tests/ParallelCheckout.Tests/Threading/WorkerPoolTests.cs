using ParallelCheckout.FileSystem;
using ParallelCheckout.Threading;

namespace ParallelCheckout.Tests.Threading;

public sealed class WorkerPoolTests
{
    [Theory]
    [InlineData(50_000, 1, 1, int.MaxValue)]
    [InlineData(50_000, 7, 1, 0)]
    [InlineData(50_000, 128, 64, 13)]
    [InlineData(5, 128, 1, 1)]
    public void Each_item_runs_exactly_once(int count, int workers, int batch, int inOrder)
    {
        int[] runs = new int[count];

        NewPool(workers)
            .Run(runs.Length, () => Stream.Null, (_, i) => Interlocked.Increment(ref runs[i]), batch, inOrder);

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

        Assert.Throws<InvalidDataException>(() =>
            NewPool(8).Run(int.MaxValue, NewState, (_, i) => _ = i == 100 ? throw new InvalidDataException() : null!));

        Assert.All(states, state => Assert.False(state.CanRead));
    }

    [Theory]
    [InlineData("Solid", 8, 0, 9, 0.05, 16)] // a slow close or a share: waiting, with idle cores
    [InlineData("Solid", 8, 0, 9, 7.5, 8)] // large files: slow, but working
    [InlineData("Solid", 8, 900, 3, 1.0, 8)] // a busy machine: little processor time, but quick items
    [InlineData("Solid", 8, 0, 9, 4.0, 8)] // large files on a busy machine
    [InlineData("Solid", 64, 900, 3, 7.5, 32)] // the stall has passed
    [InlineData("Solid", 64, 0, 9, 7.9, 32)] // slow only from waiting for a core
    [InlineData("Remote", 100, 0, 9, 0.05, 128)]
    [InlineData("Rotating", 16, 0, 9, 0.05, 16)]
    public void The_pool_grows_only_while_items_wait_and_cores_are_idle(
        string storage, int workers, int quick, int slow, double busyCores, int expected)
    {
        var sample = new PoolSample(workers, quick, slow, TimeSpan.FromSeconds(1), TimeSpan.FromSeconds(busyCores));

        Assert.Equal(expected, PoolTuner.Next(Enum.Parse<StorageKind>(storage), cores: 8, sample));
    }

    private static WorkerPool NewPool(int workers) =>
        new(workers, StorageKind.Solid, TestContext.Current.CancellationToken);
}
