using System.Reflection;
using System.Runtime.InteropServices;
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
            string pcheckout = settings.PCheckout ?? Publish(Path.Combine(settings.Output, "pcheckout"));
            string versions = $"{new Command(pcheckout, "--version").Text(settings.Output)}, "
                + $"{Git.Text(settings.Output, "--version")}";
            foreach (var drive in settings.Drives)
            {
                using var scratch = new Scratch(drive.Folder);
                foreach (var scenario in new Suites(settings, drive, scratch, pcheckout).Scenarios())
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

        return results.SelectMany(result => result.Rows)
                .Any(row => row.Contender.Series is Series.PCheckout or Series.PCheckoutFixed && row.Fault is not null)
            ? 1
            : 0;
    }

    private static string Publish(string folder)
    {
        Console.WriteLine("Publishing pcheckout");
        string project = typeof(Session).Assembly
            .GetCustomAttributes<AssemblyMetadataAttribute>()
            .Single(item => item.Key == "CliProject").Value!;
        new Command("dotnet", "publish", "-c", "Release", "-r", RuntimeInformation.RuntimeIdentifier, "-o", folder)
            .Text(project);
        return Path.Combine(folder, OperatingSystem.IsWindows() ? "pcheckout.exe" : "pcheckout");
    }
}
