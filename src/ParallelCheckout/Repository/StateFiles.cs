namespace ParallelCheckout.Repository;

/// <summary>The files below the git directory in which a stopped command waits, by their relative names.</summary>
internal static class StateFiles
{
    public const string RebaseFolder = "rebase-merge", ApplyFolder = "rebase-apply";
    public const string SeriesFolder = "sequencer", SeriesList = $"{SeriesFolder}/todo";
    public const string MergeHead = "MERGE_HEAD", MergeMode = "MERGE_MODE", MergeMessage = "MERGE_MSG";
    public const string SquashMessage = "SQUASH_MSG", RerereRecord = "MERGE_RR";

    // These are refs, and so files only where all refs are.
    public const string PickHead = "CHERRY_PICK_HEAD", RevertHead = "REVERT_HEAD", RebaseHead = "REBASE_HEAD";
    public const string OriginalHead = "ORIG_HEAD", AutoMerge = "AUTO_MERGE", Autostash = "MERGE_AUTOSTASH";

    /// <summary>Where a merge's autostash is kept while git commits the merge, if git is not to apply it.</summary>
    public const string HiddenAutostash = "PCHECKOUT_AUTOSTASH";

    /// <summary>The files and the refs that go when a merge ends.</summary>
    public static readonly string[] OfMerge = [MergeHead, RerereRecord, MergeMessage, MergeMode];
    public static readonly string[] RefsOfMerge = [AutoMerge, Autostash, HiddenAutostash];

    public static string PathOf(IRepository repository, string name) => Path.Join(repository.Layout.GitDirectory, name);

    public static bool Exists(IRepository repository, string name) => Path.Exists(PathOf(repository, name));

    public static string? Read(IRepository repository, string name) => TextFiles.Read(PathOf(repository, name));
}
