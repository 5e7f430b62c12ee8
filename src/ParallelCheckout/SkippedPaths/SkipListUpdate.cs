using ParallelCheckout.Index;
using ParallelCheckout.Naming;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.SkippedPaths;

/// <summary>
/// Takes the skipped list and the guard through one operation. The list grows before the index changes and shrinks
/// after, so that wherever the process dies, every mark of ours is on it.
/// </summary>
/// <param name="listed">The list as the operation found it.</param>
internal sealed class SkipListUpdate(Workspace workspace, PathMap<Skip> listed)
{
    private readonly IRepository repository = workspace.Repository;
    private PathMap<Skip> stored = listed;

    public static bool NeedsGuard(IRepository repository, List<Skip> skips) =>
        skips.Exists(skip => skip.Fault.IsInvalidName()) && CommitGuard.IsMissing(repository);

    /// <summary>This comes before the journal, as <c>resume</c> reads the reasons in the list.</summary>
    public void Add(List<Skip> skips)
    {
        if (skips.Count > 0)
        {
            Store(ByPath(stored.Values.Concat(skips)));
        }
    }

    /// <summary>Installs the guard if these skips need one, and says where; null if they do not.</summary>
    public CommitGuard.Place? Guard(List<Skip> skips)
    {
        if (!NeedsGuard(repository, skips))
        {
            return null;
        }

        var place = CommitGuard.FindPlace(repository);
        CommitGuard.Install(repository, place);
        return place;
    }

    /// <summary>
    /// Once the index and HEAD have changed: forgets the marks that are gone, and the guard with the last of them.
    /// </summary>
    public void Prune(List<Skip> skips, IndexEntry[] entries)
    {
        if (stored.Count == 0)
        {
            return;
        }

        var current = ByPath(skips);
        bool wasGuarded = HasInvalidName();
        Store(ByPath(stored.Values.Where(skip => IsMarked(skip) || IsConflicted(skip) || IsDropped(skip))));
        if (wasGuarded && !HasInvalidName())
        {
            CommitGuard.RemoveIfUnneeded(repository);
        }

        bool IsMarked(Skip skip) => current.Contains(skip.Path) && entries.IsSkipped(skip.Path);

        // The stages of a conflict carry no mark, so only the list knows that they have no file.
        bool IsConflicted(Skip skip) => GitIndex.Find(entries, skip.Path) is >= 0 and var at && entries[at].Stage > 0;

        // An entry that git has dropped from the index needs the guard most of all.
        bool IsDropped(Skip skip) =>
            skip.Fault.IsInvalidName() && GitIndex.Find(entries, skip.Path) < 0 && IsInHead(skip.Path);
    }

    private static PathMap<Skip> ByPath(IEnumerable<Skip> skips)
    {
        PathMap<Skip> map = new();
        foreach (var skip in skips)
        {
            map.Set(skip.Path, skip);
        }

        return map;
    }

    private bool HasInvalidName() => stored.Values.Any(skip => skip.Fault.IsInvalidName());

    private bool IsInHead(GitPath path)
    {
        using var reader = workspace.Objects.NewReader();
        return TreeLookup.Find(reader, repository.ReadHead().Commit, path).Exists;
    }

    private void Store(PathMap<Skip> skips)
    {
        if (skips.Count != stored.Count || skips.Values.Any(skip => skip != stored.Get(skip.Path)))
        {
            SkipList.Write(repository.Layout.GitDirectory, Skip.Sorted(skips.Values));
            stored = skips;
        }
    }
}
