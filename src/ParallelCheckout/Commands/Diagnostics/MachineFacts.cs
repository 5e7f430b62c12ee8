using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.Versioning;
using Microsoft.Win32;
using ParallelCheckout.FileSystem;
using ParallelCheckout.FileSystem.Windows;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Commands.Diagnostics;

/// <summary>What only Windows has a say in. The volume's state is null where it knows nothing of Dev Drives.</summary>
internal sealed record WindowsFacts(VolumeState? Volume, bool DeveloperMode, bool LongPathsEnabled);

/// <summary>What was learned by writing in a scratch folder.</summary>
/// <param name="Close">The median time to close a new file, which is when a virus scanner reads it.</param>
/// <param name="WhyNoLinks">Null when a symlink could be made.</param>
internal sealed record WriteTrial(TimeSpan Close, bool IgnoresCase, bool MakesShortNames, string? WhyNoLinks);

/// <summary>The machine as found at one folder, before any judgement.</summary>
/// <param name="Git">The git program, if one is on PATH.</param>
/// <param name="Trial">Null when nothing can be written there, for the reason in <see cref="WhyNoTrial"/>.</param>
internal sealed record MachineFacts(
    string FileSystem, StorageKind Storage, string? Git, WindowsFacts? Windows, WriteTrial? Trial)
{
    private const int TrialFiles = 21;

    public string? WhyNoTrial { get; init; }

    /// <summary>The .NET that runs this program; null in a native build.</summary>
    public Version? Runtime { get; init; }

    public static MachineFacts Measure(string folder, Invocation invocation)
    {
        var facts = new MachineFacts(
            OperatingSystem.IsWindows() ? WindowsVolume.FileSystemName(folder) : new DriveInfo(folder).DriveFormat,
            ParallelCheckout.FileSystem.Storage.Probe(folder),
            Programs.Find("git"),
            OperatingSystem.IsWindows() ? AskWindows(folder) : null,
            Trial: null)
        {
            Runtime = RuntimeFeature.IsDynamicCodeSupported ? Environment.Version : null,
        };

        // Scanners are told what to leave alone by path, so the trial has to be where the files go.
        var scratch = GitPath.From($".pcheckout-doctor-{Path.GetRandomFileName()}");
        var disk = WorkTrees.Open(folder);
        using var files = invocation.WrapWorkTree?.Invoke(disk) ?? disk;
        try
        {
            files.CreateFolder(scratch);
            return facts with { Trial = Try(files, scratch) };
        }
        catch (FileSystemException failure)
        {
            return facts with { WhyNoTrial = failure.Cause };
        }
        finally
        {
            files.List(scratch).ForEach(entry => files.Remove(scratch.Child(entry.Name)));
            if (files.Stat(scratch).Exists)
            {
                files.RemoveFolder(scratch);
            }
        }
    }

    private static WriteTrial Try(IWorkTree files, GitPath scratch)
    {
        var closes = new TimeSpan[TrialFiles];
        for (int i = 0; i < closes.Length; i++)
        {
            // Each is source text that no scanner has seen before.
            using var file = files.CreateFile(scratch.Child(GitPath.From($"{i}-longname.js").Span), executable: false);
            file.Write(GitPath.From(string.Concat(Enumerable.Repeat($"var id = '{Guid.NewGuid()}';\n", 100))).Span);
            long start = Stopwatch.GetTimestamp();
            file.Commit();
            closes[i] = Stopwatch.GetElapsedTime(start);
        }

        Array.Sort(closes);
        return new WriteTrial(
            closes[closes.Length / 2],
            files.Stat(scratch.Child("0-LONGNAME.JS"u8)).Exists,
            files.Stat(scratch.Child("0-LONG~1.JS"u8)).Exists,
            WhyNoLink(files, scratch.Child("link"u8)));
    }

    private static string? WhyNoLink(IWorkTree files, GitPath path)
    {
        try
        {
            files.CreateLink(path, "target"u8, LinkKind.File);
            return null;
        }
        catch (FileSystemException failure)
        {
            return failure.Cause;
        }
    }

    [SupportedOSPlatform("windows")]
    private static WindowsFacts AskWindows(string folder) => new(
        WindowsVolume.State(folder),
        Registry.GetValue(
            @"HKEY_LOCAL_MACHINE\SOFTWARE\Microsoft\Windows\CurrentVersion\AppModelUnlock",
            "AllowDevelopmentWithoutDevLicense",
            0) is 1,
        Registry.GetValue(
            @"HKEY_LOCAL_MACHINE\SYSTEM\CurrentControlSet\Control\FileSystem", "LongPathsEnabled", 0) is 1);
}
