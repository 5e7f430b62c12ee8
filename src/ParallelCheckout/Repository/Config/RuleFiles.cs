using ParallelCheckout.Patterns;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Repository.Config;

/// <summary>The ignore and attributes files that lie outside the work tree. One that does not exist is empty.</summary>
internal static class RuleFiles
{
    public static byte[] SystemAttributes() =>
        GitConfig.IsVariableOn("GIT_ATTR_NOSYSTEM") ? [] : Read(GitFolders.SystemFile("gitattributes"));

    /// <summary>The file that the setting names, or else the user's file of that name.</summary>
    public static byte[] Global(IRepository repository, string key, string name) =>
        Read(repository.Config.GetPath(key) is { } path
            ? Path.Combine(repository.Layout.Root, path)
            : GitFolders.UserFile(name));

    public static byte[] Info(IRepository repository, string name) =>
        Read(Path.Join(repository.Layout.CommonDirectory, "info", name));

    private static byte[] Read(string? path) =>
        File.Exists(path) && new FileInfo(path).Length < RuleLines.SizeLimit ? File.ReadAllBytes(path) : [];
}
