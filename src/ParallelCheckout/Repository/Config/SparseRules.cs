using ParallelCheckout.Patterns;

namespace ParallelCheckout.Repository.Config;

/// <summary>
/// Which tracked paths a sparse checkout keeps on disk. It remembers the last folder, so it serves one thread.
/// </summary>
internal sealed class SparseRules(Cone? cone, PatternList? patterns)
{
    private (GitPath Path, bool IsIncluded) lastFolder;

    /// <summary>
    /// Null when the work tree is not sparse. As in git, that is also so while the rules' file is missing.
    /// </summary>
    public static SparseRules? Load(IRepository repository, Feedback? feedback = null) =>
        SparseSettings.Mode(repository.Config) is not SparseMode.Off and var mode
        && SparseSettings.ReadFile(repository) is { } file
            ? Parse(file, mode, repository.Config, feedback)
            : null;

    public static SparseRules Parse(byte[] file, SparseMode mode, GitConfig config, Feedback? feedback)
    {
        var cone = mode == SparseMode.Cone ? ParseCone(file, config, feedback) : null;
        return new SparseRules(cone, cone is null ? PatternList.Parse(file, default, IgnoresCase(config)) : null);
    }

    /// <summary>Null, with a warning, when the file holds other patterns than cone mode allows.</summary>
    public static Cone? ParseCone(byte[] file, GitConfig config, Feedback? feedback)
    {
        var cone = Cone.Parse(file, IgnoresCase(config));
        if (cone is null)
        {
            feedback?.Warn(
                "core.sparseCheckoutCone is set, but the sparse-checkout file is not a list of folders; "
                + "it is read as patterns. 'pcheckout sparse-checkout set' replaces it.");
        }

        return cone;
    }

    public static bool IgnoresCase(GitConfig config) => config.GetBool("core.ignoreCase") ?? false;

    /// <summary>To git, a submodule counts as a file here.</summary>
    public bool Includes(GitPath path)
    {
        if (cone is not null)
        {
            return cone.Includes(path);
        }

        // Unlike in an ignore file, the deepest match wins: a path can be brought back from an excluded folder.
        return patterns!.Match(path, isFolder: false) ?? IncludesFolderOf(path);
    }

    private bool IncludesFolderOf(GitPath path)
    {
        if (path.Parent != lastFolder.Path)
        {
            var verdicts = path.Folders().Select(folder => patterns!.Match(folder, isFolder: true));
            lastFolder = (path.Parent, verdicts.FirstOrDefault(verdict => verdict is not null) ?? false);
        }

        return lastFolder.IsIncluded;
    }
}
