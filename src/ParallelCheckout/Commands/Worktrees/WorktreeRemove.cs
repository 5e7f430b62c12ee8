using ParallelCheckout.Checkout;
using ParallelCheckout.Checkout.Apply;
using ParallelCheckout.Commands.Cleaning;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Index;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Worktrees;

/// <summary>
/// <c>worktree remove</c>. Like <see cref="Clean"/> it keeps no journal. The links go last, so running it again
/// finishes it.
/// </summary>
internal static class WorktreeRemove
{
    /// <param name="force">Once gives up local changes, and twice a lock as well.</param>
    public static CheckoutReport Run(Workspace workspace, string name, int force)
    {
        var invocation = workspace.Invocation;
        var (folder, record, _) = Find(workspace, name);
        if (force < 2 && TextFiles.ReadLine(NewWorktree.LockFile(record)) is { } reason)
        {
            throw CheckoutException.Fatal(
                $"cannot remove a locked working tree{(reason.Length > 0 ? $", lock reason: {reason}" : ";")}\n"
                + "Run 'git worktree unlock' first, or give -f twice.");
        }

        var report = Path.Exists(folder) ? Empty(invocation, folder, record, name, force > 0) : new();
        if (!invocation.DryRun)
        {
            NewFolder.Delete(record);
            RemoveIfEmpty(workspace, Path.GetDirectoryName(record)!);
            RemoveIfEmpty(workspace, folder);
        }

        return report;
    }

    /// <summary>As in git, by the end of its path if only one has that, and else by its place.</summary>
    private static WorktreeRecord Find(Workspace workspace, string name)
    {
        var all = LinkedWorktrees.All(workspace.Repository);
        string place = HostPaths.Real(Path.Combine(workspace.Invocation.Directory, name));
        string end = "/" + HostPaths.Slashed(name);
        var found = all.FindAll(other => other.Folder.Length >= end.Length
            && HostPaths.Same(HostPaths.Slashed(other.Folder[^end.Length..]), end)) is [var only]
            ? only
            : all.Find(other => name != "" && HostPaths.Same(HostPaths.Real(other.Folder), place));
        return found is not null && found.GitDirectory != workspace.Repository.Layout.CommonDirectory
            ? found
            : throw CheckoutException.Fatal(
                $"'{name}' is {(found is null ? "not a" : "a main")} working tree. 'git worktree list' shows them.");
    }

    private static CheckoutReport Empty(Invocation invocation, string folder, string record, string name, bool isForced)
    {
        // Neither a link in the folder's place nor a setting may lead the removal elsewhere.
        string place = Path.Join(HostPaths.Real(Path.GetDirectoryName(folder)!), Path.GetFileName(folder));
        if (Repositories.TryOpenAt(folder, invocation) is not { Layout.WorkTree: { } root } repository
            || !HostPaths.Same(root, place)
            || !HostPaths.Same(repository.Layout.GitDirectory, HostPaths.Real(record)))
        {
            throw CheckoutException.Fatal(
                $"validation failed, cannot remove working tree: '{folder}' does not point back to '{record}'. "
                + "If it has moved, run 'git worktree repair' in it.");
        }

        using var target = new Workspace(invocation, repository);
        var clock = new PhaseClock(target);
        var all = isForced ? List(target, new GitIndex(), rules: null) : ListIfClean(target, name);
        var parts = all.Skip(1).ToLookup(entry => entry.Path.Span.SequenceEqual(".git"u8));
        clock.Lap("plan");
        var sweeper = new Sweeper(target);
        foreach (bool isLink in invocation.DryRun ? [] : new[] { false, true })
        {
            sweeper.Remove([.. parts[isLink]]);
            if (sweeper.Failures is [_, ..] failures)
            {
                var held = HeldFileRetry.GiveUp(folder, failures);
                throw CheckoutException.Refused(
                    $"failed to delete '{folder}': {held.Message}\nThen run this again, with --force.", held);
            }
        }

        var report = new CheckoutReport { FilesRemoved = parts[false].Count(entry => !entry.IsFolder) };
        clock.Lap("remove");
        return clock.Stamp(report);
    }

    private static List<DiskEntry> List(Workspace target, GitIndex index, IgnoreRules? rules) =>
        new UntrackedScan(target, index, rules) { OmitsNothing = true }.Run(_ => true).Flatten();

    private static List<DiskEntry> ListIfClean(Workspace target, string name)
    {
        using var operation = new Operation(target, description: "", LocalChanges.Discard, OperationMode.Rehearsal);
        var (repository, index) = (target.Repository, operation.Index);
        if (Directory.Exists(Path.Join(repository.Layout.GitDirectory, "modules")) || index.Entries.Any(
            entry => entry.Mode == EntryMode.Submodule && target.WorkTree.Stat(entry.Path.Child(".git"u8)).Exists))
        {
            throw CheckoutException.Fatal($"{GitPhrases.WorktreeHasSubmodules}. --force deletes them too.");
        }

        if (SavedFiles.All(repository).Concat(Edit.UnstagedTexts(repository)).FirstOrDefault() is { } kept)
        {
            throw CheckoutException.Fatal($"{GitPhrases.WorktreeHasChanges(name)}\nWork of yours is kept in '{kept}'.");
        }

        var all = List(target, index, new IgnoreRules(repository, UntrackedScan.IgnoreFiles(target, index)));
        bool hasChanges = index.HasUnmerged
            || all.Exists(entry => !entry.IsIgnored
                && entry is { Role: DiskRole.Repository } or { Role: DiskRole.Untracked, IsFolder: false })
            || TrackedChanges.Staged(target, index, target.TreeOf(repository.ReadHead().Commit)).Length > 0
            || TrackedChanges.Find(target, index).Length > 0;
        return hasChanges ? throw CheckoutException.Fatal(GitPhrases.WorktreeHasChanges(name)) : all;
    }

    private static void RemoveIfEmpty(Workspace workspace, string folder)
    {
        if (Directory.Exists(folder))
        {
            using var parent = workspace.OpenFiles(Path.GetDirectoryName(folder)!);
            workspace.Retry.Insist(parent, GitPath.From(Path.GetFileName(folder)), (at, name) => at.RemoveFolder(name));
        }
    }
}
