using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Repository.Steps;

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
    private const string EnabledKey = "core.sparseCheckout";
    private const string ConeKey = "core.sparseCheckoutCone";
    private const string WorktreeConfigKey = "extensions.worktreeConfig";

    public static SparseMode Mode(GitConfig config) =>
        config.GetBool(EnabledKey) != true ? SparseMode.Off
        : config.GetBool(ConeKey) == true ? SparseMode.Cone
        : SparseMode.Patterns;

    public static bool IsSparseAfter(GitConfig config, IReadOnlyList<CommitStep> steps) =>
        steps is [.., { Kind: StepKind.SetSparseMode } last]
            ? last.Name != nameof(SparseMode.Off)
            : Mode(config) != SparseMode.Off;

    public static string FileOf(IRepository repository) =>
        Path.Join(repository.Layout.GitDirectory, "info", "sparse-checkout");

    public static byte[]? ReadFile(IRepository repository) =>
        File.Exists(FileOf(repository)) ? File.ReadAllBytes(FileOf(repository)) : null;

    public static CommitStep ModeStep(SparseMode mode) => new(StepKind.SetSparseMode, mode.ToString());

    public static CommitStep FileStep(byte[] file) =>
        new(StepKind.SetSparseFile, Value: Encoding.Latin1.GetString(file));

    public static void WriteFile(IRepository repository, CommitStep step)
    {
        // Every writer of this file holds index.lock, git included, so a fixed name for the draft is safe.
        string file = FileOf(repository), draft = file + ".new";
        Directory.CreateDirectory(Path.GetDirectoryName(file)!);
        File.WriteAllText(draft, step.Value, Encoding.Latin1);
        OwnFiles.Replace(draft, file);
    }

    public static void SetMode(IRepository repository, CommitStep step)
    {
        var mode = Enum.Parse<SparseMode>(step.Name);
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
        Array.ForEach(moving, key => LibGit2.SetConfig(mainFile, key, shared.Get(key)));
        repository.SetConfig(WorktreeConfigKey, "true");
        Array.ForEach(moving, key => repository.SetConfig(key, null));
    }
}
