using ParallelCheckout.Benchmarks.Scenarios;
using ScottPlot;

namespace ParallelCheckout.Benchmarks.Reporting;

/// <summary>
/// A group of bars for each scenario: each program at its best, as a multiple of the speed of git at its best.
/// </summary>
internal static class Chart
{
    private static readonly (Series Series, string Label, string Colour)[] Legend =
    [
        (Series.Git, "git", "#b0b0b0"),
        (Series.TunedGit, "git, tuned", "#606060"),
        (Series.LibGit2Sharp, "LibGit2Sharp", "#e69f00"),
        (Series.Ripgrep, "ripgrep", "#009e73"), (Series.PCheckout, "pcheckout", "#0072b2"),
        (Series.PCheckoutReadyToRun, "pcheckout, ReadyToRun", "#56b4e9"),
    ];

    public static void Save(IReadOnlyList<Result> results, string file)
    {
        using var plot = new Plot();
        var ticks = new ScottPlot.TickGenerators.NumericManual();
        List<Bar> bars = [];
        double position = 0;
        foreach (var result in results)
        {
            double top = position;
            foreach (var (series, _, colour) in Legend)
            {
                if (result.Rows.Where(row => row.Contender.Series == series && row.Fault is null)
                    .MinBy(row => row.Median) is { } best)
                {
                    bars.Add(new Bar
                    {
                        Position = position--,
                        Value = result.Speed(best),
                        FillColor = Color.FromHex(colour),
                        LineWidth = 0,
                        Label = $" {result.Speed(best):F2}"
                    });
                }
            }

            ticks.AddMajor((top + position + 1) / 2, $"{result.Scenario}\n{result.Drive}");
            position--;
        }

        plot.Add.Bars(bars).Horizontal = true;
        plot.Add.VerticalLine(1, 1, Colors.Black, LinePattern.Dotted);
        plot.Axes.Left.TickGenerator = ticks;
        plot.Axes.SetLimits(0, 1.12 * bars.Select(bar => bar.Value).Append(1).Max(), position + 1, 1);
        plot.HideGrid();
        plot.XLabel("Speed against git at its best setting (longer is faster)");
        plot.Legend.ManualItems.AddRange(Legend
            .Where(item => results.SelectMany(result => result.Rows).Any(row => row.Contender.Series == item.Series))
            .Select(item => new LegendItem { LabelText = item.Label, FillColor = Color.FromHex(item.Colour) }));
        plot.ShowLegend(Edge.Top).Legend.Orientation = Orientation.Horizontal;
        plot.SavePng(file, 900, 140 - (int)(position * 18));
    }
}
