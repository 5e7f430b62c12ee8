using BenchmarkDotNet.Attributes;
using BenchmarkDotNet.Configs;
using BenchmarkDotNet.Engines;
using BenchmarkDotNet.Jobs;
using BenchmarkDotNet.Loggers;
using BenchmarkDotNet.Running;
using BenchmarkDotNet.Toolchains.InProcess.Emit;
using ParallelCheckout.Benchmarks.Reporting;
using Perfolizer.Mathematics.OutlierDetection;

namespace ParallelCheckout.Benchmarks.Scenarios;

/// <summary>
/// Runs each contender once to compare its result with git's, and has BenchmarkDotNet time those that agree.
/// </summary>
public class Race
{
    // BenchmarkDotNet makes the instance, so the work reaches it through statics.
    private static Scenario scenario = null!;
    private static Contender contender = null!;

#pragma warning disable CA1822 // BenchmarkDotNet calls instance methods only.
    [IterationSetup]
    public void Reset() => scenario.Reset();

    [Benchmark]
    public string Process() => scenario.Run(contender);
#pragma warning restore CA1822

    internal static Result Run(Scenario work, Drive drive, Settings settings)
    {
        scenario = work;
        HashSet<string>? standard = null;
        List<Row> rows = [];
        foreach (var next in work.Contenders)
        {
            contender = next;
            Console.WriteLine($"{drive.Name}, {work.Name}: {next.Name}");
            long peakBytes = 0;
            string? fault;
            try
            {
                (rows is [] or [.., { Fault: not null }] ? (Action)work.Create : work.Reset)();
                var outcome = work.Outcome(work.Run(next, process => peakBytes = Machine.PeakPrivateBytes(process)));
                fault = Difference(standard ??= outcome, outcome);
            }
            catch (IOException failure)
            {
                fault = failure.Message;
            }

            rows.Add(fault is null ? Time(settings, peakBytes) : new Row(next, fault));
            if (standard is null)
            {
                break;
            }
        }

        return new Result(work.Name, drive.Name, rows);
    }

    private static string? Difference(HashSet<string> standard, HashSet<string> outcome) =>
        outcome.Except(standard).FirstOrDefault() is { } extra ? $"differs from git, which has no '{extra}'"
        : standard.Except(outcome).FirstOrDefault() is { } lacking ? $"differs from git, which has '{lacking}'"
        : null;

    private static Row Time(Settings settings, long peakBytes)
    {
        // The run that checked the result was the warm-up.
        var job = Job.Default.WithStrategy(RunStrategy.Monitoring)
            .WithWarmupCount(0)
            .WithIterationCount(settings.Runs)
            .WithOutlierMode(OutlierMode.DontRemove)
            .WithInvocationCount(1)
            .WithUnrollFactor(1)
            .WithToolchain(new InProcessEmitToolchain(TimeSpan.FromDays(1), logOutput: false));
        var config =
            ManualConfig.CreateEmpty().AddJob(job).AddLogger(NullLogger.Instance).WithArtifactsPath(settings.Output)
                .WithOptions(ConfigOptions.DisableLogFile | ConfigOptions.DisableOptimizationsValidator);
        return BenchmarkRunner.Run<Race>(config).Reports is [{ ResultStatistics: { } nanoseconds }]
            ? new Row(
                contender, null, nanoseconds.Median / 1e9, nanoseconds.Min / 1e9, nanoseconds.Max / 1e9, peakBytes)
            : new Row(contender, "a timed run failed");
    }
}
