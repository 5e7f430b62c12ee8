namespace ParallelCheckout;

/// <summary>
/// The words of git's that GitHub Desktop, VS Code, lazygit, simple-git and GitPython look for. A message that means
/// the same begins with one of them, unchanged and on git's stream, and our cure follows. Some clients match the
/// "error:" or "fatal:" before it too, so each group says which it is.
/// </summary>
internal static class GitPhrases
{
    // Standard output.
    public const string AlreadyUpToDate = "Already up to date.";
    public const string FastForward = "Fast-forward";
    public const string MergeFailed = "Automatic merge failed; fix conflicts and then commit the result.";
    public const string NothingToCommit = "nothing to commit";
    public const string NothingToStash = "No local changes to save";
    public const string StashSaved = "Saved working directory and index state";

    public static string BranchUpToDate(string branch) => $"Current branch {branch} is up to date.";

    // Standard error, with no label or as a hint.
    public const string ResolveConflicts = "Resolve all conflicts manually, mark them as resolved with";
    public const string PickIsEmpty = "The previous cherry-pick is now empty, possibly due to conflict resolution.";
    public const string NoStash = "No stash entries found.";
    public const string NoTracking = "There is no tracking information for the current branch.";
    public const string AnotherProcess = "Another git process seems to be running in this repository, e.g.";

    /// <summary>On standard output, from <c>rebase --continue</c>.</summary>
    public const string EditConflicts =
        "You must edit all merge conflicts and then\nmark them as resolved using git add";

    public static string Rebasing(int done, int total) => $"Rebasing ({done}/{total})";

    public static string Rebased(string branch) => $"Successfully rebased and updated {branch}.";

    public static string CannotMerge(string name) => $"merge: {name} - not something we can merge";

    public static string NotFetched(string branch) =>
        $"Your configuration specifies to merge with the ref '{branch}'\nfrom the remote, but no such ref was fetched.";

    /// <param name="verb">"checkout" or "merge".</param>
    public static string CommitOrStash(string verb) =>
        $"Please commit your changes or stash them before you {Act(verb)}.";

    public static string MoveOrRemove(string verb) => $"Please move or remove them before you {Act(verb)}.";

    // After "error: ".
    public static string LocalChanges(string verb) =>
        $"Your local changes to the following files would be overwritten by {verb}";

    public static string UntrackedFiles(string verb) =>
        $"The following untracked working tree files would be overwritten by {verb}";

    public static string NoSuchPath(string pathspec) => $"pathspec '{pathspec}' did not match any file(s) known to git";

    /// <param name="doing">"Merging", "Pulling", "Cherry-picking" or "Reverting".</param>
    public static string Unmerged(string doing) =>
        $"{doing} is not possible because you have unmerged files.\nfatal: Exiting because of an unresolved conflict.";

    /// <param name="command">"rebase" or "pull with rebase".</param>
    public static string Unstaged(string command) =>
        $"cannot {command}: You have unstaged changes.\nerror: Please commit or stash them.";

    public static string NeedsMainline(string commit) => $"commit {commit} is a merge but no -m option was given.";

    public static string ConfigLocked(string file) => $"could not lock config file {file}: File exists";

    // After "fatal: ".
    public const string NotARepository = "not a git repository (or any of the parent directories): .git";
    public const string Unborn = "You are on a branch yet to be born";
    public const string UnrelatedHistories = "refusing to merge unrelated histories";
    public const string NoMergeToAbort = "There is no merge to abort (MERGE_HEAD missing).";
    public const string NoRebase = "no rebase in progress";
    public const string EmptyHead = "Non-fast-forward commit does not make sense into an empty head";
    public const string WorktreeHasSubmodules = "working trees containing submodules cannot be moved or removed";

    public static string WorktreeHasChanges(string folder) =>
        $"'{folder}' contains modified or untracked files, use --force to delete it";

    public static string Exists(string folder) => $"'{folder}' already exists";

    public static string BranchExists(string name) => $"a branch named '{name}' already exists";

    public static string BadBranchName(string name) => $"'{name}' is not a valid branch name";

    public static string BranchInUse(string name, string folder) =>
        $"'{name}' is already used by worktree at '{folder}'";

    public static string BadRevision(string name) => $"bad revision '{name}'";

    public static string BadUpstream(string name) => $"invalid upstream '{name}'";

    public static string OutsideRepository(string quoted) => $"{quoted}: {quoted} is outside repository";

    public static string DubiousOwner(string folder) => $"detected dubious ownership in repository at '{folder}'";

    /// <param name="kind">"boolean" or "numeric".</param>
    public static string BadSetting(string kind, string value, string key) =>
        $"bad {kind} config value '{value}' for '{key}'";

    private static string Act(string verb) => verb == "checkout" ? "switch branches" : verb;
}
