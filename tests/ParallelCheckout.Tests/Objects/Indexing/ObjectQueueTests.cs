using ParallelCheckout.Objects;
using ParallelCheckout.Objects.Indexing;

namespace ParallelCheckout.Tests.Objects.Indexing;

public sealed class ObjectQueueTests
{
    [Fact]
    public void The_end_of_the_pack_wakes_the_workers_that_no_entry_woke()
    {
        using var queue = new ObjectQueue(() => { });
        using var content = new SharedContent(1);
        Thread[] workers = [new(Work) { IsBackground = true }, new(Work) { IsBackground = true }];
        Array.ForEach(workers, worker => worker.Start());
        SpinWait.SpinUntil(() => workers.All(worker => worker.ThreadState.HasFlag(ThreadState.WaitSleepJoin)));

        queue.Add(new QueuedEntry(0, ObjectType.Blob, content, content.Weight, HasBacklog: true));
        queue.Add(new QueuedEntry(1, ObjectType.Blob, content, content.Weight, HasBacklog: false));
        queue.End();

        Assert.All(workers, worker => Assert.True(worker.Join(TimeSpan.FromMinutes(1))));

        void Work() => queue.Finish(queue.Take(leavesBlobs: false)!.Value);
    }
}
