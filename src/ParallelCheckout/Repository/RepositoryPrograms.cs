using System.Diagnostics;
using System.Runtime.CompilerServices;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Repository;

/// <summary>Prepares programs to start in a repository, with its place and the command's settings.</summary>
internal static class RepositoryPrograms
{
    private static readonly ConditionalWeakTable<IRepository, Version?> GitVersions = [];

    /// <summary>Major and minor; null without git. Where its file does not tell, git is asked once.</summary>
    public static Version? GitVersion(this IRepository repository) => GitVersions.GetValue(
        repository,
        static repository => Programs.Find("git") is { } git
            ? GitForWindowsLayout.VersionOf(git) ?? AskForVersion(repository)
            : null);

    public static ProcessStartInfo Git(this IRepository repository, params string[] arguments) =>
        Inside(repository, Programs.Git(repository.Layout.Root, repository.Config.Settings, arguments));

    /// <inheritdoc cref="Programs.Shell"/>
    public static ProcessStartInfo Shell(this IRepository repository, string command, params string[] arguments) =>
        Inside(repository, Programs.Shell(repository.Layout.Root, repository.Config.Settings, command, arguments));

    private static Version? AskForVersion(IRepository repository) =>
        ChildProcess.Run(repository.Git("version")).Output.Split(' ', '.', '\n') is [_, _, var major, var minor, ..]
        && Version.TryParse($"{major}.{minor}", out var version)
            ? version
            : null;

    private static ProcessStartInfo Inside(IRepository repository, ProcessStartInfo start)
    {
        var layout = repository.Layout;
        void Set(string name, string? value, bool isNeeded)
        {
            if (isNeeded && value is not null)
            {
                start.Environment[name] = HostPaths.Slashed(value);
            }
        }

        // With GIT_DIR alone, git takes the folder it starts in for the work tree, unless the settings say otherwise.
        static bool WasSet(string name) => Host.RepositoryVariable(name) is not null;
        string objects = layout.ObjectsDirectory;
        Set("GIT_DIR", layout.GitDirectory, layout.IsExplicit);
        Set("GIT_WORK_TREE", layout.WorkTree, layout.IsExplicit && WasSet("GIT_WORK_TREE"));
        Set("GIT_COMMON_DIR", layout.CommonDirectory, WasSet("GIT_COMMON_DIR"));
        Set("GIT_INDEX_FILE", layout.IndexFile, layout.IndexFile != Path.Join(layout.GitDirectory, "index"));
        Set("GIT_OBJECT_DIRECTORY", objects, objects != Path.Join(layout.CommonDirectory, "objects"));
        Set("GIT_PREFIX", layout.Prefix.IsRoot ? "" : layout.Prefix.ToText() + "/", isNeeded: true);
        return start;
    }
}
