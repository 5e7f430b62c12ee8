using System.Globalization;
using ParallelCheckout.FileSystem;
using ParallelCheckout.FileSystem.Windows;

namespace ParallelCheckout.Commands.Diagnostics;

/// <summary>
/// Judges a machine. Pure, so what it says of Windows is tested everywhere. No cure here is ever applied for the user.
/// </summary>
internal static class MachineChecks
{
    /// <summary>A bare close takes microseconds, and one with a scan 1 to 10 ms.</summary>
    private static readonly TimeSpan SlowClose = TimeSpan.FromMilliseconds(0.5);

    public static List<Diagnosis> Judge(MachineFacts facts)
    {
        string names = facts.Trial switch
        {
            { IgnoresCase: true } => ", ignores case",
            not null => ", tells case apart",
            null => ""
        };
        List<Diagnosis> report =
        [
            OfBuild(facts.Runtime),
            new("file-system", Health.Ok, facts.FileSystem + names),
            OfStorage(facts.Storage),
            facts.Git is { } git
                ? new("git", Health.Ok, git)
                : new(
                    "git",
                    Health.Note,
                    "not on PATH, so credential helpers, partial clones and reftables are out of reach",
                    "Install git."),
        ];
        if (facts.Trial is { } trial)
        {
            report.AddRange([OfClose(trial.Close, facts.Storage), OfShortNames(trial), OfLinks(trial, facts.Windows)]);
        }
        else
        {
            report.Add(new(
                "writing",
                Health.Problem,
                $"nothing can be written here: {facts.WhyNoTrial}",
                "Check the folder's permissions and the free space."));
        }

        if (facts.Windows is { } windows)
        {
            report.AddRange([OfDevDrive(windows.Volume ?? VolumeState.None), OfLongPaths(windows)]);
        }

        return report;
    }

    private static Diagnosis OfBuild(Version? runtime) => runtime is null
        ? new("build", Health.Ok, "native")
        : new(
            "build",
            Health.Note,
            $"runs on .NET {runtime}, which takes about a tenth of a second to start",
            "A native build starts ten times as fast: the MSI and the zip of a release hold one.");

    private static Diagnosis OfStorage(StorageKind kind) => kind switch
    {
        StorageKind.Solid => new("storage", Health.Ok, "solid-state or virtual disk"),
        StorageKind.Rotating => new(
            "storage",
            Health.Note,
            "rotating disk: a cold checkout waits for seeks",
            "Keep the repository on a solid-state disk."),
        _ => new(
            "storage",
            Health.Note,
            "share or user-space file system: every file costs round trips",
            "Keep the work tree on a local disk."),
    };

    private static Diagnosis OfClose(TimeSpan time, StorageKind storage)
    {
        string cost = string.Create(
            CultureInfo.InvariantCulture, $"closing a new file takes {time.TotalMilliseconds:0.00} ms");
        return time < SlowClose ? new("antivirus", Health.Ok, cost)
            : storage == StorageKind.Remote
                ? new(
                    "antivirus",
                    Health.Note,
                    $"{cost}, in which a scan cannot be told from the round trip",
                    "Keep the work tree on a local disk.")
            : new(
                "antivirus",
                Health.Note,
                $"{cost}, which points to a virus scan of each file",
                "Use a Dev Drive, or exclude the folder from real-time scanning if you trust its content.");
    }

    private static Diagnosis OfShortNames(WriteTrial trial) => trial.MakesShortNames
        ? new(
            "short-names",
            Health.Note,
            "8.3 names are made for new files, which slows large folders and can take a tracked file's name",
            "As administrator: 'fsutil 8dot3name set 1'.")
        : new("short-names", Health.Ok, "no 8.3 names are made");

    private static Diagnosis OfLinks(WriteTrial trial, WindowsFacts? windows)
    {
        string mode = windows is null ? "" : $"; Developer Mode is {(windows.DeveloperMode ? "on" : "off")}";
        return trial.WhyNoLinks is not { } why
            ? new("symlinks", Health.Ok, $"can be made{mode}")
            : new(
                "symlinks",
                Health.Note,
                $"become plain files: {why}{mode}",
                windows is { DeveloperMode: false } ? "Turn on Developer Mode in Settings." : "Use another volume.");
    }

    private static Diagnosis OfDevDrive(VolumeState state) =>
        !state.HasFlag(VolumeState.DevDrive)
            ? new(
                "dev-drive",
                Health.Note,
                "the volume does not report being a Dev Drive",
                "On Windows 11, make one in Settings and clone there: it is scanned in the background.")
        : state.HasFlag(VolumeState.Trusted) ? new("dev-drive", Health.Ok, "a trusted Dev Drive")
        : new(
            "dev-drive",
            Health.Note,
            "a Dev Drive that is not trusted, so files are scanned as they close",
            "As administrator: 'fsutil devdrv trust' with the drive's letter.");

    private static Diagnosis OfLongPaths(WindowsFacts windows) => windows.LongPathsEnabled
        ? new("long-paths", Health.Ok, "LongPathsEnabled is on")
        : new(
            "long-paths",
            Health.Note,
            "LongPathsEnabled is off: pcheckout writes long paths, but many programs cannot open them",
            "Turn on the policy 'Enable Win32 long paths'.");
}
