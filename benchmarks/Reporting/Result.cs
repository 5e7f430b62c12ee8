using ParallelCheckout.Benchmarks.Scenarios;

namespace ParallelCheckout.Benchmarks.Reporting;

/// <summary>One program's times in seconds, or why it has none.</summary>
internal sealed record Row(
    Contender Contender, string? Fault, double Median = 0, double Fastest = 0, double Slowest = 0, long PeakBytes = 0);

internal sealed record Result(string Scenario, string Drive, IReadOnlyList<Row> Rows)
{
    /// <summary>How many times as fast as git at its best setting.</summary>
    public double Speed(Row row) =>
        Rows.Where(git => git is { Fault: null, Contender.Series: Series.Git or Series.TunedGit })
            .Select(git => git.Median)
            .DefaultIfEmpty()
            .Min() / row.Median;
}
