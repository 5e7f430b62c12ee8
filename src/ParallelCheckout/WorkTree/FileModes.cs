using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.WorkTree;

/// <summary>Windows shows no execute bit. A repository made under WSL or Linux does not expect that.</summary>
internal static class FileModes
{
    public static bool AreVisible => !OperatingSystem.IsWindows();

    public static bool AreCompared(GitConfig config) => config.GetBool("core.filemode") ?? true;

    /// <summary>Git for Windows makes no links unless it is told to.</summary>
    public static bool HasLinks(GitConfig config) => config.GetBool("core.symlinks")
        ?? (!OperatingSystem.IsWindows()
            || (Environment.GetEnvironmentVariable("MSYS") ?? "")
                .Contains("winsymlinks:nativestrict", StringComparison.Ordinal));

    /// <summary>The files that git will show with a change of mode that nobody made.</summary>
    public static List<GitPath> ShownAsChanged(GitConfig config, IndexEntry[] entries) =>
        AreVisible || !AreCompared(config)
            ? []
            : entries.Where(entry => entry.Mode == EntryMode.Executable && !entry.IsSkipped)
                .Select(entry => entry.Path)
                .ToList();

    public static void WarnIfShownAsChanged(Workspace workspace, IndexEntry[] entries)
    {
        if (ShownAsChanged(workspace.Repository.Config, entries) is [var first, ..])
        {
            workspace.Invocation.Feedback.Warn(
                $"Windows has no execute bit, so git will show executables such as '{first}' as modified. "
                + "'git config core.filemode false' stops that.");
        }
    }
}
