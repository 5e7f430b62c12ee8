using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Planning;
using ParallelCheckout.Repository.Config;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.SkippedPaths;

/// <summary>
/// The state of a work tree's skipped paths, for <c>doctor</c>, and its repair. The lists are sorted by path.
/// </summary>
internal sealed class SkipAudit
{
    private readonly SortedDictionary<GitPath, PathEdit> repairs = [];

    private SkipAudit(Workspace workspace, GitIndex index)
    {
        var repository = workspace.Repository;
        var names = new NameSettings(workspace, workspace.WorkTree);
        var list = SkipList.Read(repository.Layout.GitDirectory);
        Rules = names.Rules;
        var marked = Skip.Sorted(list.Values.Where(skip => index.Entries.IsSkipped(skip.Path)));
        Skipped = marked.FindAll(skip => skip.State != SkipState.Outside);
        var sparse = SparseRules.Load(repository, workspace.Invocation.Feedback);
        if (names.HasAliases || Rules.IgnoresCase)
        {
            using var volume = new Volume(workspace.WorkTree, names);
            FindUnlistedLosers(index.Entries, list, volume, sparse);
            Freed.AddRange(
                Skipped.Where(skip => skip.Fault.IsCollision() && IsGone(skip.Holder)).Select(skip => skip.Path));

            bool IsGone(GitPath winner) =>
                index.Find(winner) < 0 && !index.Entries.HasFilesInside(winner) && !volume.Has(winner);
        }

        bool isListShort = false;
        List<Skip> missing = [];
        var head = repository.ReadHead().Commit;
        var listed = MissingEntries.Watched(workspace, index, list).ToDictionary(skip => skip.Path);
        bool readsHead = !head.IsNone && index.Exists && (Rules.WindowsNames || listed.Count > 0);
        foreach (var file in readsHead ? workspace.ListTree(workspace.TreeOf(head)) : [])
        {
            bool isListed = listed.Remove(file.Path, out var line);
            if (!isListed && !(Rules.WindowsNames && WindowsNames.Fault(file.Path) != NameFault.None))
            {
                continue;
            }

            int at = index.Find(file.Path);
            if (at < 0)
            {
                missing.Add(line ?? new Skip(file.Path, WindowsNames.Fault(file.Path)));
            }
            else if (!isListed && index.Entries[at].IsSkipped)
            {
                // Marked by hand or by git, or the list was lost. An edit that changes nothing makes the mark ours.
                isListShort = true;
                if (sparse?.Includes(file.Path) != false)
                {
                    repairs[file.Path] = new(file.Path, index.Entries[at].Item());
                }
            }
        }

        missing.AddRange(listed.Values.Where(skip => skip.Staged is not null));
        foreach (var (skip, item) in new MissingEntries(workspace, index, missing).Dropped)
        {
            DroppedFromIndex.Add(skip.Path);
            repairs[skip.Path] = MissingEntries.PutBack(skip, item);
        }

        var history = new LocalCommits(workspace);
        foreach (var skip in listed.Values.OrderBy(skip => skip.Path))
        {
            if (skip.State != SkipState.Released
                && index.Find(skip.Path) < 0
                && history.Deleting(skip.Path) is { } loss)
            {
                DroppedFromHead.Add((skip.Path, loss.Commit));
                repairs[skip.Path] = MissingEntries.PutBack(skip, loss.Item);
            }
        }

        var invalid = list.Values.Where(skip => skip.Fault.IsInvalidName()).Select(skip => skip.Path);
        LostNeighbours = history.LostNeighbours([.. invalid], index);
        IsGuardMissing = isListShort
            || ((DroppedFromIndex.Count > 0 || marked.Exists(skip => skip.Fault.IsInvalidName()))
                && CommitGuard.IsMissing(repository));
    }

    /// <summary>The rules that commands follow on this volume.</summary>
    public NameRules Rules { get; }

    public List<Skip> Skipped { get; }

    /// <summary>Watched paths that HEAD has and the index lacks: the next commit would delete them.</summary>
    public List<GitPath> DroppedFromIndex { get; } = [];

    /// <summary>Skipped paths that a commit made here has deleted, without the guard's leave.</summary>
    public List<(GitPath Path, ObjectId Commit)> DroppedFromHead { get; } = [];

    /// <summary>Ordinary files that a commit made here has deleted where git miscounts after a skipped path.</summary>
    public List<Loss> LostNeighbours { get; }

    /// <summary>Losers of a collision that no pcheckout has marked, as after a checkout by git.</summary>
    public List<Skip> UnlistedLosers { get; } = [];

    /// <summary>Losers whose winner git has taken away, so that the name is free and no file has it.</summary>
    public List<GitPath> Freed { get; } = [];

    /// <summary>True too when the hook is there but the list, by which it goes, lacks a path.</summary>
    public bool IsGuardMissing { get; }

    public static SkipAudit Inspect(Workspace workspace) => new(workspace, workspace.ReadIndex());

    /// <summary>The edits that put dropped entries back, and make ours the marks that the list lacks.</summary>
    public static Edits Repairs(Workspace workspace, GitIndex index) =>
        new([.. new SkipAudit(workspace, index).repairs.Values], LocalChanges.Protect);

    private void FindUnlistedLosers(IndexEntry[] entries, PathMap<Skip> list, Volume volume, SparseRules? sparse)
    {
        IndexEntry[] unmarked = [.. entries];
        foreach (ref var entry in unmarked.AsSpan())
        {
            if (entry.IsSkipped && !list.Contains(entry.Path) && sparse?.Includes(entry.Path) != false)
            {
                entry.Marks &= ~EntryMarks.SkipWorktree;
            }
        }

        foreach (var collision in Collisions.Find(
            unmarked, Array.ConvertAll(entries, entry => entry.Path), volume.IgnoresCaseIn)
            .OrderBy(collision => collision.Loser))
        {
            if (Rules.IgnoresCase
                && collision.Entry is { } loser
                && volume.IsSameFile(collision.Loser, collision.Winner))
            {
                UnlistedLosers.Add(new Skip(collision.Loser, NameFault.CaseCollision, collision.Winner));
                repairs[collision.Loser] = new(collision.Loser, entries[loser].Item());
            }
        }
    }
}
