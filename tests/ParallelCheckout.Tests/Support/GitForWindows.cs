using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Tests.Support;

/// <summary>
/// Git for Windows as the judge. On Windows it is the git that every test asks: the one in the folder that
/// <see cref="Variable"/> names, or else the installed one. On Linux that variable lets tests run inside Wine.
/// </summary>
internal static partial class GitForWindows
{
    public const string Variable = "PCHECKOUT_GIT_FOR_WINDOWS";

    /// <summary>The settings that its installer writes by default, in the form that <c>clone -c</c> takes.</summary>
    public static readonly string[] InstallerDefaults = ["-c", "core.autocrlf=true", "-c", "core.fscache=true"];

    /// <summary>The folder that holds <c>cmd\git.exe</c>, or null.</summary>
    public static string? Root { get; } = Find();

    /// <summary>Skips the test unless this process is on Windows' side, with Git for Windows.</summary>
    public static void Require()
    {
        Needs.Windows();
        Needs.That(Root is not null, $"Git for Windows, installed or named by {Variable}");
    }

    /// <summary>Demands that git finds the repository sound, and clean from the stat data alone.</summary>
    public static void AssertCleanUnread(TestRepo repo)
    {
        // Git reads any file that is as new as the index, whoever wrote the two.
        string index = repo.GitText("rev-parse", "--path-format=absolute", "--git-path", "index");
        var written = File.GetLastWriteTimeUtc(index);
        File.SetLastWriteTimeUtc(index, written.AddSeconds(2));
        var variables = new Dictionary<string, string?> { ["GIT_TRACE2_PERF"] = "1", ["GIT_OPTIONAL_LOCKS"] = "0" };
        var status = RunResult.Of("git", repo.Root, ["status", "--porcelain"], environment: variables).AssertSuccess();
        File.SetLastWriteTimeUtc(index, written);

        Assert.Equal("", status.Output);
        Assert.Equal("0", FilesRead().Match(status.Error).Groups[1].Value);
        repo.Setup("fsck", "--no-dangling");
    }

    /// <summary>
    /// The git in <c>cmd</c> only starts another, which would double the cost of each call. The Unix tools come last,
    /// so that they hide none of Windows' own.
    /// </summary>
    [ModuleInitializer]
    internal static void PutOnPath()
    {
        if (OperatingSystem.IsWindows() && Root is not null)
        {
            string[] tools = GitForWindowsLayout.ToolFolders(Root);
            string? path = Environment.GetEnvironmentVariable("PATH");
            Environment.SetEnvironmentVariable("PATH", $"{tools[0]};{path};{tools[1]}");
        }
    }

    private static string? Find()
    {
        if (Environment.GetEnvironmentVariable(Variable) is { Length: > 0 } named)
        {
            return Path.GetFullPath(named);
        }

        return OperatingSystem.IsWindows() ? GitFolders.Installation() : null;
    }

    [GeneratedRegex(@"refresh/sum_scan:(\d+)")]
    private static partial Regex FilesRead();
}
