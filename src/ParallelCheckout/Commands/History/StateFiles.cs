using ParallelCheckout.Repository;

namespace ParallelCheckout.Commands.History;

/// <summary>The files below the git directory in which a stopped command waits, by their relative names.</summary>
internal static class StateFiles
{
    public const string MergeHead = "MERGE_HEAD", MergeMode = "MERGE_MODE", MergeMessage = "MERGE_MSG";
    public const string SquashMessage = "SQUASH_MSG", RerereRecord = "MERGE_RR";

    // These are refs, and so files only where all refs are.
    public const string PickHead = "CHERRY_PICK_HEAD", RevertHead = "REVERT_HEAD", RebaseHead = "REBASE_HEAD";
    public const string OriginalHead = "ORIG_HEAD", AutoMerge = "AUTO_MERGE";

    public static string PathOf(IRepository repository, string name) => Path.Join(repository.Layout.GitDirectory, name);

    public static bool Exists(IRepository repository, string name) => Path.Exists(PathOf(repository, name));

    public static string? Read(IRepository repository, string name) => TextFiles.Read(PathOf(repository, name));
}
