using System.Text.Json;
using System.Text.RegularExpressions;

namespace ParallelCheckout.Tests.Clients;

/// <summary>
/// The command lines of GitHub Desktop, VS Code and lazygit, run by Desktop's own dugite. The other two cannot be run
/// without a screen, so the test looks for what they look for.
/// </summary>
public sealed class DesktopTests(ClientProject project) : IClassFixture<ClientProject>
{
    private const string Mine = "git checkout -q mine;";
    private const string Edit = "echo edit >a.txt;";
    private const string InMerge = $"{Mine} ! git merge origin/clash;";
    private const string InRebase = $"{Mine} ! git rebase origin/clash;";
    private const string InPick = $"{Mine} ! git cherry-pick origin/clash;";
    private const string Resolved = "echo both >a.txt; git add a.txt;";
    private const string Stashed = $"{Edit} git stash -q;";

    private static readonly string[] SoughtInOutput =
    [
        @"\AAlready up to date\.\n\z", "Already up to date", @"\ANo local changes to save\n\z", "^CONFLICT ",
        @"^CONFLICT \([^)]+\): \b", @"\ACurrent branch [^ ]+ is up to date\.\s*\z", @"^\[.*\s.*\]", "fix conflicts",
    ];

    private static readonly string[] SoughtInError =
    [
        "Another git process seems to be running in this repository", "(?i)not a git repository",
        "'.+' is not a valid branch name", "Please,? commit your changes or stash them",
        "Please commit your changes or stash them before you switch branch", "is already used by worktree at",
        "contains modified or untracked files", "fatal: '[^']+' already exists", "You are on a branch yet to be born",
        @"did not match any file\(s\) known to git", "not possible because you have unmerged files",
        "(?i)cannot pull with rebase: You have unstaged changes", "Could not read from remote repository",
        "error: Your local changes to the following files would be overwritten", "Please tell me who you are",
        "The previous cherry-pick is now empty, possibly due to conflict resolution", "no rebase in progress",
        "Resolve all conflicts manually", @"Rebasing \(1/1\)",
    ];

