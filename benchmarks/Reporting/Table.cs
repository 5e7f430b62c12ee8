using System.Runtime.InteropServices;
using ParallelCheckout.Benchmarks.Scenarios;

namespace ParallelCheckout.Benchmarks.Reporting;

/// <summary>The results as Markdown.</summary>
internal static class Table
{
    public static string Render(IEnumerable<Result> results, string versions, Settings settings) => $"""
        {versions}; {RuntimeInformation.OSDescription}, {Environment.ProcessorCount} cores.
        Repository: {Repository(settings)}.
        Times are medians of {settings.Runs} runs of the whole process, with warm caches unless named cold.
        Only a program whose result equalled git's has one.

        | storage | scenario | program | median | fastest to slowest | speed against git's best | peak private memory |
        | --- | --- | --- | ---: | ---: | ---: | ---: |
        {string.Join('\n', results.SelectMany(result => result.Rows, Line))}

        ![Speed against git's best](results.png)

        """;

    private static string Repository(Settings settings) => settings.Repository is { } repository
        ? $"{Path.GetFileName(repository)} at {settings.To}"
        : $"generated, {settings.Files:N0} files";

    private static string Line(Result result, Row row) =>
        $"| {result.Drive} | {Cell(result.Scenario)} | {row.Contender.Name} | {Figures(result, row)} |";

    private static string Figures(Result result, Row row)
    {
        // Git's workers are processes of their own, which the sample misses.
        string memory = row.Contender.Series == Series.TunedGit ? "" : $"{row.PeakBytes >> 20} MB";
        return row.Fault is { } fault
            ? $" | {Cell(fault)} | | "
            : $"{row.Median:F3} s | {row.Fastest:F3} to {row.Slowest:F3} s | {result.Speed(row):F2} | {memory}";
    }

    private static string Cell(string text) =>
        $"{GitPath.From(text.Split('\n')[0])}"
            .Replace("\\", "\\\\", StringComparison.Ordinal)
            .Replace("|", "\\|", StringComparison.Ordinal);
}
