using System.Text.Json;

namespace ParallelCheckout.Tests.Threading;

/// <summary>
/// Runs alone: the pool grows only while its process leaves cores idle, and other tests share the process.
/// </summary>
[CollectionDefinition(DisableParallelization = true)]
[Collection(typeof(PoolGrowthTests))]
public sealed class PoolGrowthTests
{
    [Fact]
    public void A_slow_close_grows_the_pool()
    {
        // Enough files to outlast a burst of compiling or garbage collection.
        using var repo = TestRepo.Create()
            .Commit("main", Enumerable.Range(0, 4000).Select(n => (TestFile)($"d{n % 7}/f{n}", $"{n}\n")));
        var slowClose = WatchedWorkTree.With((verb, _) => Thread.Sleep(verb == "close" ? 2 : 0));

        var report = JsonElement.Parse(
            repo.PCheckout(slowClose, "checkout", "--json", "main").AssertSuccess().OutputBytes);

        Assert.InRange(report.GetProperty("workers").GetInt32(), Math.Min(Environment.ProcessorCount + 1, 16), 128);
        repo.AssertClean();
    }
}