    /// <summary>A script to run first, the client's arguments, and dugite's class for git's answer.</summary>
    public static TheoryData<string, string, string> Cases => new()
    {
        { "", "checkout --progress origin/ahead -b ahead --recurse-submodules --", "none" },
        { "", "checkout -q -b new --no-track origin/ahead", "none" },
        { "", "checkout -q --track origin/ahead", "none" },
        { Edit, "checkout clash --", "LocalChangesOverwritten" },
        { "echo mine >new.txt", "checkout ahead --", "LocalChangesOverwritten" },
        { "", "checkout -b main", "BranchAlreadyExists" },
        { "", "checkout -b a..b", "none" },
        { "", "checkout nowhere", "none" },
        { "", "checkout HEAD -- nothing.txt", "none" },
        { "", "checkout -- ../outside", "OutsideRepository" },
        { InMerge, "checkout --theirs -- a.txt", "none" },
        { "git worktree add -q ../other ahead", "checkout ahead", "none" },
        { "git checkout -q --orphan first", "checkout -q", "none" },
        { "", "-c core.symlinks=perhaps checkout ahead", "BadConfigValue" },
        { "", "-C .. checkout main", "NotAGitRepository" },
        { "", "clone --recursive --progress -- ../nowhere ../copy", "none" },
        { "", "clone --recursive --progress -b main -- . ../copy", "none" },
        { "", "merge origin/main", "none" },
        { "", "merge --no-edit --ff-only origin/ahead", "none" },
        { Mine, "merge --no-verify origin/beside", "none" },
        { Mine, "merge --squash origin/beside", "none" },
        { Mine, "merge origin/clash", "MergeConflicts" },
        { Mine, "merge origin/gone", "MergeConflicts" },
        { Edit, "merge origin/clash", "MergeWithLocalChanges" },
        { $"{Mine} echo edit >b.txt", "merge origin/beside", "MergeWithLocalChanges" },
        { "", "merge nowhere", "InvalidMerge" },
        { "", "merge origin/unrelated", "CannotMergeUnrelatedHistories" },
        { "", "merge --abort", "NoMergeToAbort" },
        { InMerge, "merge --abort", "none" },
        { InMerge, "merge origin/beside", "UnresolvedConflicts" },
        { "", "-c rebase.backend=merge pull --ff --recurse-submodules --progress origin", "none" },
        { "", "pull --tags --autostash origin ahead", "none" },
        { "", "pull --no-edit --ff-only origin refs/heads/ahead", "none" },
        { Mine, "pull --ff origin clash", "MergeConflicts" },
        { Mine, "pull -r origin clash", "RebaseConflicts" },
        { $"{Mine} {Edit}", "pull -r origin beside", "RebaseWithLocalChanges" },
        { InMerge, "pull origin beside", "UnresolvedConflicts" },
        { "git config branch.main.merge refs/heads/nowhere", "pull", "NoExistingRemoteBranch" },
        { "git remote set-url origin ../nowhere", "pull", "SSHPermissionDenied" },
        { Mine, "-c rebase.backend=merge rebase origin/beside mine", "none" },
        { Mine, "rebase origin/main", "none" },
        { Mine, "rebase origin/clash", "RebaseConflicts" },
        { $"{Mine} {Edit}", "rebase origin/beside", "RebaseWithLocalChanges" },
        { "", "rebase nowhere", "InvalidRebase" },
        { "", "rebase --continue", "none" },
        { InRebase, "rebase --continue", "UnresolvedConflicts" },
        { $"{InRebase} {Resolved}", "rebase --continue", "none" },
        { InRebase, "rebase --skip", "none" },
        { InRebase, "rebase --abort", "none" },
        { Mine, "-c sequence.editor=true rebase --no-verify -i origin/beside", "none" },
        { Mine, "rebase --interactive --autostash --keep-empty --empty=keep --no-autosquash origin/beside", "none" },
        { "", "cherry-pick origin/beside origin/ahead --empty=keep -m_1", "none" },
        { "", "cherry-pick --allow-empty --empty=keep --keep-redundant-commits origin/ahead", "none" },
        { Mine, "cherry-pick origin/clash", "MergeConflicts" },
        { Mine, "cherry-pick origin/mine", "NothingToCommit" },
        { "", "cherry-pick nowhere", "BadRevision" },
        { $"{InPick} {Resolved}", "cherry-pick --continue", "none" },
        { InPick, "cherry-pick --abort", "none" },
        { $"{Mine} git merge -q origin/beside", "revert HEAD", "MergeCommitNoMainlineOption" },
        { $"{Mine} git merge -q origin/beside", "revert -m 1 HEAD", "none" },
        { Mine, "revert origin/clash", "MergeConflicts" },
        { "", "stash push -m Desktop", "none" },
        { $"{Edit} echo new >c.txt", "stash push -u -m Code", "none" },
        { $"{Edit} git add a.txt", "stash push -S -m Code", "none" },
        { Stashed, "stash pop --quiet stash@{0}", "none" },
        { Stashed, "stash apply --index refs/stash@{0}", "none" },
        { $"{Stashed} {Mine}", "stash pop stash@{0}", "MergeConflicts" },
        { $"{Stashed} echo other >a.txt", "stash pop stash@{0}", "MergeWithLocalChanges" },
        { "", "stash pop", "none" },
        { Edit, "reset --hard origin/ahead", "none" },
        { "echo new >c.txt", "clean -f -q -- c.txt", "none" },
        { "", "worktree add -b new --no-track ../other origin/ahead", "none" },
        { "mkdir ../other; touch ../other/file", "worktree add ../other ahead", "none" },
        { "git worktree add -q ../other ahead; touch ../other/file", "worktree remove ../other", "none" },
        { "git worktree add -q ../other ahead; touch ../other/file", "worktree remove --force ../other", "none" },
    };

    [Theory]
    [MemberData(nameof(Cases))]
    public void A_client_concludes_the_same_as_with_git(string script, string command, string error)
    {
        // Desktop passes "-m 1" as one argument.
        var arguments = command.Split(' ').Select(word => word.Replace('_', ' '));

        var (expected, actual) = project.Compare(
            script, ClientProject.Node("dugite"), [ClientProject.Driver("dugite.cjs"), .. arguments]);

        Assert.Contains($"\"error\":\"{error}\"", expected, StringComparison.Ordinal);
        Assert.True(Conclusion(expected) == Conclusion(actual), $"git: {expected}pcheckout: {actual}");
    }

    /// <summary>The newest git words this otherwise than the one that Desktop brings, which dugite knows.</summary>
    [Fact]
    public void A_lock_that_stays_is_known_for_one()
    {
        var (_, actual) = project.Compare(
            "touch .git/index.lock; git config pcheckout.lockTimeout 0",
            ClientProject.Node("dugite"),
            [ClientProject.Driver("dugite.cjs"), "checkout", "ahead"]);

        Assert.StartsWith("128 LockFileAlreadyExists", Conclusion(actual), StringComparison.Ordinal);
    }

    private static string Conclusion(string json)
    {
        var result = JsonElement.Parse(json);
        return string.Join(
            '\n',
            [
                $"{result.GetProperty("exitCode")} {result.GetProperty("error")}",
                .. Found(SoughtInOutput, "stdout"),
                .. Found(SoughtInError, "stderr"),
            ]);

        IEnumerable<string> Found(string[] patterns, string stream) => patterns.Where(
            pattern => Regex.IsMatch(result.GetProperty(stream).GetString()!, pattern, RegexOptions.Multiline));
    }
}
