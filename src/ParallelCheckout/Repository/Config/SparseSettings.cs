using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Repository.Config;

/// <summary>The journal stores these by name.</summary>
internal enum SparseMode
{
    Off,
    Cone,
    Patterns,
}

/// <summary>Where git keeps a work tree's sparse checkout: two settings and the file info/sparse-checkout.</summary>
internal static class SparseSettings
{
    public const string FileName = "info/sparse-checkout";

    private const string EnabledKey = "core.sparseCheckout";
    private const string ConeKey = "core.sparseCheckoutCone";
    private const string WorktreeConfigKey = "extensions.worktreeConfig";

    public static SparseMode Mode(GitConfig config) =>
        config.GetBool(EnabledKey) != true ? SparseMode.Off
        : config.GetBool(ConeKey) == true ? SparseMode.Cone
        : SparseMode.Patterns;

    public static string FileOf(IRepository repository) =>
        Path.Join(repository.Layout.GitDirectory, "info", "sparse-checkout");

    public static byte[]? ReadFile(IRepository repository) => OwnFiles.Read(FileOf(repository));

    public static void SetMode(IRepository repository, SparseMode mode)
    {
        GiveWorktreesTheirOwnConfig(repository);
        repository.SetConfig(EnabledKey, mode == SparseMode.Off ? "false" : "true", ConfigScope.Worktree);
        repository.SetConfig(ConeKey, mode == SparseMode.Cone ? "true" : "false", ConfigScope.Worktree);
        if (mode == SparseMode.Off)
        {
            repository.SetConfig("index.sparse", "false", ConfigScope.Worktree);
        }
    }

    /// <summary>
    /// With the extension on, core.bare and core.worktree in the shared file would apply to every work
    /// tree, so they move.
    /// </summary>
    private static void GiveWorktreesTheirOwnConfig(IRepository repository)
    {
        var shared = new GitConfig(new RepositoryFormat(repository.Layout).Shared, []);
        if (shared.GetBool(WorktreeConfigKey) == true)
        {
            return;
        }

        string mainFile = ConfigSite.File(
            repository.Layout with { GitDirectory = repository.Layout.CommonDirectory }, ConfigScope.Worktree);
        string[] moving = Array.FindAll(
            ["core.bare", "core.worktree"],
            key => key == "core.bare" ? shared.GetBool(key) == true : shared.Get(key) is not null);
        Array.ForEach(moving, key => ConfigFile.Set(repository.Config.Writing, mainFile, (key, shared.Get(key))));
        repository.SetConfig(WorktreeConfigKey, "true");
        Array.ForEach(moving, key => repository.SetConfig(key, null));
    }
}
