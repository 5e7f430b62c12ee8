using BenchmarkDotNet.Configs;
using BenchmarkDotNet.Jobs;
using BenchmarkDotNet.Running;
using BenchmarkDotNet.Toolchains.InProcess.Emit;
using ParallelCheckout.Benchmarks.Micro;
using ParallelCheckout.Benchmarks.Reporting;
using ParallelCheckout.Benchmarks.Scenarios;

namespace ParallelCheckout.Benchmarks;

/// <summary>Runs the chosen suites on each drive and writes the report.</summary>
internal static class Session
{
    /// <summary>Returns 1 when pcheckout's result differed from git's anywhere.</summary>
    public static int Run(Settings settings)
    {
        Directory.CreateDirectory(settings.Output);
        List<Result> results = [];
        if (settings.Suites.Any(suite => suite != Suite.Micro))
        {
            FixCommitIdentity();
            var builds = settings.PCheckout is { } program ? new Builds(program) : Builds.Publish(settings.Output);
            string versions = $"{new Command(builds.Main, "--version").Text(settings.Output)}, "
                + $"{Git.Text(settings.Output, "--version")}";
            foreach (var drive in settings.Drives)
            {
                using var scratch = new Scratch(drive.Folder);
                foreach (var scenario in new Suites(settings, drive, scratch, builds).Scenarios())
                {
                    results.Add(Race.Run(scenario, drive, settings));

                    // After every scenario, so that a run that is stopped keeps what it has.
                    File.WriteAllText(
                        Path.Combine(settings.Output, "results.md"), Table.Render(results, versions, settings));
                    Chart.Save(results, Path.Combine(settings.Output, "results.png"));
                }
            }

            Console.WriteLine(
                $"{Table.Render(results, versions, settings)}\nThe table and the chart are in {settings.Output}");
        }

        if (settings.Suites.Contains(Suite.Micro))
        {
            var config = DefaultConfig.Instance.WithArtifactsPath(settings.Output)
                .AddJob(Job.ShortRun.WithToolchain(InProcessEmitToolchain.Instance));
            BenchmarkRunner.Run([typeof(ContentBenchmarks), typeof(IndexBenchmarks)], config);
        }

        var wrong = results.SelectMany(result => result.Rows).Where(row => row.Fault is not null);
        return wrong.Any(row => row.Contender.Series >= Series.PCheckout) ? 1 : 0;
    }

    /// <summary>So that every program's merge, rebase and stash must give the very same commits.</summary>
    private static void FixCommitIdentity()
    {
        foreach (string role in new[] { "AUTHOR", "COMMITTER" })
        {
            Environment.SetEnvironmentVariable($"GIT_{role}_NAME", "Benchmark");
            Environment.SetEnvironmentVariable($"GIT_{role}_EMAIL", "benchmark@example.invalid");
            Environment.SetEnvironmentVariable($"GIT_{role}_DATE", "1700000000 +0000");
        }
    }
}
